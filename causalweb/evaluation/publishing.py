"""Publishing a leaderboard: what of it the public may read, and the copy that is stored for them.

The copy has only the fields of `PublishedRow`. So it has no tag, and no digest either, from which
the labels of a small dataset could be found by trying them all.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from typing import Protocol

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from causalweb.core.errors import Conflict
from causalweb.core.evaluation.people import Labels
from causalweb.datasets.models import Dataset
from causalweb.evaluation.copies import keys_in
from causalweb.evaluation.models import PublishedBoard, PublishedRow
from causalweb.evaluation.queries import Leaderboard
from causalweb.evaluation.rows import BoardRow, BoardTable, ranked
from causalweb.runs.holds import hold

# A figure about fewer items, or two figures whose items differ in fewer, can tell one item's label.
FEWEST_ITEMS = 10


class PublicPage(Protocol):
    def get_absolute_url(self) -> str: ...


@dataclass(frozen=True)
class BoardDraft:
    """What would be published, not yet stored, and a sentence for each thing that is `left_out`."""

    board: PublishedBoard
    rows: list[PublishedRow]
    left_out: list[str]


def public_address(page: PublicPage) -> str:
    return settings.PUBLIC_URL + page.get_absolute_url()


def published_boards() -> QuerySet[PublishedBoard]:
    """Those that have a row left."""
    with_rows = PublishedBoard.objects.filter(pk__in=PublishedRow.objects.values("board"))
    return with_rows.select_related("dataset").defer("item_sets")


def published_board(name: str, subset: str) -> PublishedBoard | None:
    return published_boards().filter(dataset__name=name, subset=subset).first()


def tables_in(stored: Iterable[PublishedRow]) -> dict[int, list[BoardRow]]:
    """The rows by their table's number. One that is not 0 goes when its people have."""
    found = defaultdict(list)
    for row in stored:
        shown = BoardRow(
            entrant=row.entrant,
            title=row.title,
            detail=row.detail,
            cautions=row.cautions,
            figures=row.figures,
        )
        found[row.table].append(shown)
    return {
        number: ranked(rows)
        for number, rows in sorted(found.items())
        if not number or any(row.is_people for row in rows)
    }


def gives_labels_away(gold: Labels) -> str:
    """Why a figure about these items could tell their labels. It is empty if it could not."""
    if len(gold) < FEWEST_ITEMS:
        return f"it has fewer than {FEWEST_ITEMS} labelled items"
    return "all its items have the same label" if len(set(gold.values())) == 1 else ""


def draft(board: Leaderboard) -> BoardDraft:
    """A Conflict says why nothing can be published."""
    whole, *samples = board.tables
    scored = _scored_elsewhere(board)
    if reason := gives_labels_away(whole.gold):
        raise Conflict(f"{board.title} cannot be published: {reason}.")
    if _nearly_among(whole.gold, scored, within=scored[0]):
        raise Conflict(
            f"{board.title} cannot be published: it differs in fewer than {FEWEST_ITEMS} items "
            "from the whole dataset, or from another published leaderboard, and the two together "
            "could give the labels of those away."
        )
    own, rows = [set(whole.gold)], [_copy(row, 0) for row in whole.rows if _is_final(row)]
    left_out = [
        f"The people of {jury.slug}, which is not closed."
        for jury in board.juries
        if not jury.is_closed
    ]
    for number, table in enumerate(samples, 1):
        if not (people := [row for row in table.rows if row.is_people and _is_final(row)]):
            continue
        if reason := gives_labels_away(table.gold):
            left_out.append(f"The table of {table.studies}, since {reason}.")
        elif _nearly_among(table.gold, [*scored, *own], within=whole.gold):
            is_nearly_all = len(whole.gold) - len(table.gold) < FEWEST_ITEMS
            rows += [_copy(row, 0 if is_nearly_all else number) for row in people]
            left_out.append(_too_close(table))
        else:
            rows += [_copy(row, number) for row in table.rows if _is_final(row)]
            own.append(set(table.gold))
    if not rows:
        raise Conflict(f"{board.title} has no result to publish, and no closed study's people.")
    published = PublishedBoard(dataset=board.dataset, subset=board.subset)
    published.times_run, published.item_sets = board.times_run, list(map(sorted, own))
    return BoardDraft(published, rows, left_out)


@transaction.atomic
def publish(board: Leaderboard) -> PublishedBoard:
    """Store the leaderboard for the public, in place of any earlier copy.

    Its `tables` must not have been read yet, so that they are those of this transaction.
    """
    _take_turn()
    hold(board.dataset, *board.results)
    made = draft(board)
    withdraw(board.dataset, subset=board.subset)
    made.board.save()
    for row in made.rows:
        row.board = made.board
    PublishedRow.objects.bulk_create(made.rows)
    return made.board


def withdraw(dataset: Dataset, *, subset: str) -> None:
    PublishedBoard.objects.filter(dataset=dataset, subset=subset).delete()


@transaction.atomic
def withdraw_people(study_id: int) -> None:
    """Take a study's rows off every published leaderboard, and off one that is being published."""
    _take_turn()
    PublishedRow.objects.filter(study_id=study_id).delete()
    withdraw_empty()


def withdraw_empty() -> None:
    PublishedBoard.objects.filter(rows=None).delete()


def _take_turn() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended('publishing', 0))")


def _is_final(row: BoardRow) -> bool:
    return not row.jury or row.jury.is_closed


def _copy(row: BoardRow, table: int) -> PublishedRow:
    return PublishedRow(
        table=table,
        result=row.result,
        study_id=row.jury.study_id if row.jury else None,
        entrant=row.entrant,
        title=row.title,
        detail=row.detail,
        cautions=list(row.cautions),
        overall=asdict(row.figures),
    )


def _scored_elsewhere(board: Leaderboard) -> list[set[str]]:
    """All the dataset's labelled items, and those of each table on any other published page.

    Another dataset's item has its key here if this dataset has it too, and otherwise its digest.
    """
    dataset = board.dataset
    found = [set(dataset.items.exclude(label=None).values_list("key", flat=True))]
    others = published_boards().defer(None).filter(dataset__kind=dataset.kind)
    for other in others.exclude(dataset=dataset, subset=board.subset):
        here = keys_in(dataset, other.dataset)
        found += [{here[key] for key in keys} for keys in other.item_sets]
    return found


def _nearly_among(
    keys: Collection[str], others: list[set[str]], *, within: Collection[str]
) -> bool:
    """Whether these items, or the rest of those `within`, are all but a few of another table's.

    Anyone can work out a system's answers, so its credit on those few would tell their labels.
    """
    sides = set(keys), set(within) - set(keys)
    return any(0 < len(side ^ other) < FEWEST_ITEMS for side in sides for other in others)


def _too_close(table: BoardTable) -> str:
    return (
        f"The systems on the {len(table.gold):,} items of {table.studies}. With another table, "
        f"their figures would single out fewer than {FEWEST_ITEMS} items. The people are shown."
    )
