from typing import Any

from django.core.management import CommandParser

from causalweb.accounts.actions import invite
from causalweb.accounts.serializers import NewStaffSerializer
from causalweb.web import commands
from causalweb.web.parameters import parse


class Command(commands.Command):
    help = "Add someone to the staff, and print a sign-in link to send them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="Their user name, such as an email address.")
        parser.add_argument("--admin", action="store_true", help="Make them an admin.")

    def run(self, **options: Any) -> dict[str, str]:
        new = parse(NewStaffSerializer, {"name": options["name"], "is_admin": options["admin"]})
        return {"link": invite(**new).link}

    def describe(self, result: dict[str, str]) -> str:
        return result["link"]
