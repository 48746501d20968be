"""A study of a network's links, and its judges' answers as an assessment of that network."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.text import Truncator

from annotate import queries
from annotate.findings.document import counted
from annotate.findings.queries import FindingsOptions, judged_study
from annotate.link_items import EXCERPT, claim_number
from annotate.models import Question, Study
from causalweb.core.claims import Relation
from causalweb.core.errors import Conflict, quoted
from causalweb.core.network import assessments as core
from causalweb.core.network.assessments import Topic, Votes
from causalweb.datasets.models import Item
from causalweb.datasets.queries import has_claims
from causalweb.networks.claims import numbered
from causalweb.networks.models import Assessment, Claim, Network, hash_of
from causalweb.networks.origins import origin_of

_BRINGING_ABOUT = frozenset(Relation) - {Relation.PREVENTS}


class _Meaning(NamedTuple):
    """What the answers to a question say on a topic, of links with one of these relations."""

    topic: Topic
    relations: frozenset[Relation]
    yes: tuple[str, ...] = ("yes",)
    no: tuple[str, ...] = ("no",)

    def votes(self, answers: Iterable[str], settled: str) -> Votes:
        reading = dict.fromkeys(self.yes, "yes") | dict.fromkeys(self.no, "no")
        counts = Counter(reading.get(answer, "unknown") for answer in answers)
        return Votes(counts["yes"], counts["no"], counts["unknown"], reading.get(settled, ""))


_NEITHER = ("neither", "none")
# By the names that the presets give their questions, so a prompt may be reworded or translated.
_MEANINGS = {
    "stated": [_Meaning(Topic.STATED, frozenset(Relation))],
    "necessary": [_Meaning(Topic.NECESSARY, _BRINGING_ABOUT)],
    "sufficient": [_Meaning(Topic.SUFFICIENT, _BRINGING_ABOUT)],
    "necessary_to_prevent": [_Meaning(Topic.NECESSARY, frozenset({Relation.PREVENTS}))],
    "sufficient_to_prevent": [_Meaning(Topic.SUFFICIENT, frozenset({Relation.PREVENTS}))],
    "necessity": [
        _Meaning(
            Topic.NECESSARY, _BRINGING_ABOUT, ("necessary", "both"), ("sufficient", *_NEITHER)
        ),
        _Meaning(
            Topic.SUFFICIENT, _BRINGING_ABOUT, ("sufficient", "both"), ("necessary", *_NEITHER)
        ),
    ],
}


@dataclass(frozen=True)
class LinkStudy:
    """A study of a list's links or of a claim sample, with the network that they came from."""

    study: Study
    network: Network
    is_random: bool

    @property
    def key(self) -> str:
        """The same for a copy that an archive brings, under whatever name."""
        study = self.study
        return hash_of(f"{study.dataset.digest} {study.created_at.timestamp():.6f}")

    @cached_property
    def questions(self) -> list[Question]:
        """Those whose answers can be published."""
        return [
            each
            for each in (self.study.question, *self.study.follow_ups)
            if each.type == "single"
            and each.name in _MEANINGS
            and all({*m.yes, *m.no} <= {*each.scheme.values} for m in _MEANINGS[each.name])
        ]

    @cached_property
    def published(self) -> Assessment | None:
        return self.network.assessments.filter(key=self.key).first()

    @property
    def is_outdated(self) -> bool:
        """Whether an adjudication or an exclusion has changed the result since it was published."""
        return bool(self.published and self.published.portable.links != self.links)

    @cached_property
    def links(self) -> tuple[core.AssessedLink, ...]:
        """Those that people have answered, counted as in the findings of blind judgments."""
        items = self.study.dataset.items.filter(key__in=self._votes)
        numbers = {item: claim_number(item.key) for item in items}
        claims = {c.number: c for c in self.network.claim_set.filter(numbered(numbers.values()))}
        found = (self._link(item, claims[n]) for item, n in numbers.items() if n in claims)
        return tuple(link for link in found if link.votes)

    def assessment(self) -> core.Assessment:
        not_blind = queries.judgment_counts(self.study).not_blind
        if not self.links:
            left_out = (
                f" That leaves out {counted(not_blind, 'judgment')} given after seeing scores."
            )
            raise Conflict(
                f"{quoted(self.study.slug)} has nothing to publish: no person whose answers count "
                "has said whether a sentence states a link, or whether its cause is necessary or "
                f"sufficient.{left_out if not_blind else ''}"
            )
        counts = queries.judgment_counts(self.study, blind=True)
        description = self.study.dataset.description or self.study.dataset.source
        return core.Assessment(
            key=self.key,
            description=Truncator(description).chars(core.MAX_TEXT_LENGTH),
            sample_of=self.network.digest if self.is_random else "",
            published_on=timezone.localdate(),
            links=self.links,
            judges=counts.judges,
            judgments=counts.judgments,
            not_blind=not_blind,
        )

    def _link(self, item: Item, claim: Claim) -> core.AssessedLink:
        answers = self._votes[item.key].items()
        return core.AssessedLink(
            cause=item.content["cause"],
            relation=claim.relation,
            effect=item.content["effect"],
            document_key=claim.document_key,
            quotation=hash_of(item.content.get("sentence", "")),
            is_excerpt=EXCERPT in item.tags,
            votes={m.topic: votes for m, votes in answers if claim.relation in m.relations},
        )

    @cached_property
    def _votes(self) -> dict[str, dict[_Meaning, Votes]]:
        """By the item's id."""
        found: dict[str, dict[_Meaning, Votes]] = defaultdict(dict)
        for question in self.questions:
            options = FindingsOptions(question=question.name, unknown=True, blind=True)
            judged = judged_study(self.study, options)
            for key, answers in judged.given.by_item().items():
                for meaning in _MEANINGS[question.name]:
                    found[key][meaning] = meaning.votes(answers, judged.settled.get(key, ""))
        return dict(found)


def link_study(study: Study) -> LinkStudy | None:
    """None unless its items are claims that were drawn from a network of this installation."""
    origin = origin_of(study.dataset.source, study.network)
    return LinkStudy(study, *origin) if origin and has_claims(study.dataset) else None
