"""A study's tables and archive, saved to a path or sent as a download."""

from pathlib import Path
from tempfile import TemporaryFile

from django.http import FileResponse

from annotate.exports.archive import write_archive
from annotate.exports.tables import TABLES
from annotate.models import Study
from causalweb.core import files
from causalweb.core.errors import InputError
from causalweb.core.tables import ENDINGS, write_table
from causalweb.web.downloads import table_download

# What follows export/ in the address of a download.
FILE_PATTERN = rf"(?P<name>archive\.zip|(?:{'|'.join(TABLES)})\.(?:csv|tsv|xlsx|jsonl))"


def save(study: Study, path: Path, *, table: str = "long") -> None:
    if (ending := files.ending(path)) not in (*ENDINGS, ".zip"):
        problem = f"end its name with {', '.join(ENDINGS)}, or with .zip for the whole study."
        raise InputError(problem, path=path)
    with files.write_bytes(path) as stream:
        if ending == ".zip":
            write_archive(study, stream)
        else:
            write_table(stream, *TABLES[table](study), ending)


def download(study: Study, name: str) -> FileResponse:
    filename, table = f"{study.slug}-{name}", name.partition(".")[0]
    if table in TABLES:
        return table_download(filename, *TABLES[table](study))
    content = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_archive(study, content)
    content.seek(0)
    return FileResponse(content, as_attachment=True, filename=filename)
