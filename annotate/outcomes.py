"""The table by which staff pay: who earned which outcome. Unlike the exports, it names people."""

from django.http import FileResponse

from annotate import pool, queries
from annotate.models import Study
from causalweb.web.downloads import table_download

# What follows judges/ in the address of the download.
FILE_PATTERN = r"outcomes\.(?P<ending>csv|tsv|xlsx|jsonl)"

_HEADER = (
    *("judge", "participant", "study_id", "session_id", "outcome", "code"),
    *("answered", "skipped", "checked", "failed_checks", "median_seconds"),
    *("joined_at", "last_answer_at", "excluded", "exclusion_reason"),
)


@pool.snapshot()
def download(study: Study, ending: str) -> FileResponse:
    rows = map(_cells, queries.by_judge(list(study.people)))
    return table_download(f"{study.slug}-outcomes.{ending}", _HEADER, rows)


def _cells(row: queries.JudgeProgress) -> list[object]:
    judge = row.judge
    return [
        *(judge.pseudonym, judge.name, judge.platform_study, judge.platform_session),
        *(str(row.ending.outcome), row.ending.code),
        *(judge.answered, row.skipped, judge.checked, row.failed_checks, row.median_seconds),
        *(judge.joined_at, row.last_answer_at, judge.excluded, judge.exclusion_reason),
    ]
