"""A cue's two spans: where its wording puts them, and keeping each within its own clause.

"Rain causes floods, while frost does not cause them" says nothing of rain and frost. As in the
traps, the rules go by neighbouring words, and leave a span whole where those do not settle it.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, takewhile

from causalweb.core.text.context import Context, Stance
from causalweb.core.text.cues import Wording
from causalweb.core.text.wordlists import STOP_WORDS, word_set

Span = tuple[int, int]

_EDGE_MARKS = ".,:!?…\"'“”‘’()[]_*-—–"
_PAUSES = frozenset((",", ";", ":", "--", "—", "–", "-"))
_CLAUSE_OPENERS = word_set("""
    and but or for so that yet then now because although though however thus therefore since while
    whereas also which who where
""")
_LEAD_INS = word_set("only just partly largely mainly perhaps mostly simply even")
# A comma before one of these goes on with the first clause, or with a list in it.
_GOES_ON = (
    r"(?!(?:and|or|but|nor|which|who|such as|including|like|especially|as well as|however)\b"
    r"|(?:[\w'-]+(?: [\w'-]+)?, ){0,4}[\w'-]+(?: [\w'-]+)?,? (?:and|or) [\w'-]+(?: [\w'-]+){0,2},)"
)

# Without a comma, "but" and "while" may be within a phrase: "mild but lasting", "while driving".
_CONTRAST = re.compile(
    r" (?:whereas|although|(?<!as )though|(?<=, )(?:while|whilst|yet|but(?! also| not ))"
    r"|(?:but|while)(?= (?:[\w'-]+ ){0,3}\w+(?: not|n't)\b)) "
)
_EXCLUSION = re.compile(
    r"(?:(?: but| and|,) not(?! only| just| merely| least)| rather than| instead of) "
)
# A quick first test, which spares most sentences the two slower patterns above.
_MAY_PART = re.compile(" (?:whereas|although|though|whil|yet|but|and not|rather|instead)|, not ")
_SHORT_PHRASE = re.compile(r"[\w'-]+(?: [\w'-]+){0,3}(?:,(?: \w+){0,2})?")
_CONJUNCTION = re.compile(r",? (?:and|but|while|whilst|whereas|yet|nor)(?= )")
_WORD = re.compile(r"[\w']+")
_REACH = 60
_POINTERS = word_set("this that these which")
_RELATIVES = word_set("that which who")
_BE = word_set("is are was were be been isn't aren't wasn't weren't")


def fit(
    wording: Wording, sentence: str, cue: Span, context: Context, *, length: int
) -> tuple[Span, Span] | None:
    """The first and the second span, if the sentence has the wording's shape around the cue."""
    start, end = cue
    if wording.opening:
        clause_end = f"{sentence};".index(";", end)
        middle = _middle(wording.middle).search(sentence, end, clause_end)
        if not middle or not _opens_clause(context):
            return None
        first = _first_words(sentence, end, middle.start(), length)
        return first, _first_words(sentence, middle.end(), len(sentence), length)
    if wording.closing:
        pattern = re.compile("[,;] ") if wording.middle == "," else _middle(wording.middle)
        middles = list(pattern.finditer(sentence, 0, start))
        if not middles or not _closes_clause(context):
            return None
        first = _last_words(sentence, 0, middles[-1].start(), length)
        return first, _last_words(sentence, middles[-1].end(), start, length)
    if wording.middle.startswith(",") and context.before[context.before[0] == "and"] not in _PAUSES:
        return None
    first = _last_words(sentence, 0, start, length)
    return first, _first_words(sentence, end, len(sentence), length)


def stripped(sentence: str, start: int, end: int) -> Span:
    """The span without the spaces and marks at its edges."""
    text = sentence[start:end].lstrip(" " + _EDGE_MARKS)
    start = end - len(text)
    return start, start + len(text.rstrip(" " + _EDGE_MARKS))


def _opens_clause(context: Context) -> bool:
    before = context.before[context.before[0] in _LEAD_INS]
    return not before[:1].isalnum() or before in _CLAUSE_OPENERS


def _closes_clause(context: Context) -> bool:
    before = context.before[0]
    return before.isalnum() and before not in _CLAUSE_OPENERS and not context.after[0].isalnum()


@cache
def _middle(words: str) -> re.Pattern[str]:
    """What parts the two spans of a cue that opens its clause. Before a word, a comma may lack."""
    if words == ",":
        return re.compile(",[\"'”’]? " + _GOES_ON)
    return re.compile(rf" {re.escape(words.strip(', ').replace(' ,', ','))}\b")


@cache
def _words(length: int) -> re.Pattern[str]:
    """Up to `length` words, as far as a semicolon. A mark that stands alone is not a word."""
    return re.compile(rf"\W*+((?:[^\w;]*+\w[^ ;]*+){{0,{length}}})")


def _first_words(sentence: str, start: int, end: int, length: int) -> Span:
    # An underscore is a mark, though `\w` takes it for a letter.
    words = _words(length).match(sentence.replace("_", "-"), start, end)
    assert words
    first = words.start(1)
    return first, first + len(words[1].rstrip(_EDGE_MARKS))


def _last_words(sentence: str, start: int, end: int, length: int) -> Span:
    backwards = sentence[start:end][::-1]
    near, far = _first_words(backwards, 0, len(backwards), length)
    return end - far, end - near


@dataclass(slots=True)
class CueMatch:
    """A cue that fits its sentence. A `verbal` one is a verb, and not a link between clauses."""

    cue: str
    group: str
    cue_span: Span
    cause_span: Span
    effect_span: Span
    stance: Stance
    verbal: bool


def confine(sentence: str, matches: list[CueMatch]) -> None:
    """Shorten the spans of a sentence's matches, given in order. `sentence` is in lower case."""
    if _MAY_PART.search(sentence):
        for match in matches:
            match.cause_span = _own_words(sentence, match.cause_span, match)
            match.effect_span = _own_words(sentence, match.effect_span, match)
    for first, second in pairwise(matches):
        _part(sentence, first, second)


def _own_words(sentence: str, span: Span, match: CueMatch) -> Span:
    """The span without a clause that it is set against, and without what it rules out."""
    (start, end), cue = span, match.cue_span
    if start >= cue[1]:
        for pattern in _CONTRAST, _EXCLUSION:
            # What tells a new clause may lie past the span's end.
            found = pattern.search(sentence, start, end + _REACH)
            if found and found.start() < end and _has_content(sentence[start : found.start()]):
                end = found.start()
        return stripped(sentence, start, end)
    for found in _CONTRAST.finditer(sentence, max(0, start - 1), cue[0]):
        # The subject is further off in "the drug, though safe, causes" and "but it causes".
        rest = sentence[found.end() : cue[0]]
        if "," not in rest and _has_content(rest):
            start = found.end()
    found = _EXCLUSION.search(sentence, start, end)
    is_short = found and _SHORT_PHRASE.fullmatch(sentence, found.end(), end)
    if found and is_short and _is_main_verb(sentence, match):
        end = found.start()
    return stripped(sentence, start, end)


def _part(sentence: str, first: CueMatch, second: CueMatch) -> None:
    """Keep the spans of two neighbouring cues out of each other's clauses."""
    if joint := _joint(sentence, first, second):
        _end_at(sentence, first, joint.start())
        lead = sentence[joint.end() : second.cue_span[0]]
        if _has_content(lead):
            _start_at(sentence, second, joint.end())
        elif _is_between(first) and _is_between(second) and _POINTERS.isdisjoint(lead.split()):
            # "Frost causes cracks and leads to leaks": the two cues have one subject.
            subject = min(first.cause_span, first.effect_span)
            if second.cause_span < second.effect_span:
                second.cause_span = subject
            else:
                second.effect_span = subject
    # A verb's span stops at a denied cue. That of "because" is a clause, and may well hold one.
    if first.verbal and second.stance is Stance.DENIED:
        _end_at(sentence, first, second.cue_span[0])
    if second.verbal and first.stance is Stance.DENIED and not joint:
        _start_at(sentence, second, first.cue_span[1])


def _joint(sentence: str, first: CueMatch, second: CueMatch) -> re.Match[str] | None:
    """The conjunction between two cues that starts the second one's clause, if there is one."""
    start, end = first.cue_span[1], second.cue_span[0]
    found = list(_CONJUNCTION.finditer(sentence, start, end))
    if not found or not _has_content(sentence[start : found[-1].start()]):
        return None
    # In "floods, and heat and drought cause", it is the comma that tells.
    joint = max(reversed(found), key=lambda each: (each[0][0] == ",", each[0] != " and"))
    rest = sentence[joint.end() : end]
    if "," in rest or _RELATIVES.intersection(rest.split()[1:]):
        return None
    if _is_main_verb(sentence, first) and _is_main_verb(sentence, second):
        return joint
    if not _has_content(rest):  # "not because of rain, but because of wind"
        return joint if first.group == second.group and first.verbal == second.verbal else None
    after_list = "," in sentence[start : joint.start()]
    return joint if joint[0][0] == "," and not after_list else None


def _is_between(match: CueMatch) -> bool:
    """Whether the cue stands between its spans."""
    first, second = sorted((match.cause_span, match.effect_span))
    return first < match.cue_span < second


def _is_main_verb(sentence: str, match: CueMatch) -> bool:
    """Whether the cue is its clause's main verb, unlike in "germs that cause" or "rain causing"."""
    if not match.verbal or match.cue.partition(" ")[0].endswith("ing"):
        return False
    start = match.cue_span[0]
    before = reversed(_WORD.findall(sentence, max(0, start - _REACH), start))
    helpers = set(takewhile(_is_function_word, before))
    if helpers & _RELATIVES:
        return False
    return bool(helpers & _BE) or not match.cue.endswith((" by", "due to"))


def _end_at(sentence: str, match: CueMatch, place: int) -> None:
    match.cause_span, match.effect_span = (
        stripped(sentence, start, place) if start < place < end else (start, end)
        for start, end in (match.cause_span, match.effect_span)
    )


def _start_at(sentence: str, match: CueMatch, place: int) -> None:
    match.cause_span, match.effect_span = (
        stripped(sentence, place, end) if start < place < end else (start, end)
        for start, end in (match.cause_span, match.effect_span)
    )


def _has_content(text: str) -> bool:
    return not all(map(_is_function_word, _WORD.findall(text)))


def _is_function_word(word: str) -> bool:
    return word in STOP_WORDS or word.endswith("n't")
