from typing import Any

from django.core.management import CommandParser

from causalweb.accounts.actions import create_api_token
from causalweb.accounts.queries import staff_user
from causalweb.web import commands


class Command(commands.Command):
    help = "Print a new API token for a staff user, who can revoke it on their account page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="The user's name. The first user is called admin.")

    def run(self, **options: Any) -> dict[str, str]:
        return {"token": create_api_token(staff_user(options["user"]), "From the command line")}

    def describe(self, result: dict[str, str]) -> str:
        return result["token"]
