"""Who does what to whom in a parse, whatever construction the sentence uses."""

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from causalweb.core.text.wordlists import PREPOSITIONS, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Token

SUBJECTS = word_set("nsubj nsubjpass csubj csubjpass")
NOUNS = word_set("NOUN PROPN")
VERBS = word_set("VERB AUX")

# Words whose subject is also that of their infinitive: "smoking is known to cause".
_RAISING = word_set("""
    use design give take prescribe recommend administer
    know think believe show find prove demonstrate report say consider suspect suppose presume
    hypothesize hypothesise postulate expect predict estimate observe allege claim suggest seem
    appear tend help continue begin start serve act combine fail likely
    unlikely able unable go threaten
""")
_COPULAS = word_set("be become remain seem appear prove constitute represent")
_NAMING = word_set(
    "identify recognize recognise regard implicate establish cite see view act serve"
)
_PARTS = word_set("one some most many two three several example another")
_LISTING = word_set("be include")
_BEFORE_EXAMPLES = word_set("especially particularly notably mainly usually mostly typically e.g.")


def children(token: "Token", *deps: str) -> list["Token"]:
    return [child for child in token.children if child.dep_ in deps]


def singular(noun: "Token") -> str:
    """The noun's singular by WordNet. spaCy's lemma would turn "diabetes" into "diabete"."""
    return wordnet().singular(noun.lower_)


def governors(predicate: "Token") -> Iterator["Token"]:
    """The predicate, and each word above it that has the same subject.

    In "it is not thought to be a cause" those of "cause" are "cause", "be" and "thought".
    """
    token: Token | None = predicate
    while token is not None:
        yield token
        token = None if children(token, *SUBJECTS) else _governor(token)


def _governor(token: "Token") -> "Token | None":
    head = token.head
    match token.dep_:
        case "conj" | "acomp" | "oprd":
            is_finite = token.tag_ in ("VBZ", "VBD") or bool(children(token, "aux"))
            # In "they cause the kidneys to swell and can harm them", "harm" goes with "cause".
            is_under_infinitive = head.dep_ in ("ccomp", "xcomp") and head.tag_ == "VB"
            return head.head if is_finite and is_under_infinitive else head
        case "attr" | "prep" | "dobj" if head.lemma_ in _COPULAS:
            return head
        case "xcomp" | "ccomp" | "advcl" if head.lemma_ in _RAISING and not is_participle(token):
            return head if token.tag_ == "VB" else None
        case "pobj" if head.lower_ == "of" and head.head.lower_ in _PARTS:
            return head.head
        case "pobj" if head.lower_ == "among":
            return head
        case "pobj" if head.lower_ == "as" and head.head.lemma_ in _NAMING:
            return head.head
        case "pcomp" if head.head.pos_ == "ADJ" or head.lower_ == "by":
            return head.head if head.head.pos_ in ("ADJ", "VERB") else None
    return None


def is_participle(verb: "Token") -> bool:
    return verb.tag_ == "VBG" and not children(verb, "aux")


def subject_of(predicate: "Token") -> "Token | None":
    """What the predicate is said of. That of "..., causing" may be the verb of another clause."""
    *_, top = governors(predicate)
    is_purpose = predicate.tag_ == "VB" and predicate.dep_ != "conj" and top != predicate
    if is_purpose and top.lemma_ in _RAISING and (objects := children(top, "dobj")):
        return objects[0]  # "doctors use warfarin to prevent"
    subjects = [token for token in children(top, *SUBJECTS) if token.i < top.i]
    if top.dep_ == "ROOT" and top.pos_ == "VERB":
        subjects = subjects or children(top, "compound")  # which no verb has
    if subjects:
        subject = subjects[0] if preposition_of(subjects[0], PREPOSITIONS) else subjects[-1]
        if subject.tag_ == "VBD":  # as in "pressure applied to it can", which is misparsed
            return next(iter(children(subject, "nsubj")), None)
        if subject.tag_ not in ("WDT", "WP"):  # a relative pronoun stands for its antecedent
            return subject
        return top.head if top.dep_ == "relcl" and top.head.pos_ != "VERB" else None
    if top.dep_ in ("acl", "amod", "appos") and not children(top, "aux"):
        return top.head
    if top.dep_ in ("advcl", "xcomp") and is_participle(top) and top.i > top.head.i:
        return top.head if _follows_comma(top) else None
    return None


def _follows_comma(verb: "Token") -> bool:
    before = (token for token in reversed(verb.doc[: verb.i]) if token.pos_ != "ADV")
    return next(before, verb).lower_ in (",", "and")


def equals_of(noun: "Token") -> Iterator["Token"]:
    """What is said to be this: "X" in "X is a cause", "causes include X" and "a cause, X"."""
    if (subject := subject_of(noun)) is not None:
        yield subject
    if noun.head.lower_ == "of" and noun.head.head.lower_ in _PARTS:
        noun = noun.head.head
    if noun.dep_ == "nsubj" and noun.head.lemma_ in _LISTING:
        yield from (t for t in children(noun.head, "attr", "dobj", "xcomp") if t.i > noun.i)
    yield from examples_of(noun)


def is_passive(verb: "Token") -> bool:
    if children(verb, "auxpass", "agent"):
        return True
    if verb.tag_ != "VBN" or children(verb, "dobj", "aux"):
        return False
    return verb.dep_ != "conj" or is_passive(verb.head)


def agents_of(verb: "Token") -> Iterator["Token"]:
    for child in verb.rights:
        if child.lower_ == "by":
            yield from objects_after(child)
            return


def objects_after(preposition: "Token") -> Iterator["Token"]:
    """Its object, and those of its repeats: "by heat or by cold"."""
    for token in (preposition, *preposition.conjuncts):
        if token.i >= preposition.i and token.lower_ == preposition.lower_:
            yield from children(token, "pobj", "pcomp")[:1] or _stray_object(token)


def _stray_object(preposition: "Token") -> list["Token"]:
    """A noun that directly follows it, though the parser has hung it elsewhere."""
    after = preposition.doc[preposition.i + 1 : preposition.i + 2]
    return [token for token in after if token.pos_ in NOUNS and token.dep_ != "compound"]


def coordinated(token: "Token") -> Iterator["Token"]:
    """The token and those listed after it. The parser takes many a list for appositions."""
    yield token
    for child in token.rights:
        is_listed = child.dep_ == "appos" and children(child, "conj") and not _in_brackets(child)
        if (child.dep_ == "conj" or is_listed) and _is_thing(child):
            yield from coordinated(child)


def _is_thing(token: "Token") -> bool:
    if token.pos_ in VERBS:
        return is_participle(token) and not children(token, *SUBJECTS)
    return token.pos_ != "ADP"


def _in_brackets(token: "Token") -> bool:
    return "(" in (token.left_edge.text, token.doc[token.left_edge.i - 1].text)


def examples_of(noun: "Token") -> Iterator["Token"]:
    """What follows "such as", "including", "especially" or "called"."""
    if noun.dep_ == "nsubj" and noun.tag_ == "NNS" and noun.head.lemma_ == "include":
        yield from children(noun.head, "dobj")
    for child in noun.rights:
        is_such_as = child.lower_ == "as" and child.nbor(-1).lower_ == "such"
        if is_such_as or child.lower_ in ("including", "like"):
            yield from objects_after(child)
        elif child.dep_ == "appos" and child.left_edge.lower_ in _BEFORE_EXAMPLES:
            yield child
        elif child.dep_ == "acl" and child.lower_ in ("called", "termed"):
            yield from children(child, "oprd", "dobj")
        elif child.dep_ == "acl" and child.lower_ == "known":
            for word in child.rights:
                if word.lower_ == "as":
                    yield from objects_after(word)


def preposition_of(token: "Token", choices: Container[str]) -> "Token | None":
    """The one that directly follows the token and belongs to it. An "of" always does."""
    following = token.doc[token.i + 1 : token.i + 2]
    if following.text.lower() in choices and (following[0].head == token or following.text == "of"):
        return following[0]
    return None
