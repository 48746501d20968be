"""The `causalweb` command: Django's command line, with plain failures and a clean way out."""

import os
import signal
import sys
from types import FrameType

from django.core.management import execute_from_command_line
from django.db import OperationalError

from causalweb import __version__
from causalweb.core.errors import CausalwebError


class Stopped(KeyboardInterrupt):
    """Ctrl-C or SIGTERM. Both unwind the stack, so that what a command started is stopped."""

    def __init__(self, signal_number: int) -> None:
        self.exit_code = 128 + signal_number


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(f"causalweb {__version__}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "serve")
    # Not a default: a shell that is set up for some other Django project must not redirect us.
    os.environ["DJANGO_SETTINGS_MODULE"] = "causalweb.settings"
    signal.signal(signal.SIGINT, _unwind)
    signal.signal(signal.SIGTERM, _unwind)
    try:
        execute_from_command_line(["causalweb", *arguments])
        sys.stdout.flush()
    except Stopped as stop:
        sys.exit(stop.exit_code)
    except BrokenPipeError:  # as after `| head`; Python flushes once more on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (CausalwebError, OperationalError) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"Error: {_explain(error)}")


def _unwind(signal_number: int, _frame: FrameType | None) -> None:
    # make passes on a SIGTERM that its whole group got, and the second must not cut the clean-up
    # short. A second Ctrl-C is meant to.
    signal.signal(signal.SIGTERM, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise Stopped(signal_number)


def _explain(error: CausalwebError | OperationalError) -> str:
    if isinstance(error, CausalwebError):
        return str(error)
    reason = str(error).strip().partition("\n")[0].rstrip(".")
    if os.environ.get("DATABASE_URL"):
        return (
            f"Cannot use the database: {reason}. Check that Postgres is running and DATABASE_URL "
            "is right, or unset it to use the embedded database."
        )
    return f"Cannot use the database: {reason}."
