"""Tells a full disk from other failures, whether Python or Postgres met it."""

import errno
import re

NO_SPACE = (
    "There is no space left on the disk, so this was not completed. Earlier data is whole. "
    "Free some space and try again."
)

_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Postgres has an error code for it too, but not when it fails to start, to connect or to go on.
_POSTGRES_SAYS = re.compile("No space left on device|could not write init file")
_DISK_FULL = "53100"


def is_lack_of_space(error: BaseException | None) -> bool:
    """Looks through the failures that followed from it, such as a rollback's."""
    while error:
        if isinstance(error, OSError) and error.errno in _CODES:
            return True
        code = getattr(error, "pgcode", "")
        if code == _DISK_FULL or (code is None and _POSTGRES_SAYS.search(str(error))):
            return True
        error = error.__cause__ or error.__context__
    return False
