from typing import Any

from django.core.management import CommandParser

from causalweb.accounts.actions import create_signin_link
from causalweb.accounts.queries import staff_user
from causalweb.web import commands


class Command(commands.Command):
    help = "Print a sign-in link for a staff user. It works once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="The user's name. The first user is called admin.")

    def run(self, **options: Any) -> dict[str, str]:
        return {"link": create_signin_link(staff_user(options["user"]))}

    def describe(self, result: dict[str, str]) -> str:
        return result["link"]
