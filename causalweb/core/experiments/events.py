"""The event network (Luo et al. 2016, §3.1): frequent phrases such as "catch cold" are terms."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from causalweb.core.corpus import Harvest, Options, harvest
from causalweb.core.corpus.sources import Given
from causalweb.core.errors import InputError
from causalweb.core.experiments.samples import draw
from causalweb.core.progress import Progress, silent
from causalweb.core.text import (
    CueSet,
    Extractor,
    Statement,
    Status,
    TermChoices,
    chosen_lexicon,
    load_cues,
)
from causalweb.core.text.wordlists import DETERMINERS

if TYPE_CHECKING:
    from spacy.tokens import Doc

SAMPLE = 50_000

_LEAST_COUNT = 3
_SENTENCES_AN_OCCURRENCE = 10_000


@contextmanager
def harvest_events(
    paths: Iterable[Given],
    *,
    min_event_count: int | None = None,
    cues: CueSet | None = None,
    choices: TermChoices | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Iterator[Harvest]:
    """Find the events in a parse of up to `SAMPLE` causal sentences, and then `harvest` with them.

    The harvest finds an event by its words alone, as the scorers later do in any text.
    """
    if options.get("window") is not None:
        raise InputError("A window pairs single words, so it cannot keep events. Choose one.")
    if min_event_count is not None and min_event_count < 1:
        raise InputError(f"An event cannot need {min_event_count} occurrences. Give 1 or more.")
    paths, cues, choices = list(paths), cues or load_cues("paper"), choices or TermChoices()
    reading: Any = {key: options[key] for key in Options.__annotations__ if key in options}
    sorter = _WithStatement(cues, choices)
    with draw(sorter, paths, size=SAMPLE, seed=0, progress=progress, **reading) as drawn:
        texts = [sentence.text for sentence in drawn.sentences["causal"]]
        parses = drawn.parse(phrases_of, texts, "Parsing causal sentences")
        counts = Counter(" ".join(phrase) for phrases in parses for phrase in set(phrases))
        threshold = min_event_count or threshold_for(len(texts))
        frequent = (phrase for phrase, count in counts.items() if count >= threshold)
        if events := frozenset(p for p in frequent if _can_be_event(p, cues, choices)):
            choices = replace(choices, events=events)
            with harvest(paths, cues=cues, choices=choices, progress=progress, **options) as made:
                recipe = {
                    **made.network.recipe,
                    # One that no span held would only hide its two words from the scorers.
                    "events": sorted(events.intersection(made.network.vocabulary)),
                    "min_event_count": threshold,
                    "parsed": len(texts),
                    "pipeline": drawn.recipe["pipeline"],
                }
                yield replace(made, network=replace(made.network, recipe=recipe))
            return
    raise drawn.refusal(
        f"no verb stands with the same object or adverb in {threshold:,} of the {len(texts):,} "
        "causal sentences, so there is no event to keep. Give more text, or a lower count."
    )


def threshold_for(sentences: int) -> int:
    """An event's least count: a rate, with a floor. The paper's fixed 20,000 suits only 10 TB."""
    return max(_LEAST_COUNT, math.ceil(sentences / _SENTENCES_AN_OCCURRENCE))


def phrases_of(doc: "Doc") -> list[tuple[str, str]]:
    """The lemmas of each verb and its object or adverb, if only a determiner parts the two."""
    found = []
    for token in doc:
        wanted = {"dobj": "NOUN", "advmod": "ADV"}.get(token.dep_)
        if token.pos_ == wanted and token.head.pos_ == "VERB":
            first, second = sorted((token, token.head))
            if all(between.lower_ in DETERMINERS for between in doc[first.i + 1 : second.i]):
                found.append((first.lemma_.lower(), second.lemma_.lower()))
    return found


@dataclass(frozen=True, repr=False)
class _WithStatement:
    cues: CueSet
    choices: TermChoices

    def __call__(self, sentence: str) -> str | None:
        found = self._extractor.findings(sentence)
        return "causal" if any(isinstance(each, Statement) for each in found) else None

    def __repr__(self) -> str:
        return f"statements by {self.cues.digest} {self.choices.recipe()}"

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.cues, chosen_lexicon(self.choices))


def _can_be_event(phrase: str, cues: CueSet, choices: TermChoices) -> bool:
    """Whether the phrase is two terms, neither of them a cue as in "cause damage"."""
    words = chosen_lexicon(choices).words(phrase)
    cue_words = {wording.words for cue in cues.cues for wording in cue.wordings()}
    return [w.status is Status.TERM and w.text not in cue_words for w in words] == [True, True]
