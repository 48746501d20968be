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
    header = [f"{test}{part}" for test in _TESTS for part in ("", "_low", "_high", "_n")]
    rows = [
        [trial["features"], trial["rounds"], *(cell for t in _TESTS for cell in _cells(trial[t]))]
        for trial in trained.trials
    ]
    return table_download(f"{trained}-feature-sets.csv", ["features", "rounds", *header], rows)


def _cells(figure: dict) -> list[float | None]:
    return [figure["value"], *(figure["interval"] or (None, None)), figure["n"]]
