"""Whether a text treats a cause as necessary for its effect, and as sufficient, and why.

What is said outright counts most. Next come the effect's other causes, the link's hedges, and what
else the effect needs. Every count is of distinct documents, and a share is taken at the lower
bound of its 95% interval.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self

from causalweb.core.claims import words
from causalweb.core.claims.claim import ClaimStance, Relation
from causalweb.core.claims.concepts import Gist, gist_in, is_among, noun_of, plainest
from causalweb.core.stats.estimate import least_share

# One document is one writer and one parse, and either can be wrong.
LEAST_DOCUMENTS = 2
# Most claims of "enough" are about one occasion or an amount, as in "one goal was enough to win".
_LEAST_FOR_ENOUGH = 3
MANY_CAUSES = 10
_STEM = 4

# To raise the risk of something is read as causing it, though it need not follow.
_RISK = "risk|chance|likelihood|odds|incidence|predispos"
# "Caused", like "can cause", tells of some occasions, where "causes" states a rule. Postgres reads
# this pattern too.
OCCASIONAL_CUE = f"{_RISK}|contribut|(ed|brought|gave rise)( to| in| from| about| on)?$"

KINDS_OF_GERM = words.GERMS | {"pathogen", "organism", "bacillus", "microbe", "germ", "agent"}
# Kinds that exclude each other. A word such as "retrovirus" tells its kind too.
_KINGDOM = re.compile("virus|bacteri|parasit|fung")
_DOINGS = words.ACTS | words.PROCESSES
_FAULTS = words.LACKS | {"weakness", "loss", "damage", "failure", "defect"}
_FORCES = words.PHENOMENA | words.PROCESSES


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Verdict:
    """Whether a cause is necessary, or sufficient. In the `reason`, "it" is the cause."""

    answer: Answer
    reason: str


class Testimony(NamedTuple):
    """One claim of a link. `cause` and `effect` are lineages, and `document` is a key."""

    cause: str
    effect: str
    relation: str
    stance: str
    hedged: bool
    cue: str
    document: int


@dataclass(frozen=True)
class Tally:
    """How many documents say what of a link.

    Of those that say `causes`, `rule` say so as a rule and of the two concepts themselves, and
    `hedged` never say so without a hedge.
    """

    causes: int
    not_causes: int
    prevents: int
    rule: int
    occasional: int
    hedged: int
    risk: int
    needed: int
    not_needed: int
    enough: int
    not_enough: int

    @classmethod
    def of(cls, cause: str, effect: str, claims: Sequence[Testimony]) -> Self:
        """Count a link's claims. `cause` and `effect` are lineages.

        A claim about a narrower form does not always carry over: not every fire needs what a forest
        fire does, and not every bite is enough for what a snake bite is. A denial runs the other
        way.
        """
        by_kind: dict[tuple[str, str], list[Testimony]] = defaultdict(list)
        for claim in claims:
            by_kind[claim.relation, claim.stance].append(claim)

        # Without sentences, only a few claims keep their cue. The others are taken to be like them.
        cues = [c.cue for c in by_kind[Relation.CAUSES, ClaimStance.ASSERTED] if not c.hedged]
        occasional = [bool(re.search(OCCASIONAL_CUE, cue)) for cue in cues if cue]
        is_mostly_occasional = any(occasional) and fmean(occasional) >= 0.5

        def is_rule(claim: Testimony) -> bool:
            is_occasional = (
                re.search(OCCASIONAL_CUE, claim.cue) if claim.cue else is_mostly_occasional
            )
            return not (claim.hedged or is_occasional)

        def count(
            relation: Relation,
            test: Callable[[Testimony], object],
            stance: ClaimStance = ClaimStance.ASSERTED,
        ) -> int:
            return len({claim.document for claim in by_kind[relation, stance] if test(claim)})

        causes = count(Relation.CAUSES, lambda c: True)
        return cls(
            causes=causes,
            not_causes=count(Relation.CAUSES, lambda c: True, ClaimStance.DENIED),
            prevents=count(Relation.PREVENTS, lambda c: True),
            rule=count(Relation.CAUSES, lambda c: c[:2] == (cause, effect) and is_rule(c)),
            occasional=count(Relation.CAUSES, lambda c: not is_rule(c)),
            hedged=causes - count(Relation.CAUSES, lambda c: not c.hedged),
            risk=count(Relation.CAUSES, lambda c: re.search(_RISK, c.cue)),
            needed=count(Relation.NEEDED, lambda c: c.effect == effect and not c.hedged),
            not_needed=count(Relation.NEEDED, lambda c: c.cause == cause, ClaimStance.DENIED),
            enough=count(Relation.ENOUGH, lambda c: c.cause == cause and not c.hedged),
            not_enough=count(Relation.ENOUGH, lambda c: c.effect == effect, ClaimStance.DENIED),
        )

    def disputes(self, relation: Relation) -> bool:
        asserted, against = {
            Relation.CAUSES: (self.causes, self.not_causes + self.prevents),
            Relation.PREVENTS: (self.prevents, self.causes),
            Relation.NEEDED: (self.needed, self.not_needed),
            Relation.ENOUGH: (self.enough, self.not_enough),
        }[relation]
        return is_disputed(asserted, against)


def is_disputed(asserted: int, against: int) -> bool:
    """Whether at least a third of the documents that take a side are against it."""
    return against >= max(LEAST_DOCUMENTS, asserted / 2)


class Neighbour(NamedTuple):
    """A concept that documents name for an effect. `occasional` of them tell of some occasions."""

    concept: str
    gist: Gist
    documents: int
    occasional: int


@dataclass(frozen=True)
class Background:
    """What else documents name for one effect, the best attested first.

    Each is named by several documents. Where there are fewer than MANY_CAUSES such causes,
    `rare_causes` are those that only one names.
    """

    causes: Sequence[Neighbour] = ()
    preventers: Sequence[Neighbour] = ()
    prerequisites: Sequence[Neighbour] = ()
    rare_causes: Sequence[Neighbour] = ()


@dataclass(frozen=True)
class Case:
    """A link, with all that its two verdicts draw on. `lineage` is the cause's."""

    cause: str
    effect: str
    lineage: str
    tally: Tally
    background: Background

    @cached_property
    def necessary(self) -> Verdict:
        tally, claim = self.tally, f"that {self.effect} needs it"
        if tally.needed and tally.causes < LEAST_DOCUMENTS and (doubt := self._doubt_of_need):
            return _unclear(doubt)
        outright = _outright(tally.needed, tally.not_needed, claim, least=LEAST_DOCUMENTS)
        if outright and outright.answer is not Answer.UNCLEAR:
            return outright
        return (
            self._as_the_cause()
            or (None if tally.needed else self._among_rivals())
            or outright
            or self._unsaid(claim, "its rivals are too few to tell")
        )

    @cached_property
    def sufficient(self) -> Verdict:
        tally, claim = self.tally, f"that it is enough for {self.effect}"
        outright = _outright(tally.enough, tally.not_enough, claim, least=_LEAST_FOR_ENOUGH)
        if outright and outright.answer is not Answer.UNCLEAR:
            return outright
        return (
            self._by_hedges()
            or (None if tally.enough else self._by_background())
            or outright
            or self._unsaid(claim, "too few say that it can fail")
        )

    def _as_the_cause(self) -> Verdict | None:
        """Yes to necessity, for the one cause of an illness or of a physical law.

        For other effects, a text that names only one cause has more likely left the others out.
        """
        tally, others = self.tally, self._others(self.background.causes)
        is_a_kind_of_harm = noun_of(self.effect) in words.RELATIONAL  # "brain injury"
        is_an_illness = is_among(self.effect, words.ILLNESSES) and not is_a_kind_of_harm
        has_one_cause = is_an_illness or (self._is_a_law and not others)
        is_settled = tally.rule > 2 * (tally.occasional + tally.not_causes) and not tally.not_needed
        against = sum(other.documents for other in others)
        # One species of a germ is not needed where its genus is named more often.
        named = (cause for cause in self.background.causes if cause.concept not in KINDS_OF_GERM)
        is_first = all(cause.documents <= tally.causes for cause in named)
        is_alone = is_first and least_share(tally.rule, tally.rule + against) > 0.5
        if has_one_cause and is_settled and is_alone:
            return _yes(f"{self._stated_flatly}, and it has few rivals")
        return None

    def _among_rivals(self) -> Verdict | None:
        tally, others = self.tally, self._others(self.background.causes)
        if tally.causes < LEAST_DOCUMENTS:
            return None
        if self._is_outweighed(others if len(others) >= MANY_CAUSES else _rivals(others), by=3):
            return self._one_of(others, "named more than once")
        # What is named once may be an error, or the species of a "virus". So it counts only
        # against a link that is itself often told of as occasional.
        if tally.occasional < tally.causes / 3 or self.cause in KINDS_OF_GERM:
            return None
        others = self._others([*self.background.causes, *self.background.rare_causes])
        return self._one_of(others, "named") if self._is_outweighed(_rivals(others), by=6) else None

    def _is_outweighed(self, rivals: Sequence[Neighbour], *, by: int) -> bool:
        against = sum(rival.documents for rival in rivals)
        return len(rivals) >= by and least_share(against, against + self.tally.causes) > 0.25

    def _one_of(self, others: Sequence[Neighbour], named: str) -> Verdict:
        place = f"1 of at least {len(others) + 1:,} causes {named} for {self.effect}"
        return _no(f"It is {place}, along with {_listed(others)}")

    def _by_hedges(self) -> Verdict | None:
        tally, effect = self.tally, self.effect
        if tally.risk >= LEAST_DOCUMENTS:
            return _no(f"{tally.risk:,} documents call it a risk for {effect}, not a certainty")
        share = least_share(tally.hedged, tally.causes) if tally.hedged >= LEAST_DOCUMENTS else 0
        hedge = (
            f"{tally.hedged:,} of {tally.causes:,} documents say only that it can cause {effect}"
        )
        if share > 1 / 3:
            return _no(hedge)
        if share > 0.1 and self._others(self.background.preventers):
            return _no(f"{hedge}, and several say that {effect} can be prevented")
        return None

    def _by_background(self) -> Verdict | None:
        tally, effect, background = self.tally, self.effect, self.background
        if max(tally.causes, tally.needed) < LEAST_DOCUMENTS:
            return None
        needs = self._others(background.prerequisites)
        if len(needs) > 1 and not is_among(effect, words.ILLNESSES):
            return _no(f"Several documents say that {effect} also needs {_listed(needs)}")
        if self._is_a_law and not (background.preventers or tally.not_enough):
            return _yes(f"{self._stated_flatly}, and few hedge or name a way to prevent it")
        return None

    @property
    def _is_a_law(self) -> bool:
        """Whether it is physical and stated flatly. "Tourism brings income" is a tendency."""
        tally = self.tally
        is_physical = is_among(self.cause, _FORCES) and is_among(self.effect, words.PHENOMENA)
        flat = least_share(tally.causes - tally.occasional, tally.causes + tally.not_causes)
        return is_physical and tally.rule > tally.causes / 2 and flat > 0.6

    @property
    def _stated_flatly(self) -> str:
        return f"{self.tally.rule:,} documents state flatly that it causes {self.effect}"

    def _unsaid(self, claim: str, besides: str) -> Verdict:
        if self.tally.causes < LEAST_DOCUMENTS:
            besides = "too few name it as a cause to tell"
        return _unclear(f"No document says outright {claim}, and {besides}")

    @property
    def _doubt_of_need(self) -> str | None:
        """Why a `needed` claim may be no claim of a cause, if there is such a reason."""
        cause, effect = self.cause, self.effect
        if is_among(effect, words.ILLNESSES):
            is_done = is_among(cause, _DOINGS)
            return f"What {effect} is said to need may be its treatment" if is_done else None
        # As in "weakness of the muscles needed for breathing".
        is_a_fault = gist_in(self.lineage)[-1] in _FAULTS
        return f"What {effect} is said to need may be what this lacks" if is_a_fault else None

    def _others(self, neighbours: Iterable[Neighbour]) -> list[Neighbour]:
        """The neighbours that are surely neither the cause nor each other.

        No two have words that start alike, as "smoking" and "tobacco smoke" do.
        """
        own = gist_in(self.lineage)
        taken, others = {word[:_STEM] for word in own}, []
        for neighbour in neighbours:
            stems = {word[:_STEM] for word in neighbour.gist}
            if taken.isdisjoint(stems) and not _may_be_the_germ(own[-1], neighbour):
                others.append(neighbour)
                taken |= stems
        return others


def _may_be_the_germ(head: str, other: Neighbour) -> bool:
    """Whether the other may be the same germ: "virus" may mean HIV, but not bacteria."""
    own, others = _KINGDOM.search(head), _KINGDOM.search(other.gist[-1])
    if own and others:
        return own[0] == others[0] and (head in KINDS_OF_GERM or other.concept in KINDS_OF_GERM)
    return bool(others) or other.concept in KINDS_OF_GERM


def _rivals(causes: Iterable[Neighbour]) -> list[Neighbour]:
    """The causes that are said to act on some occasions.

    One that is given as a rule may be the same cause in other words, as "the moon's pull" is
    gravity.
    """
    return [cause for cause in causes if cause.occasional >= cause.documents / 5]


def _outright(asserted: int, denied: int, claim: str, *, least: int) -> Verdict | None:
    """The verdict of the documents that assert or deny it outright, or None if none does."""
    say, deny = _documents(asserted, "says", "say"), _documents(denied, "denies", "deny")
    if not (asserted or denied):
        return None
    told = f"{say} {claim}" if asserted else f"{deny} {claim}"
    told += f", and {deny} it" if asserted and denied else ""
    if asserted - denied >= least and least_share(asserted, asserted + denied) > 1 / 3:
        return _yes(told)
    if denied - asserted >= LEAST_DOCUMENTS and least_share(denied, asserted + denied) > 1 / 3:
        return _no(told)
    return _unclear(told if asserted and denied else f"Only {told}")


def _yes(reason: str) -> Verdict:
    return Verdict(Answer.YES, f"{reason}.")


def _no(reason: str) -> Verdict:
    return Verdict(Answer.NO, f"{reason}.")


def _unclear(reason: str) -> Verdict:
    return Verdict(Answer.UNCLEAR, f"{reason}.")


def _listed(neighbours: Sequence[Neighbour]) -> str:
    return " and ".join(plainest(neighbour.concept) for neighbour in neighbours[:2])


def _documents(count: int, singular: str, plural: str) -> str:
    return f"1 document {singular}" if count == 1 else f"{count:,} documents {plural}"
