from typing import Any

from django.core.management import CommandParser

from causalweb.accounts.actions import remove
from causalweb.accounts.queries import staff_user
from causalweb.web import commands


class Command(commands.Command):
    help = "Take someone off the staff, and end their password, links, tokens and sessions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="Their user name.")

    def run(self, **options: Any) -> dict[str, str]:
        remove(staff_user(options["name"]))
        return {"removed": options["name"]}

    def describe(self, result: dict[str, str]) -> str:
        return f"Removed {result['removed']}."
