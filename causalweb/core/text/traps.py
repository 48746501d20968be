"""Places where a cue's words are not a cue. The rules hold for any cue set that has the words."""

from collections.abc import Callable

from causalweb.core.text.context import Context
from causalweb.core.text.lexicon import Lexicon
from causalweb.core.text.wordlists import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    word_set,
)

_BE = word_set("am is are was were be been being isn't aren't wasn't weren't")
_NOUN_MODIFIERS = word_set("""
    common main major root leading underlying known unknown natural possible potential exact
    primary secondary principal chief real true sole specific direct immediate proximate ultimate
    final first single good great lost same other many several multiple various frequent probable
    whole special sufficient efficient physical material social general particular little such
    noble worthy contributing certain medical original following best better similar
""")
_FINDINGS = word_set("test lab laboratory study survey search research election end net")
_WAYS = word_set("""
    road roads path paths pathway trail trails track street streets lane avenue highway route
    door doors doorway gate gates stair stairs staircase stairway steps ladder passage passages
    corridor hallway tunnel bridge entrance footpath
""")
_ASKING = word_set("""
    ask asks asked asking wonder wonders wondered wondering know knows knew knowing see seeing
    check checks checked checking determine determines determining decide decides deciding doubt
    doubted sure unsure unclear uncertain unknown curious inquire inquired enquired tell test
    matter mind care
""")
_SCHEDULED = word_set("""
    start begin open close end finish arrive leave depart return appear launch take go come meet
    play run land report visit give make hold speak stand face fly sail
""")


def is_trap(context: Context, lexicon: Lexicon) -> bool:
    rule = _RULES.get(context.words)
    return rule is not None and rule(context, lexicon)


def _is_noun(context: Context, lexicon: Lexicon) -> bool:
    """As in "of natural causes", "the exact cause is unknown" and "the results from the lab"."""
    before = context.before[0]
    plural = context.words.partition(" ")[0].endswith("s")
    return (
        before in DETERMINERS
        or before in _NOUN_MODIFIERS
        # "These cause" and "this causes" are subject and verb.
        or before in (("these", "those", "some", "all", "two", "three") if plural else ("this",))
        or (before in PREPOSITIONS and (plural or before != "to"))
        or before in _BE
        or (before.endswith("'s") and not plural)
        or lexicon.parts_of_speech(before) == {"adjective"}
    )


def _lacks_object(context: Context, _: Lexicon) -> bool:
    """As in "the harm it causes is slight" and "the damage caused to the roof"."""
    after = context.after[0]
    return (
        after in AUXILIARIES
        or after in ("of", "for", "to", "in", "and", "or", "which", "include", "includes")
        or after in (".", ",", ";", ")", "?")
    )


def _is_agentless(context: Context, _: Lexicon) -> bool:
    """As in "he was led to the door": a passive whose subject is no cause."""
    before = context.before
    return before[0] in _BE or (before[1] in _BE and before[0].endswith(("ly", "not", "often")))


def _is_finding(context: Context, _: Lexicon) -> bool:
    return context.before[0] in _FINDINGS


def _is_a_way(context: Context, _: Lexicon) -> bool:
    """As in "the stairs that lead to the cellar"."""
    before = context.before
    return before[1 if before[0] in ("that", "which") else 0] in _WAYS or before[0] == "way"


def _is_carried(context: Context, _: Lexicon) -> bool:
    """As in "brought on board"."""
    places = ("board", "deck", "shore", "stage", "to", "behalf", "table", "market", "line")
    return context.after[context.after[0] in DETERMINERS] in places


def _is_no_condition(context: Context, _: Lexicon) -> bool:
    """As in "as if", "even if", "asked her if" and "if necessary"."""
    before, after = context.before, context.after
    return (
        before[0] in ("as", "even", "what")
        or before[0] in _ASKING
        or before[1].startswith(("ask", "inquir", "enquir"))
        or before[1::-1] in (["find", "out"], ["tell", "me"], ["figure", "out"])
        or after[0] in ("only", "so", "not", "necessary", "possible", "needed", "desired")
        or (after[0] in ("any", "anything", "ever") and not after[1].isalpha())
        or after[:2] in (["you", "please"], ["at", "all"])
    )


def _is_scheduled(context: Context, lexicon: Lexicon) -> bool:
    """As in "due to start", but not "due to start-up costs" or "due to land use"."""
    verb, following = context.after[:2]
    if lexicon.parts_of_speech(verb) == {"verb"} or verb in ("be", "have"):
        return True
    compound = following == "-" or lexicon.parts_of_speech(following) >= {"noun"}
    timed = following in PREPOSITIONS | DETERMINERS or following in _TIMES
    return verb in _SCHEDULED and (timed or not compound or verb in ("start", "begin", "take"))


_TIMES = word_set("today tomorrow tonight soon next last this early late later")


def _is_aside(context: Context, _: Lexicon) -> bool:
    """As in "the plan, therefore, failed", where the cause is in an earlier sentence."""
    before, after = context.before, context.after
    if before[0] != "," or after[0] != ",":
        return after[0] == "far"
    return before[1] in AUXILIARIES or not (after[1] in PRONOUNS or after[1] in DETERMINERS)


def _is_degree(context: Context, lexicon: Lexicon) -> bool:
    """As in "so much", "so far" and "and so on"."""
    after = context.after[0]
    kinds = lexicon.parts_of_speech(after)
    return after in ("on", "forth", "much", "many", "far", "long", "as", "to") or (
        "adjective" in kinds and "noun" not in kinds and after not in DETERMINERS
    )


def _is_phrasal(context: Context, _: Lexicon) -> bool:
    """As in "named after" and "after all"."""
    verbs = ("named", "look", "looks", "looked", "looking", "sought", "modelled", "modeled")
    return context.before[0] in verbs or context.after[:2] == ["all", ","]


def _is_date(context: Context, _: Lexicon) -> bool:
    after = context.after[context.after[0] == "the"]
    return after[:1].isdigit() or after == "then" or context.before[0] in ("ever", "long")


_Rule = Callable[[Context, Lexicon], bool]


def _any(*rules: _Rule) -> _Rule:
    return lambda context, lexicon: any(rule(context, lexicon) for rule in rules)


_RULES: dict[str, _Rule] = {
    words: rule
    for listed, rule in {
        "cause, causes, trigger, triggers": _any(_is_noun, _lacks_object),
        "caused, induced, triggered, provoked": _any(_is_agentless, _lacks_object),
        "causing, induce, induces, inducing": _lacks_object,
        "lead to, leads to": _any(_is_noun, _is_a_way),
        "led to": _any(_is_agentless, _is_a_way),
        "leading to": _is_a_way,
        "bring on, brings on, bringing on": _is_carried,
        "brought on": _any(_is_agentless, _is_carried),
        "result from, results from, result in, results in": _any(_is_noun, _is_finding),
        "stem from, stems from": _is_noun,
        "if": _is_no_condition,
        "due to": _is_scheduled,
        "thus, therefore, hence, consequently": _is_aside,
        "so, and so": _is_degree,
        "after": _is_phrasal,
        "since": _is_date,
    }.items()
    for words in listed.split(", ")
}
