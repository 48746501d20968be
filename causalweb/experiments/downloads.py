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
    rows = [
        [
            t["features"],
            t["rounds"],
            *(c for test in _TESTS for c in _cells(t[test])),
            t["covered"],
            t["ties"],
        ]
        for t in trained.trials
    ]
    return table_download(f"{trained}-feature-sets.csv", header, rows)


def _cells(figure: dict) -> list[float | None]:
    return [figure["value"], *(figure["interval"] or (None, None)), figure["n"]]
