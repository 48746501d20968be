from typing import Any

from django.core.management import CommandParser

from causalweb.accounts.actions import remove
from causalweb.accounts.queries import need_links, staff_user
from causalweb.web import commands


class Command(commands.Command):
    help = "Take someone off the staff, and end their password, links, tokens and sessions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="Their user name.")

    def run(self, **options: Any) -> dict[str, str]:
        colleagues = remove(staff_user(options["name"]))
        warning = {"warning": need_links(options["name"], colleagues)} if colleagues else {}
        return {"removed": options["name"], **warning}

    def describe(self, result: dict[str, str]) -> str:
        return f"Removed {result['removed']}. {result.get('warning', '')}".strip()
