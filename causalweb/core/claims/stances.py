"""Whether a sentence asserts a claim, denies it, asks about it or reports it, and how firmly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.claim import ClaimStance
from causalweb.core.claims.patterns import Frame, Spot
from causalweb.core.parsing.grammar import SUBJECTS, VERBS, children, governors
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
_MARKING = word_set("aux mark neg advmod amod det preconj")
_NEGATIONS = word_set("not no neither nor never")
# "Not only causes" and "not the only cause" both leave the claim standing.
_ADDITIVE = re.compile(r"not (?:the )?(?:only|merely|simply|solely|just|sole|entirely)\b")
_DENYING = word_set("fail unlikely unable ineffective incapable")
_REFUTING = _DENYING | word_set("deny doubt dispute refute disprove debunk untrue false")
_ASKING = word_set("ask wonder investigate examine determine test unclear unknown")
_OPINIONS = word_set("""
    myth misconception belief claim allegation rumor rumour superstition legend accusation notion
    idea theory fear concern speculation assertion view argument propaganda assumption hypothesis
    lie proposal mythology folklore tradition
""")
_REPORTING = word_set("""
    believe think claim allege argue assert insist contend maintain accuse blame fear feel hold
    suppose assume suspect speculate theorize theorise hope worry charge complain imagine say preach
    teach declare consider attribute write state promise
""")
_DISTANCING = word_set("allegedly supposedly purportedly reputedly wrongly falsely mistakenly")
_PAST = _DISTANCING | word_set("was were had once traditionally")
_AFTERWORD = re.compile(r", (?:\w+ ){1,3}(?:claim|allege|insist|believe|argue)(?:s|d|ed)?\W*$")
_EXPERTS = word_set("scientist researcher expert doctor study research evidence we i")
_LAYMEN = words.PERSONS - _EXPERTS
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
    is_open = "that" not in marks and any(frame.lemma_ in _ASKING for frame in frames)
    is_refuted = any(map(_refutes, frames))
    if is_question(cue.doc.text) or marks & {"whether", "if", "unless"} or is_open:
        stance = ClaimStance.ASKED
    elif marks & _DISTANCING or _is_reported(chain, frames):
        stance = ClaimStance.REPORTED
    elif spot.pattern.frame is Frame.NEGATED:  # Its "cannot" is a part of the cue.
        stance, hedged = ClaimStance.DENIED if is_refuted else ClaimStance.ASSERTED, False
    elif marks & _NEGATIONS or lemmas & _DENYING or is_refuted:
        stance = ClaimStance.DENIED
    else:
        stance = ClaimStance.ASSERTED
    is_said_of_cue = predicate == cue or predicate.lemma_ == "be"
    return Attitude(stance, hedged, is_said_of_cue and bool(marks & _ALWAYS))


def _clause_of(cue: "Token") -> Iterator["Token"]:
    """The cue's governors, without a verb that it is merely listed with.

    "Does not kill, but causes" denies nothing, where "does not kill or cause" does.
    """
    for token in governors(cue):
        yield token
        if token.dep_ == "conj":
            has_own_tense = token.tag_ in ("VBZ", "VBP", "VBD") or children(token, "aux")
            if has_own_tense or "but" in (c.lower_ for c in children(token.head, "cc")):
                return


def _marks(token: "Token") -> Iterator[str]:
    """The small words that qualify this one."""
    for child in token.children:
        if child.lower_ == "enough":
            continue  # "Not enough sleep" is a phrase, wherever the parser has hung it.
        if child.dep_ in _MARKING or (child.lower_ == "nor" and child.i < token.i):
            for word in (child, *children(child, "neg", "advmod")):
                if not _ADDITIVE.match(word.doc[word.i : word.i + 3].text.lower()):
                    yield "not" if word.dep_ == "neg" else word.lower_


def _frames(top: "Token") -> Iterator["Token"]:
    """The words whose content the clause is: "show" and "failed" in "we failed to show that"."""
    is_framed = False
    while top.dep_ != "ROOT":
        is_content = top.dep_ in ("acl", "relcl") and (
            children(top, "mark")
            or (top.head.lemma_ in _OPINIONS and top.head.nbor().text == "that")
        )
        if top.dep_ in ("ccomp", "csubj") or is_content or (is_framed and top.dep_ == "xcomp"):
            is_framed = True
            yield top.head
            if top.head.lemma_ == "be":
                yield from children(top.head, "attr", "acomp", "nsubj")
        elif top.dep_ != "conj" or top.pos_ not in VERBS:
            return
        top = top.head


def _is_reported(chain: list["Token"], frames: list["Token"]) -> bool:
    sources = (
        token
        for word in chain[-1].children
        if word.lower_ == "according" or (word.lower_ == "in" and word.i < chain[-1].i)
        for token in word.subtree
        if token.dep_ == "pobj" and (word.lower_ == "according" or token.lemma_ in _OPINIONS)
    )
    if any(token.lemma_ in _OPINIONS or token.lemma_ in _LAYMEN for token in sources):
        return True
    return any(map(_reports, [*chain, *frames])) or bool(_AFTERWORD.search(chain[0].doc.text))


def _reports(frame: "Token") -> bool:
    """Whether the frame only reports: "was thought" and "he thinks" do, and "is thought" hedges."""
    if frame.lemma_ in _OPINIONS and frame.pos_ == "NOUN":
        return True
    if frame.lemma_ not in _REPORTING or frame.pos_ != "VERB":
        return False
    helpers = {child.lower_ for child in children(frame, "aux", "auxpass", "advmod")}
    if frame.tag_ == "VBD" or helpers & _PAST:
        return True
    if frame.tag_ == "VBN" and not children(frame, "nsubj"):
        return frame.lemma_ in ("claim", "allege", "accuse", "blame", "say")
    return _EXPERTS.isdisjoint(subject.lemma_.lower() for subject in children(frame, *SUBJECTS))


def _refutes(frame: "Token") -> bool:
    """Whether the frame denies its clause, as "we doubt that" does and "no doubt that" does not."""
    subjects = children(frame, "nsubj")
    marks = {word for holder in (frame, *subjects) for word in _marks(holder)}
    is_scant = frame.lemma_ in _EVIDENCE and marks & {"little", "insufficient"}
    is_negated = marks & _NEGATIONS or is_scant or any(t.lower_ == "nobody" for t in subjects)
    return bool(is_negated) != (frame.lemma_ in _REFUTING)
