"""Does the network's lean predict whether people call a cause necessary or sufficient?"""

from collections.abc import Iterator
from typing import cast

import numpy as np

from annotate.findings import charts
from annotate.findings.document import (
    COEFFICIENT,
    COUNT,
    Column,
    FindingsSection,
    FindingsTable,
    Paragraph,
    Piece,
    cell,
    counted,
    p_is,
)
from annotate.findings.queries import JudgedStudy
from annotate.findings.wording import in_a_line
from causalweb.core import stats
from causalweb.core.network import Weights
from causalweb.core.network.counts import UNKNOWN
from causalweb.core.network.search import whole_term
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network

SIDES = ("necessary", "sufficient")
COLUMNS = (
    Column("predictor", "Predictor"),
    Column("one_sided", "One-sided edges", COUNT),
    Column("auc", "AUC", COEFFICIENT),
    Column("edges", "All edges", COUNT),
    Column("rho", "Spearman's ρ", COEFFICIENT),
)


def applies(judged: JudgedStudy) -> bool:
    """Whether the options call a cause necessary and sufficient, and the network is at hand."""
    has_sides = judged.has_labels and set(SIDES) <= set(_sides(judged).values())
    return has_sides and judged.study.network is not None


def sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    yield FindingsSection(
        "Does the network's lean predict people's answers?", list(_pieces(judged))
    )


def _pieces(judged: JudgedStudy) -> Iterator[Piece]:
    predictors, sides = _predictors(judged), _sides(judged)
    votes = [vote for vote in judged.majority.votes if vote.item in predictors]
    lean, control = np.reshape([predictors[vote.item] for vote in votes], (-1, 2)).T
    people = [_vote_lean(vote, sides) for vote in votes]
    decided = np.array([sides.get(judged.consensus.get(v.item, ""), "") for v in votes], dtype=str)
    sided = np.isin(decided, SIDES)
    necessary = decided[sided] == SIDES[0]
    ours, theirs = (stats.auc(scores[sided], necessary) for scores in (lean, control))
    test = stats.paired_auc_test(lean[sided], control[sided], necessary)
    yield Paragraph(_summary(ours, theirs, *test))
    if votes:
        texts = [in_a_line(judged.items[vote.item]) for vote in votes]
        yield charts.lean(lean.tolist(), people, texts)
    rows = (("The network's lean", ours, lean), ("Term frequency (control)", theirs, control))
    yield FindingsTable(
        "lean",
        "The AUC tells edges whose consensus is “necessary” from those whose consensus is "
        "“sufficient”, and ρ ranks all edges against their votes. With 95% intervals.",
        COLUMNS,
        [[t, auc.n, auc, len(votes), stats.rank_correlation(x, people)] for t, auc, x in rows],
    )
    yield Paragraph(
        "The control compares the two terms' total counts, as cause and as effect together. Edges "
        f"whose terms the network {judged.study.network} lacks in their roles are left out "
        f"({len(judged.items) - len(votes):,}).",
        "note",
    )


def _predictors(judged: JudgedStudy) -> dict[str, tuple[float, float]]:
    """Each edge's log(necessity / sufficiency), and the log ratio of its terms' total counts."""
    network = cast(Network, judged.study.network)  # or the part would not apply
    counts, found = counts_of(network), {}
    causes, effects = counts.marginals.causes, counts.marginals.effects
    for key, item in judged.items.items():
        i, j = (counts.vocabulary.id(whole_term(counts, text)) for text in item.pairs()[0])
        if UNKNOWN not in (i, j) and causes[i] and effects[j]:
            lean = (1 - Weights().alpha) * np.log(causes[i] / effects[j])
            found[key] = lean, np.log((causes[i] + effects[i]) / (causes[j] + effects[j]))
    return found


def _sides(judged: JudgedStudy) -> dict[str, str]:
    return {option.value: option.side for option in judged.scheme.options}


def _vote_lean(vote: stats.Vote, sides: dict[str, str]) -> float:
    necessary, sufficient = (
        sum(count for answer, count in vote.counts.items() if sides.get(answer) == side)
        for side in SIDES
    )
    return (necessary - sufficient) / sum(vote.counts.values())


def _summary(
    lean: stats.Estimate, control: stats.Estimate, lead: stats.Estimate, p_value: stats.Estimate
) -> str:
    if lean.value is None or lean.interval is None:
        return "That is undefined until people call one edge necessary and another sufficient."
    low, high = lean.interval
    verdict = "is not shown to predict"
    if not low <= 0.5 <= high:
        verdict = "predicts" if low > 0.5 else "runs against"
    beats = "beats" if lead.interval and lead.interval[0] > 0 else "is not shown to beat"
    return (
        f"The lean {verdict} people's answers: on the {counted(lean.n, 'edge')} that they call "
        f"necessary or sufficient, its AUC is {cell(lean)}, where 0.5 is chance. How common the "
        f"terms are gives {cell(control)} by itself. The lean {beats} that control "
        f"({p_is(p_value)})."
    )
