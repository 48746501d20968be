"""The `causalweb` command: Django's command line, with plain failures and a clean way out."""

import gc
import io
import os
import signal
import sys
import textwrap
from types import FrameType

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import InterfaceError, OperationalError

from causalweb import __version__
from causalweb.core.errors import CausalwebError
from causalweb.environment import refuse_bad_settings
from causalweb.web.space import NO_SPACE, is_lack_of_space

OUR_PACKAGES = ("annotate", "causalweb", "explorer")


class Stopped(KeyboardInterrupt):
    """Ctrl-C or SIGTERM. Both unwind the stack, so that what a command started is stopped."""

    def __init__(self, signal_number: int) -> None:
        self.exit_code = 128 + signal_number


def main() -> None:
    # Not a default: a shell that is set up for some other Django project must not redirect us.
    os.environ["DJANGO_SETTINGS_MODULE"] = "causalweb.settings"
    gc.set_threshold(20_000)  # or imports and bulk work keep stopping to find no garbage
    signal.signal(signal.SIGINT, _unwind)
    signal.signal(signal.SIGTERM, _unwind)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may have no λ
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except Stopped as stop:
        sys.exit(stop.exit_code)
    except BrokenPipeError:  # as after `| head`; Python flushes once more on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        if "--traceback" in sys.argv or not (explanation := _explain(error)):
            raise
        sys.exit(f"Error: {explanation}")


def _run(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(f"causalweb {__version__}")
    elif arguments in (["--help"], ["-h"], ["help"]):
        print(_overview())
    else:
        if not arguments or arguments[0].startswith("-"):
            arguments = ["serve", *arguments]
        if arguments[0] != "check":  # which reports them itself
            refuse_bad_settings()
        execute_from_command_line(["causalweb", *arguments])


def _overview() -> str:
    """Our own commands, which Django's list would bury among thirty of its own."""
    django.setup()
    lines = ["usage: causalweb [COMMAND] [OPTIONS]", "", "With no command, it serves.", ""]
    for name, app in sorted(get_commands().items()):
        if app.partition(".")[0] in OUR_PACKAGES:
            summary = load_command_class(app, name).help.partition(". ")[0].rstrip(".")
            lines += textwrap.wrap(f"  {name:17} {summary}", 100, subsequent_indent=" " * 20)
    lines += ["", "`causalweb COMMAND --help` gives a command's options."]
    lines += ["Django's commands work too: `causalweb help --commands` lists them."]
    return "\n".join(lines)


def _unwind(signal_number: int, _frame: FrameType | None) -> None:
    # make passes on a SIGTERM that its whole group got, and the second must not cut the clean-up
    # short. A second Ctrl-C is meant to.
    signal.signal(signal.SIGTERM, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise Stopped(signal_number)


def _explain(error: Exception) -> str | None:
    if isinstance(error, CausalwebError):
        return str(error)
    if is_lack_of_space(error):
        return NO_SPACE
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    reason = str(error).strip().partition("\n")[0].rstrip(".")
    if os.environ.get("DATABASE_URL"):
        return (
            f"Cannot use the database: {reason}. Check that Postgres is running and DATABASE_URL "
            "is right, or unset it to use the embedded database."
        )
    return f"Cannot use the database: {reason}."
