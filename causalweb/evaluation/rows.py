"""A leaderboard's rows: its results, and the people of each study that has judged its items.

Rows stand in one table only if they are about the very same items.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import capfirst

from causalweb.core.evaluation import Figures, people
from causalweb.core.evaluation.people import Labels, Votes
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import select_items
from causalweb.evaluation.models import Entrant, Result
from causalweb.networks.cache import kept
from causalweb.systems.models import item_digest
from causalweb.systems.predictions import stored


@dataclass(frozen=True, kw_only=True)
class Jury:
    """What a study's people answered on some of a dataset's items, by the items' keys.

    `consensus` leaves ties out, and includes what staff `settled`. `not_blind` counts judgments.
    """

    study_id: int
    slug: str
    is_closed: bool
    made_labels: bool
    judges: int
    not_blind: int
    votes: Votes
    consensus: Labels
    settled: Labels

    @property
    def judgments(self) -> int:
        return sum(sum(counts.values()) for counts in self.votes.values())

    @property
    def cautions(self) -> list[str]:
        found = {
            "study not closed": not self.is_closed,
            f"{self.not_blind:,} of {self.judgments:,} answers not blind": self.not_blind,
            "scored on their own labels": self.made_labels,
        }
        return [caution for caution, holds in found.items() if holds]


JurySource = Callable[[Dataset, Collection[str], bool], Iterable[Jury]]

_sources: list[JurySource] = []


def register(source: JurySource) -> None:
    """Call it in an app's `ready()`, with a function that gives the juries of a dataset.

    That takes the keys of the items wanted, and whether to count blind judgments only.
    """
    if source not in _sources:
        _sources.append(source)


@dataclass(frozen=True, kw_only=True)
class BoardRow:
    """It comes from a `result` or a `jury`. Once published, it has neither."""

    entrant: str
    title: str
    detail: str
    cautions: Sequence[str]
    figures: Figures
    tag_figures: Mapping[str, Figures] = field(default_factory=dict)
    url: str = ""
    result: Result | None = None
    jury: Jury | None = None

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            entrant=Entrant.CONTROL if result.system.is_control else Entrant.SYSTEM,
            title=result.title,
            detail=result.settings,
            cautions=["has seen items"] if result.warnings else [],
            figures=result.figures,
            tag_figures=result.tag_figures,
            url=result.get_absolute_url(),
            result=result,
        )

    @property
    def label(self) -> str:
        return f"{self.title} ({self.detail})" if self.detail else self.title

    @property
    def warning(self) -> str:
        """Its cautions at length."""
        if self.result:
            return " ".join(self.result.warnings)
        return f"{capfirst('; '.join(self.cautions))}." if self.cautions else ""

    @property
    def is_people(self) -> bool:
        return self.entrant in (Entrant.MEAN_JUDGE, Entrant.CONSENSUS)


@dataclass(frozen=True)
class BoardTable:
    """Rows, the best first, on the items that have these `gold` labels."""

    gold: Labels
    rows: Sequence[BoardRow]

    @property
    def juries(self) -> list[Jury]:
        found = {row.jury.study_id: row.jury for row in self.rows if row.jury}
        return [found[pk] for pk in sorted(found)]

    @property
    def studies(self) -> str:
        return ", ".join(jury.slug for jury in self.juries)

    @property
    def heading(self) -> str:
        count = len(self.gold)
        return f"On the {count:,} item{pluralize(count)} judged in {self.studies}"


def ranked(rows: Iterable[BoardRow]) -> list[BoardRow]:
    return sorted(rows, key=lambda row: -(row.figures.headline.value or 0))


def tables_of(
    dataset: Dataset, subset: str, results: Sequence[Result], *, tags: Iterable[str], blind: bool
) -> list[BoardTable]:
    """The table of all the items, and then one for each smaller set that a study has judged."""
    items = select_items(dataset, tag=subset).exclude(label=None)
    gold = {key: str(label) for key, label in items.values_list("key", "label")}
    juries = defaultdict(list)
    for jury in (jury for source in _sources if gold for jury in source(dataset, gold, blind)):
        juries[frozenset(jury.votes)].append(jury)

    rows = list(map(BoardRow.of, results))
    for jury in juries.pop(frozenset(gold), ()):
        tagged = {t: items.filter(tags__contains=[t]).values_list("key", flat=True) for t in tags}
        by_tag = {tag: {key: gold[key] for key in keys} for tag, keys in tagged.items()}
        rows += _people(dataset, jury, gold, by_tag, blind=blind)
    found = [BoardTable(gold, ranked(rows))]
    for keys in sorted(juries, key=len, reverse=True):
        own = {key: label for key, label in gold.items() if key in keys}
        rows = [r for jury in juries[keys] for r in _people(dataset, jury, own, {}, blind=blind)]
        found.append(BoardTable(own, ranked([*_on_fewer(results, dataset, own), *rows])))
    return found


def _people(
    dataset: Dataset, jury: Jury, gold: Labels, by_tag: Mapping[str, Labels], *, blind: bool
) -> Iterator[BoardRow]:
    by_auc, judges = dataset.kind == Kind.PAIR, f"{jury.judges:,} judge{pluralize(jury.judges)}"
    consensus = partial(people.consensus, decided=jury.consensus, settled=jury.settled)
    scorers: dict[Entrant, Callable[..., Figures]] = {
        Entrant.MEAN_JUDGE: people.mean_judge,
        Entrant.CONSENSUS: consensus,
    }
    query = {"blind": 1} if blind else None
    for entrant, score in scorers.items():
        yield BoardRow(
            entrant=entrant,
            title=entrant.label,
            detail=f"{judges} in {jury.slug}" + ", blind answers only" * blind,
            cautions=jury.cautions,
            figures=score(jury.votes, gold, by_auc=by_auc),
            tag_figures={t: score(jury.votes, own, by_auc=by_auc) for t, own in by_tag.items()},
            url=reverse("findings:part", args=[jury.slug, "consensus"], query=query),
            jury=jury,
        )


def _on_fewer(results: Sequence[Result], dataset: Dataset, gold: Labels) -> Iterator[BoardRow]:
    """The results on these items alone. No system is asked anything."""
    if not results:
        return
    all_digests = item_digests(dataset)
    digests, labels = [all_digests[key] for key in gold], list(gold.values())
    for result in results:
        known = stored(result.system, digests)
        if len(known) == len(digests):
            figures = Figures.of([known[each].at(result.threshold) for each in digests], labels)
            yield replace(BoardRow.of(result), figures=figures, tag_figures={})


@kept()
def item_digests(dataset: Dataset) -> dict[str, str]:
    """By the items' keys."""
    items = dataset.items.values_list("key", "content")
    return {key: item_digest(key, content) for key, content in items}
