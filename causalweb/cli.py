import os
import sys


def main() -> None:
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    execute_from_command_line(["causalweb", *sys.argv[1:]])
