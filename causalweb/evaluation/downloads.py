"""Tables to take away: every digit in CSV, and rounded for a paper in LaTeX."""

from collections.abc import Iterator

from django.http import FileResponse

from causalweb.core.stats import Estimate
from causalweb.evaluation.models import Result
from causalweb.evaluation.queries import Leaderboard
from causalweb.evaluation.selections import Selection
from causalweb.web.downloads import latex_download, table_download
from causalweb.web.numbers import UNDEFINED

_ROWS_AT_ONCE = 5000


def leaderboard_download(board: Leaderboard, ending: str) -> FileResponse:
    name = f"{board.title}-leaderboard.{ending}"
    if ending == "tex":
        return _latex(board, name)
    records = [_record(result, board) for result in board.results]
    header = list(records[0]) if records else ["system"]
    return table_download(name, header, (list(record.values()) for record in records))


def selection_download(selection: Selection) -> FileResponse:
    """For one result, this is also a file of answers that can be uploaded elsewhere."""
    parts = list(selection.dataset.items.all()[0].content)
    scores = ["score"] if selection.dataset.kind == "pair" else ["score1", "score2"]
    prefixes = [f"{result.system}-{result.pk} " for result in selection.results]
    own = [*scores, "answer"]
    columns = own if len(prefixes) == 1 else [prefix + name for prefix in prefixes for name in own]
    parts = [part for part in parts if part != "spans"]
    name = f"{selection.dataset}-{selection.show}.csv"
    return table_download(name, ["id", *parts, "gold", *columns], _item_rows(selection, parts))


def _item_rows(selection: Selection, parts: list[str]) -> Iterator[list[object]]:
    for start in range(0, len(selection.positions), _ROWS_AT_ONCE):
        for row in selection.rows(selection.positions[start : start + _ROWS_AT_ONCE]):
            texts = [getattr(row.item, part) for part in parts]
            cells = [cell for found in row.predictions for cell in (*found.scores, found.answer)]
            yield [row.item.key, *texts, row.item.label, *cells]


def _record(result: Result, board: Leaderboard) -> dict[str, object]:
    figures, by_tag = result.figures, result.tag_figures
    return {
        "system": result.system,
        **(_with_bounds("auc", figures.auc) if figures.auc else {}),
        **_with_bounds("accuracy", figures.accuracy),
        "accuracy_covered": figures.accuracy_covered.value,
        "n": figures.n,
        "covered": figures.covered,
        "ties": figures.ties,
        **{f"tag:{tag}": by_tag[tag].headline.value for tag in board.tags},
        "network": result.network and result.network.name,
        "lambda": result.lambda_value,
        "alpha": result.alpha,
        "threshold": result.threshold,
        "drop_shared": result.drop_shared,
        "tuned_on": result.tuned_on and result.tuned_on.name,
        "seed": result.seed,
        "version": result.version,
        "network_digest": result.network and result.network.digest,
        "dataset_digest": result.dataset.digest,
        "warnings": " ".join(result.warnings),
    }


def _with_bounds(name: str, estimate: Estimate) -> dict[str, float | None]:
    low, high = estimate.interval or (None, None)
    return {name: estimate.value, f"{name}_low": low, f"{name}_high": high}


def _latex(board: Leaderboard, name: str) -> FileResponse:
    def written(estimate: Estimate) -> str:
        return UNDEFINED if estimate.value is None else f"{estimate:{'.3f' if auc else '.1%'}}"

    auc = board.by_auc
    rows = [
        [
            result.label + ("*" if result.warnings else ""),
            written(result.figures.headline),
            *(f"{n:,}" for n in (result.figures.n, result.figures.covered, result.figures.ties)),
        ]
        for result in board.results
    ]
    caption = f"Results on {board.title}, with 95% intervals. A tie earns half a point."
    if any(result.warnings for result in board.results):
        caption += " *Some of the items were among those that it was built from or tuned on."
    header = ["System", "AUC" if auc else "Accuracy", "n", "Covered", "Ties"]
    return latex_download(name, header, rows, caption=caption)
