"""Whether a sentence asserts a claim, denies it, asks about it or reports it, and how firmly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from causalweb.core.claims.claim import ClaimStance
from causalweb.core.claims.patterns import Frame
from causalweb.core.claims.spots import Spot
from causalweb.core.parsing.grammar import SUBJECTS, children, governors
from causalweb.core.text.sentences import is_question
from causalweb.core.text.wordlists import word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

_HEDGES = word_set("""
    can ca may might could would should sometimes often occasionally possibly probably perhaps
    potentially likely usually frequently commonly typically generally rarely seldom partly
    partially presumably apparently
""")
_HEDGING_WORDS = word_set("""
    think believe suspect suppose presume hypothesize hypothesise postulate propose speculate
    suggest seem appear tend likely possible potential probable expect help able capable
""")
_ALWAYS = word_set("always inevitably invariably necessarily")
# "Not only causes" and "not the only cause" both leave the claim standing.
_ADDITIVE = word_set("only merely simply solely just sole entirely")
_DENYING = word_set("fail unlikely unable ineffective incapable")
_REFUTING = word_set("deny refute disprove debunk untrue false")
_ASKING = word_set("ask wonder investigate examine determine test unclear unknown")
_OPINIONS = word_set("""
    myth misconception belief claim allegation rumor rumour superstition legend accusation notion
    idea theory fear concern speculation assertion view argument propaganda assumption hypothesis
    proposal mythology folklore tradition
""")
_REPORTING = word_set("""
    believe think claim allege argue assert insist contend maintain accuse blame fear feel hold
    suppose assume suspect speculate theorize theorise hope worry charge complain imagine say preach
    teach declare consider attribute
""")
_DISTANCING = word_set("allegedly supposedly purportedly reputedly wrongly falsely mistakenly")
_EXPERTS = word_set("scientist researcher expert doctor study research evidence we i")
_EVIDENCE = word_set("evidence proof indication sign study research data")


@dataclass(frozen=True, slots=True)
class Attitude:
    """`always` is true of "always causes" and of "does not always cause"."""

    stance: ClaimStance
    hedged: bool
    always: bool


def attitude_to(spot: Spot, predicate: "Token") -> Attitude:
    """`predicate` is the word that the sentence affirms or negates to assert or deny the claim."""
    cue, chain = spot.tokens[0], list(_clause_of(predicate))
    marks = {word for token in chain for word in _marks(token)}
    if cue.i and cue.nbor(-1).lower_ == "not":
        marks.add("not")  # "a necessary but not sufficient condition"
    lemmas = {token.lemma_ for token in chain[1:]}
    frames = list(_frames(chain[-1]))
    hedged = bool(marks & _HEDGES or marks & _HEDGING_WORDS or lemmas & _HEDGING_WORDS)
    hedged |= any(frame.lemma_ in _HEDGING_WORDS for frame in frames)
    if is_question(cue.doc.text) or marks & {"whether", "if", "unless"} or _ask(frames):
        stance = ClaimStance.ASKED
    elif marks & _DISTANCING or any(map(_reports, [*chain, *frames, *_settings(chain[-1])])):
        stance = ClaimStance.REPORTED
    elif spot.pattern.frame is Frame.NEGATED:
        return Attitude(ClaimStance.ASSERTED, hedged=False, always=False)
    elif _is_negated(marks) or lemmas & _DENYING or any(map(_refutes, frames)):
        stance = ClaimStance.DENIED
    else:
        stance = ClaimStance.ASSERTED
    is_said_of_cue = predicate == cue or predicate.lemma_ == "be"
    return Attitude(stance, hedged, is_said_of_cue and bool(marks & _ALWAYS))


def _clause_of(cue: "Token") -> Iterator["Token"]:
    """The cue's governors, but for a verb that it is merely listed with: "does not kill, but
    causes" denies nothing, where "does not kill or cause" does."""
    for token in governors(cue):
        yield token
        if token.dep_ == "conj":
            has_own_tense = token.tag_ in ("VBZ", "VBP", "VBD") or children(token, "aux")
            if has_own_tense or "but" in (c.lower_ for c in children(token.head, "cc")):
                return


def _marks(token: "Token") -> Iterator[str]:
    """The small words that qualify this one."""
    for child in token.children:
        if child.dep_ in ("aux", "mark", "neg", "advmod", "amod", "det", "preconj"):
            yield "not" if child.dep_ == "neg" else child.lower_
            yield from (word.lower_ for word in child.children if word.dep_ in ("neg", "advmod"))
        elif child.lower_ == "nor" and child.i < token.i:
            yield "not"


def _is_negated(marks: set[str]) -> bool:
    return not marks.isdisjoint(("not", "no", "neither", "never")) and marks.isdisjoint(_ADDITIVE)


def _frames(top: "Token") -> Iterator["Token"]:
    """The words of which the clause is the content: "said" and "myth" in "he said that the myth
    that..."."""
    while True:
        if top.dep_ == "conj" and top.pos_ in ("VERB", "AUX"):
            top = top.head
        elif top.dep_ == "ccomp" or (top.dep_ in ("acl", "relcl") and children(top, "mark")):
            yield (top := top.head)
            if top.lemma_ == "be":
                yield from children(top, "attr", "acomp", "nsubj")
        else:
            return


def _settings(verb: "Token") -> Iterator["Token"]:
    """The nouns of "according to legend" and "in mythology"."""
    for word in verb.lefts:
        if word.lower_ in ("according", "in"):
            yield from (token for token in word.subtree if token.dep_ == "pobj")


def _ask(frames: list["Token"]) -> bool:
    return any(frame.lemma_ in _ASKING and frame.tag_ != "VBD" for frame in frames)


def _reports(frame: "Token") -> bool:
    """What "is thought" is hedged, and what "was thought" or "he thinks" is only reported."""
    if frame.lemma_ in _OPINIONS and frame.pos_ == "NOUN":
        return True
    if frame.lemma_ not in _REPORTING:
        return False
    helpers = {child.lower_ for child in children(frame, "aux", "auxpass", "advmod")}
    if frame.tag_ == "VBD" or helpers & {
        "was",
        "were",
        "had",
        "once",
        "traditionally",
        *_DISTANCING,
    }:
        return True
    if frame.tag_ == "VBN" and not children(frame, "nsubj"):
        return frame.lemma_ in ("claim", "allege", "accuse", "blame", "say")
    return _EXPERTS.isdisjoint(subject.lemma_.lower() for subject in children(frame, *SUBJECTS))


def _refutes(frame: "Token") -> bool:
    if frame.lemma_ in _REFUTING or frame.lemma_ in _DENYING:
        return True
    holders = [frame, *(t for t in children(frame, "nsubj") if t.lemma_ in _EVIDENCE)]
    marks = {word for holder in holders for word in _marks(holder)}
    return _is_negated(marks) or (
        frame.lemma_ in _EVIDENCE and not marks.isdisjoint(("little", "insufficient"))
    )
