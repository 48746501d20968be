"""Random tokens. Only their hashes are stored, and a common prefix keeps them out of logs."""

import hashlib
import logging
import re
import secrets

_PREFIX = "cw_"


def new_token() -> str:
    return _PREFIX + secrets.token_hex(20)


def hashed(token: str) -> str:
    # A token has 160 random bits, so a quick unsalted hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(_PREFIX + "[0-9a-f]{8,}", "[token]", super().format(record))
