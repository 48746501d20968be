"""From what someone typed to a network's term, or to the reason why there is none."""

from dataclasses import dataclass
from enum import StrEnum

from causalweb.core.errors import NotFound, quoted
from causalweb.core.network.search import completions, near_spellings, sister_forms, total_count
from causalweb.core.text import Status, Word
from causalweb.networks.counts import StoredCounts, counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import term_for
from explorer.limits import MAX_WORD_LENGTH


class Reason(StrEnum):
    STOP_WORD = "a stop word"
    UNKNOWN = "not in the vocabulary"
    UNSEEN = "never seen with a cue"
    SEVERAL = "more than one term"


@dataclass(frozen=True)
class Suggestion:
    """`count` sums the term's edges, as cause and as effect."""

    term: str
    count: int


@dataclass(frozen=True)
class Lookup:
    """Either the term that the text stands for, or the reason why it stands for none."""

    term: str | None
    reason: Reason | None
    results: list[Suggestion]


class UnknownTerm(NotFound):
    def __init__(self, network: Network, typed: str, lookup: Lookup) -> None:
        self.typed, self.lookup = typed, lookup
        message = f"{quoted(typed)} is not a term of {network.name}: it is {lookup.reason}."
        if lookup.results:
            message += f" Try {', '.join(found.term for found in lookup.results)}."
        super().__init__(message)


def find_term(network: Network, typed: str) -> str | None:
    vocabulary = counts_of(network).vocabulary
    term = typed if typed in vocabulary else term_for(network, typed[:MAX_WORD_LENGTH])
    return term if term in vocabulary else None


def get_term(network: Network, typed: str) -> str:
    if term := find_term(network, typed):
        return term
    typed = typed[:MAX_WORD_LENGTH]
    raise UnknownTerm(network, typed, look_up(network, typed))


def look_up(network: Network, typed: str, *, limit: int = 8) -> Lookup:
    """Suggests the text's own terms, then those that start like it, then near spellings."""
    counts, text = counts_of(network), " ".join(typed.lower().split())
    term, words = find_term(network, typed), counts.lexicon.words(text)
    own = [term] if term else [word.lemma for word in words if not why_missing(counts, word)]
    found = [*own, *completions(counts, text, limit=limit)]
    if not term and len(found) < limit:
        found += near_spellings(counts, text, limit=limit)
    results = [Suggestion(t, total_count(counts, t)) for t in list(dict.fromkeys(found))[:limit]]
    return Lookup(term, None if term else _reason(counts, words), results)


def see_also(network: Network, term: str) -> list[str]:
    """A verb and its -ing noun are two terms, which a reader of either will want to know."""
    counts = counts_of(network)
    parts = counts.lexicon.parts_of_speech
    return [
        form for form in sister_forms(counts, term) if "verb" in parts(min(form, term, key=len))
    ]


def why_missing(counts: StoredCounts, word: Word) -> Reason | None:
    if word.status is Status.TERM:
        return None if word.lemma in counts.vocabulary else Reason.UNSEEN
    return Reason.STOP_WORD if word.status is Status.STOP_WORD else Reason.UNKNOWN


def _reason(counts: StoredCounts, words: list[Word]) -> Reason:
    reasons = [why_missing(counts, word) for word in words]
    content = [reason for reason in reasons if reason is not Reason.STOP_WORD]
    if len(content) > 1 and Reason.UNKNOWN not in content:
        return Reason.SEVERAL
    return next(filter(None, content or reasons), Reason.UNKNOWN)
