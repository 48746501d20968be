"""Places where a cue's words are not a cue. The rules hold for any cue set that has the words."""

from collections.abc import Callable
from itertools import dropwhile

from causalweb.core.text.context import Context
from causalweb.core.text.lexicon import Lexicon
from causalweb.core.text.wordlists import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    STOP_WORDS,
    word_set,
)

_BE = word_set("am is are was were be been being isn't aren't wasn't weren't")
_NOUN_MODIFIERS = word_set("""
    common main major root leading underlying known unknown natural possible potential exact
    primary secondary principal chief real true sole specific direct immediate proximate ultimate
    final single good great lost same other various frequent probable whole special sufficient
    efficient physical social particular such noble worthy contributing certain medical original
    following best better similar multiple local
""")
# The rest may end a subject: "staying up causes", "what you breathe in causes".
_NOUN_PREPOSITIONS = word_set("of for from with without by between among into upon as")
_PLURAL_MARKERS = (DETERMINERS - {"a"}) | word_set("these those some all many several two three to")
_FINDINGS = word_set("test lab laboratory study survey search research election end net")
_WAYS = word_set("""
    road roads path paths trail trails track street streets lane avenue highway route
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
_PHRASAL = word_set("named look looks looked looking sought modelled modeled give gave giving")
_TIMES = word_set("today tomorrow tonight soon next last this early late later")
_CIRCUMSTANCES = word_set("at on during through due because when from with")
_DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday yesterday today")
_DATES = _DAYS | word_set("""
    then last january february march april may june july august september october november december
""")
_PERIODS = _DAYS | word_set("""
    minute minutes hour hours day days week weeks month months year years time morning afternoon
    evening night even
""")
_UNSTATED = word_set("unknown unclear uncertain known understood obvious debated disputed")
_DESTINATIONS = word_set("""
    board deck shore stage behalf table market line to from him us them me you himself herself
    myself yourself themselves ourselves
""")


def is_trap(context: Context, lexicon: Lexicon) -> bool:
    for rule in _RULES.get(context.words, ()):  # noqa: SIM110 (`any` takes twice as long)
        if rule(context, lexicon):
            return True
    return False


def _is_noun(context: Context, lexicon: Lexicon) -> bool:
    """As in "of natural causes", "the exact cause is unknown" and "the results from the lab"."""
    before, earlier = context.before
    if context.words.partition(" ")[0].endswith("s"):
        # "This causes" and "vitamin A causes" are subject and verb.
        marked = before in _PLURAL_MARKERS
    else:
        marked = before in DETERMINERS or before == "this" or before.endswith("'s")
    modified = before in _NOUN_MODIFIERS or lexicon.parts_of_speech(before) == {"adjective"}
    return (
        marked
        or before in _NOUN_PREPOSITIONS
        or before in _BE
        or (modified and earlier not in ("being", "feeling", "getting", "becoming", "doing", "too"))
    )


def _lacks_object(context: Context, _: Lexicon) -> bool:
    """As in "the harm it causes is slight" and "the damage caused to the roof"."""
    after = context.after[0]
    return (
        after in AUXILIARIES
        or after in ("of", "for", "to", "in", "and", "which", "include", "includes")
        or after in (".", ",", ";", ")", "?")
    )


def _is_placed(context: Context, _: Lexicon) -> bool:
    """As in "the damage caused during the riot", but not "it caused at least six deaths"."""
    return context.after[0] in _CIRCUMSTANCES and context.after[1] not in ("least", "average")


def _is_agentless(context: Context, _: Lexicon) -> bool:
    """As in "he was led to the door": a passive whose subject is no cause."""
    before = context.before
    return before[before[0].endswith(("ly", "not", "often", "also"))] in _BE


def _is_attribute(context: Context, _: Lexicon) -> bool:
    """As in "the induced current"."""
    return context.before[0] in ("the", "an", "of")


def _is_unstated(context: Context, _: Lexicon) -> bool:
    """As in "the reason for the delay is still unknown"."""
    rest = list(dropwhile(lambda word: word not in _BE, context.all_after()))[1:4]
    return not _UNSTATED.isdisjoint(rest)


def _is_finding(context: Context, _: Lexicon) -> bool:
    return context.before[0] in _FINDINGS


def _is_a_way(context: Context, _: Lexicon) -> bool:
    """As in "the stairs that lead to the cellar"."""
    before = context.before
    return before[1 if before[0] in ("that", "which") else 0] in _WAYS or before[0] == "way"


def _is_carried(context: Context, _: Lexicon) -> bool:
    """As in "brought on board"."""
    return context.after[context.after[0] in ("the", "a")] in _DESTINATIONS


def _is_no_condition(context: Context, _: Lexicon) -> bool:
    """As in "as if", "even if", "asked her if" and "if necessary"."""
    before, after = context.before, context.after
    return (
        before[0] in ("as", "even", "what")
        or before[0] in _ASKING
        or before[1].startswith(("ask", "inquir", "enquir"))
        or before[::-1] in (("find", "out"), ("tell", "me"), ("figure", "out"))
        or after[0] in ("only", "so", "not", "necessary", "possible", "needed", "desired")
        or (after[0] in ("any", "anything", "ever") and not after[1].isalpha())
        or after in (("you", "please"), ("at", "all"))
    )


def _is_scheduled(context: Context, lexicon: Lexicon) -> bool:
    """As in "due to start", but not "due to start-up costs" or "due to land use"."""
    verb, following = context.after
    if following == "-":
        return False
    if lexicon.parts_of_speech(verb) == {"verb"} or verb in ("be", "have"):
        return True
    compound = "noun" in lexicon.parts_of_speech(following)
    timed = following in PREPOSITIONS | DETERMINERS or following in _TIMES
    return verb in _SCHEDULED and (timed or not compound or verb in ("start", "begin", "take"))


def _is_aside(context: Context, _: Lexicon) -> bool:
    """As in "the plan, therefore, failed", where the cause is in an earlier sentence."""
    before, after = context.before, context.after
    if before[0] != "," or after[0] != ",":
        return after[0] == "far"
    new_clause = after[1] in PRONOUNS or after[1] in DETERMINERS
    return before[1] != "and" and (before[1] in AUXILIARIES or not new_clause)


def _is_degree(context: Context, lexicon: Lexicon) -> bool:
    """As in "so much", "and so on" and "and so did I"."""
    after = context.after[0]
    kinds = lexicon.parts_of_speech(after)
    return (
        after in ("on", "forth", "much", "many", "far", "long", "as", "to")
        or after in AUXILIARIES
        or ("adjective" in kinds and "noun" not in kinds and after not in STOP_WORDS)
    )


def _is_phrasal(context: Context, _: Lexicon) -> bool:
    """As in "named after", "after all" and "gave thanks to"."""
    return context.before[0] in _PHRASAL or context.after == ("all", ",")


def _is_date(context: Context, _: Lexicon) -> bool:
    """As in "since last week", "after 36 hours" and "has since left"."""
    after = context.after[context.after[0] == "the"]
    dated = after[:1].isdigit() or after in _DATES
    return dated or context.before[0] in ("ever", "long", "has", "have", "had")


def _gives_a_time(context: Context, _: Lexicon) -> bool:
    """As in "two days after", "even when" and "on Monday, when"."""
    return context.before[context.before[0] == ","] in _PERIODS


def _is_prompted(context: Context, _: Lexicon) -> bool:
    """As in "when asked" and "teaches when to prune"."""
    return context.after[0] in ("asked", "contacted", "to") or context.before[0] in _ASKING


_Rule = Callable[[Context, Lexicon], bool]


_LISTED: dict[str, list[_Rule]] = {
    "cause, causes, trigger, triggers": [_is_noun, _lacks_object],
    "caused, induced, triggered, provoked": [
        _is_agentless,
        _is_attribute,
        _lacks_object,
        _is_placed,
    ],
    "causing, induce, induces, inducing": [_lacks_object],
    "lead to, leads to": [_is_noun, _is_a_way],
    "led to": [_is_agentless, _is_a_way],
    "leading to": [_is_a_way],
    "bring on, brings on, bringing on": [_is_carried],
    "brought on": [_is_agentless, _is_carried],
    "result from, results from, result in, results in": [_is_noun, _is_finding],
    "stem from, stems from": [_is_noun],
    "the reason for, the reasons for, the reason of, the effect of": [_is_unstated],
    "the cause of, the causes of": [_is_unstated],
    "if": [_is_no_condition],
    "due to": [_is_scheduled],
    "thus, therefore, hence, consequently": [_is_aside],
    "so, and so": [_is_degree],
    "thanks to": [_is_phrasal],
    "after": [_is_phrasal, _is_date, _gives_a_time],
    "since": [_is_date, _gives_a_time],
    "when": [_gives_a_time, _is_prompted],
}
_RULES = {words: rules for listed, rules in _LISTED.items() for words in listed.split(", ")}
