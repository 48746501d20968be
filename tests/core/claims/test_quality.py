import pytest

from benchmarks.claim_quality import measure, scite
from causalweb.core.claims import Relation


@pytest.mark.usefixtures("read")
def test_precision_and_recall_on_the_held_out_half_of_scite(data):
    cases = [case for case in scite(data) if case.part == "held-out"]
    right, found, recalled, labelled = measure(cases, Relation.CAUSES)
    assert right / found >= 0.85
    assert recalled / labelled >= 0.60
