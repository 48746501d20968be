import select
import sys
from typing import Any

from django.core.management import BaseCommand, CommandParser

from causalweb.runs.worker import work
from causalweb.web.setup import prepare


class Command(BaseCommand):
    help = "Execute queued runs until stopped. `serve` starts one of these by itself."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--with-parent", action="store_true", help="Stop when standard input closes."
        )

    def handle(self, *args: Any, with_parent: bool, **options: Any) -> None:
        prepare()
        work(while_=lambda: not (with_parent and _input_is_closed()))


def _input_is_closed() -> bool:
    """`serve` holds the other end of the pipe and never writes, so readable means it is gone."""
    return bool(select.select([sys.stdin], [], [], 0)[0])
