import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from tempfile import SpooledTemporaryFile

from django.http import FileResponse

from causalweb.core.tables import write_table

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
    return FileResponse(
        content,
        as_attachment=True,
        filename=re.sub(r"[^\w.-]+", "-", filename),
        content_type=_MEDIA_TYPES[ending],
    )
