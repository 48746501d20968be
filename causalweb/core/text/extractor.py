"""From a text to its causal statements."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from causalweb.core.errors import InputError
from causalweb.core.text.context import Context, Stance, stance_of
from causalweb.core.text.cues import CueSet, Wording
from causalweb.core.text.lexicon import Lexicon
from causalweb.core.text.line_breaks import mended, unwrap
from causalweb.core.text.sentences import Scanner
from causalweb.core.text.spans import CueMatch, Span, confine, fit
from causalweb.core.text.traps import is_trap
from causalweb.core.text.wordlists import DETERMINERS, PRONOUNS, word_set

# Every statement carries its sentence, so without a limit a long line would take quadratic space.
LONGEST_SENTENCE = 2_000

_IRREGULAR_PARTICIPLES = word_set("brought given driven made set")
_AGENT = re.compile(
    r"(?:(?:,? (?:\w+ly|not|either|both|at least|in (?:large )?part|most|more|often)){1,3},?)? by\b"
)
# First words of cues that link two clauses or phrases. Any other cue is taken for a verb.
_CONNECTIVES = word_set("""
    after and as because consequently hence if in inasmuch on owing since so thanks that thereby
    therefore thus when whenever which for
""")


@dataclass(frozen=True, slots=True)
class Statement:
    """One cue in one sentence. Spans are (start, end) offsets into `sentence`."""

    sentence: str
    cue: str
    group: str
    cue_span: Span
    cause_span: Span
    effect_span: Span
    cause_terms: tuple[str, ...]
    effect_terms: tuple[str, ...]
    stance: Stance

    @property
    def asserted(self) -> bool:
        return self.stance is Stance.ASSERTED


class Dropped(StrEnum):
    """Why the words of a cue gave no statement."""

    TRAP = "the words are not a cue here"
    NO_FIT = "the sentence does not fit the cue's pattern"
    NO_PAIR = "the spans give no pair of terms"
    TOO_LONG = f"the sentence is over {LONGEST_SENTENCE:,} characters"
    REPEATED = "the sentence is a repeat"


class Extractor:
    # Recipes record this. Raise it whenever some sentence would give other statements.
    version = "2"

    def __init__(self, cues: CueSet, lexicon: Lexicon, span_length: int = 10) -> None:
        self.check_span_length(span_length)
        self._lexicon = lexicon
        self._span_length = span_length
        self._wordings: dict[str, list[tuple[Wording, str]]] = defaultdict(list)
        wordings = [(wording, cue.group) for cue in cues.cues for wording in cue.wordings()]
        for wording, group in sorted(wordings, key=lambda entry: _precedence(entry[0])):
            self._wordings[wording.words.replace(" ,", ",")].append((wording, group))
        self._scanner = Scanner(self._wordings)

    @staticmethod
    def check_span_length(words: int) -> None:
        if not 1 <= words <= LONGEST_SENTENCE:
            raise InputError(
                f"A span cannot be {words} words long. Give 1 to {LONGEST_SENTENCE:,}."
            )

    def statements(self, text: str) -> Iterator[Statement]:
        return (found for found in self.findings(unwrap(text)) if isinstance(found, Statement))

    def findings(self, text: str, spans: list[str] | None = None) -> Iterator[Statement | Dropped]:
        """For each place where a cue's words stand, its statement or why there is none.

        `text` has been through `unwrap`. The text of every span that is read is added to `spans`.
        """
        for sentence, hits in self._sentences(text):
            if len(sentence) > LONGEST_SENTENCE:
                yield Dropped.TOO_LONG
                continue
            lower = _lower(sentence)
            found = list(self._matches(lower, hits))
            matches = [match for match in found if isinstance(match, CueMatch)]
            confine(lower, matches)
            cue_spans = [match.cue_span for match in matches]
            for match in found:
                if isinstance(match, CueMatch):
                    cause = _without(cue_spans, sentence, match.cause_span)
                    effect = _without(cue_spans, sentence, match.effect_span)
                    if spans is not None:
                        spans += cause, effect
                    yield self._statement(sentence, match, cause, effect)
                else:
                    yield match

    def _sentences(self, text: str) -> Iterator[tuple[str, list[Span]]]:
        """The sentences with a cue's words, and where those stand.

        A sentence that was once decoded wrongly is mended and scanned again, since "didnâ€™t" would
        not be read as a denial. Mending all the text would take longer than the harvest.
        """
        for sentence, hits in self._scanner.sentences(text):
            if sentence.isascii() or (fixed := mended(sentence)) == sentence:
                yield sentence, hits
            else:
                yield from self._scanner.sentences(unwrap(fixed))

    def _matches(self, sentence: str, hits: list[Span]) -> Iterator[CueMatch | Dropped]:
        """The cues among the hits. One inside a longer cue is tried only if that does not fit."""
        taken = unfit = 0
        for start, end in hits:
            if start < taken or sentence[start:end] not in self._wordings:
                continue
            match = self._match(sentence, start, end)
            if match is not Dropped.NO_FIT:
                taken = end
            elif start < unfit:
                continue
            else:
                unfit = end
            yield match

    def _match(self, sentence: str, start: int, end: int) -> CueMatch | Dropped:
        if _is_part_of_word(sentence, start, end):
            return Dropped.TRAP
        words = sentence[start:end]
        verb = words.partition(" ")[0]
        agent = None
        if verb.endswith("ed") or verb in _IRREGULAR_PARTICIPLES:
            agent = None if words.endswith(" by") else _AGENT.match(sentence, end)
        span = start, agent.end() if agent else end
        context = Context(sentence, *span)
        if is_trap(context, self._lexicon):
            return Dropped.TRAP
        for wording, group in self._wordings[words]:
            if spans := fit(wording, sentence, span, context, length=self._span_length):
                # A passive puts the effect first: "induced by", "brought on mainly by".
                cause_first = (wording.cause_first and not agent) or _points_back(wording, context)
                cause, effect = spans if cause_first else spans[::-1]
                verbal = verb not in _CONNECTIVES and not wording.opening
                stance = stance_of(sentence, start, context, verbal=verbal)
                cue = words + " by" * bool(agent)
                return CueMatch(cue, group, span, cause, effect, stance, verbal)
        return Dropped.NO_FIT

    def _statement(
        self, sentence: str, match: CueMatch, cause: str, effect: str
    ) -> Statement | Dropped:
        causes, effects = self._lexicon.terms(cause), self._lexicon.terms(effect)
        if not causes or not effects or (len(causes) == 1 and causes == effects):
            return Dropped.NO_PAIR
        spans = match.cue_span, match.cause_span, match.effect_span
        return Statement(sentence, match.cue, match.group, *spans, causes, effects, match.stance)


def _without(cues: list[Span], sentence: str, span: Span) -> str:
    """The span's text. The words of another cue in it are no cause and no effect."""
    start, end = span
    text = ""
    for cue_start, cue_end in cues:
        if start < cue_end and cue_start < end:
            text += sentence[start:cue_start] + " "
            start = cue_end
    return text + sentence[start:end]


def _precedence(wording: Wording) -> tuple[bool, int]:
    """The more a wording asks of a sentence, the earlier it is tried."""
    return not (wording.opening or wording.closing), -len(wording.middle)


def _points_back(wording: Wording, context: Context) -> bool:
    """As in "it rained, because of which we left" and "and due to this, we left"."""
    if wording.opening or not wording.middle.endswith((" of", " to", "after")):
        return False
    pronoun, following = context.after
    if pronoun in ("this", "that") and context.before[0] in ("and", ",", ";"):
        return following == "," or following in PRONOUNS or following in DETERMINERS
    return pronoun == "which"


def _lower(sentence: str) -> str:
    """Lower case with straight apostrophes. Only "İ" would change length, and so the offsets."""
    return sentence.replace("İ", "I").lower().replace("’", "'")


def _is_part_of_word(sentence: str, start: int, end: int) -> bool:
    """As in "cause-and-effect" and "cancer-causing". But "drug-induced" reads as it stands."""
    if sentence[start - 1] == " " == sentence[end : end + 1]:
        return False
    before, after = sentence[max(0, start - 2) : start], sentence[end : end + 2]
    if before[-1:].isalpha() or after[:1].isalpha():
        return True
    if after[:1] in ("-", "'") and after[1:].isalpha():
        return True
    if before.endswith("'") and sentence.startswith("cause", start):
        return sentence[start:end] == "cause"
    return before[-1:] == "-" and before[0].isalnum() and not sentence.endswith("ed", start, end)
