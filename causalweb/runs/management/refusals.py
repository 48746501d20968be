"""waitress takes in a whole request before Django sees it, so two refusals are made there."""

import json
from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

from causalweb.web.errors import upload_too_large
from causalweb.web.space import NO_SPACE, is_lack_of_space


class _Refusal(Error):
    def __init__(self, code: int, reason: str, detail: str) -> None:
        super().__init__(json.dumps({"detail": detail}))
        self.code, self.reason = code, reason

    def to_response(self, ident: str | None = None) -> Any:
        headers = [("Content-Type", "application/json")]
        return f"{self.code} {self.reason}", headers, self.body.encode()


class _Body(OverflowableBuffer):
    """On a full disk it drops the rest, since a client listens only once it has sent everything."""

    is_dropped = False

    def append(self, data: bytes) -> None:
        if self.is_dropped:
            return
        try:
            super().append(data)
        except OSError as error:
            if not is_lack_of_space(error):
                raise
            self.is_dropped = True
            self.close()

    def close(self) -> None:
        with suppress(OSError):  # closing tries the failed write once more
            super().close()


class _Request(HTTPRequestParser):
    _body: _Body | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self._body = self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = _Refusal(413, "Request Entity Too Large", upload_too_large())
        elif self._body is not None and self._body.is_dropped:
            self.error = _Refusal(507, "Insufficient Storage", NO_SPACE)
        return consumed


class ExplainingChannel(HTTPChannel):
    parser_class = _Request
