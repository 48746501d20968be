"""Replies that a browser saves as a file."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import FileResponse

from causalweb.core.tables import latex_table, write_table

_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".jsonl": "application/jsonl",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def table_download(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> FileResponse:
    """A table in the format that the name's ending picks. The name may hold users' text."""
    ending = PurePath(filename).suffix
    content = SpooledTemporaryFile(max_size=10**7)  # noqa: SIM115 (the response closes it)
    write_table(content, header, rows, ending)
    content.seek(0)
    return download(content, filename, _MEDIA_TYPES[ending])


def latex_download(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]], *, caption: str
) -> FileResponse:
    content = BytesIO(latex_table(header, rows, caption=caption).encode())
    return download(content, filename, "application/x-tex; charset=utf-8")


def download(content: IO[bytes], filename: str, media_type: str) -> FileResponse:
    safe = re.sub(r"[^\w.-]+", "-", filename)
    return FileResponse(content, as_attachment=True, filename=safe, content_type=media_type)
