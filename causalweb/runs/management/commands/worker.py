import os
from typing import Any

from django.core.management import BaseCommand, CommandParser

from causalweb.runs.worker import work
from causalweb.web.setup import prepare


class Command(BaseCommand):
    help = "Execute queued runs until stopped. `serve` starts one of these by itself."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--with-parent", action="store_true", help="Stop when the starting process ends."
        )

    def handle(self, *args: Any, with_parent: bool, **options: Any) -> None:
        parent = os.getppid()
        prepare()
        work(while_=lambda: not with_parent or os.getppid() == parent)
