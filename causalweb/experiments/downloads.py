from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse

from causalweb.experiments.models import Training, VerbCount, VerbPair
from causalweb.web.downloads import table_download

PAIR_COLUMNS = ("first", "second", "causal", "other", "q", "low", "high")

_TESTS = ("held_out", "questions")


def pairs_table(count: VerbCount, pairs: QuerySet[VerbPair]) -> FileResponse:
    rows = pairs.values_list(*PAIR_COLUMNS)
    return table_download(f"verb-pairs-{count.pk}.csv", PAIR_COLUMNS, rows)


def trials_table(trained: Training) -> FileResponse:
    figures = [f"{test}{part}" for test in _TESTS for part in ("", "_low", "_high", "_n")]
    header = ["features", "rounds", *figures, "covered", "ties"]
    return table_download(f"{trained}-feature-sets.csv", header, map(_trial_row, trained.trials))


def _trial_row(trial: dict[str, Any]) -> list[object]:
    """A trial's cells. What was not tried is left empty, so that its 0 is not read as a result."""
    tried, asked = (trial[test]["value"] is not None for test in _TESTS)
    return [
        trial["features"],
        trial["rounds"] if tried else None,
        *(cell for test in _TESTS for cell in _cells(trial[test])),
        *((trial["covered"], trial["ties"]) if asked else (None, None)),
    ]


def _cells(figure: dict[str, Any]) -> list[float | None]:
    n = None if figure["value"] is None else figure["n"]
    return [figure["value"], *(figure["interval"] or (None, None)), n]
