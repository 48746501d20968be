"""Questions, options and items in words, as they read in findings about many items."""

from collections.abc import Iterable, Mapping

from django.utils.text import get_text_list

from annotate.models import Question, Study
from annotate.questions import ANY_ITEM, Condition, Scheme, filled
from annotate.questions.multiple import Multiple
from annotate.questions.scale import Scale
from annotate.questions.slider import Slider
from annotate.questions.span import Spans
from causalweb.core.items import AnyItem, ChoiceItem, DirectionItem, Kind

# In a quotation, brackets show where each item had its own words.
BLANKS = {part: f"[{part}]" for part in ANY_ITEM} | {"asks_for": ANY_ITEM["asks_for"]}

_ANY_CHOICE_ITEM = ANY_ITEM | {"first": "option 1", "second": "option 2"}


def in_a_line(item: AnyItem) -> str:
    if isinstance(item, ChoiceItem):
        return f"{item.premise} What is the {item.asks_for}? (1) {item.first} (2) {item.second}"
    sentence = f", in “{item.sentence}”" if item.sentence else ""
    if isinstance(item, DirectionItem):
        return f"“{item.first}” and “{item.second}”{sentence}"
    return (item.claim if item.relation else f"{item.cause} → {item.effect}") + sentence


def option_words(scheme: Scheme, kind: str) -> dict[str, str]:
    """Each option's text by its value, as short as it can be while no two read the same."""
    parts = _ANY_CHOICE_ITEM if kind == Kind.CHOICE else ANY_ITEM
    if isinstance(scheme, Scale):
        return {value: scheme.in_words(value, parts) for value in scheme.values}
    texts = {option.value: option.about(parts).text for option in scheme.options}
    short = {o.value: _short(texts[o.value]) if o.text else o.value for o in scheme.options}
    for words in (short, texts):
        if len(set(words.values())) == len(words):
            return words
    return {value: f"{text} ({value})" for value, text in texts.items()}


def quotation(question: Question, parts: Mapping[str, str] = BLANKS) -> str:
    return f"“{filled(question.prompt, parts)}”"


def terms(study: Study, question: Question) -> str:
    """How it was answered, and by whom: "one of “Yes” or “No”; optional"."""
    scheme, found = question.scheme, [_answered_with(question.scheme)]
    if not scheme.required:
        found.append("optional")
    if condition := scheme.depends_on:
        earlier = next(each for each in study.questions if each.name == condition.question)
        found.append(f"asked only if the question “{earlier.name}” {_met(condition, earlier)}")
    return "; ".join(found)


def _short(text: str) -> str:
    """Without its gloss, and without a capital that only starts it."""
    head = text.partition(": ")[0]
    return head.lower() if head == head.capitalize() else head


def _answered_with(scheme: Scheme) -> str:
    match scheme:
        case Slider():
            low, high = (
                _number(end) + (f", “{filled(text, BLANKS)}”," if text else "")
                for end, text in ((scheme.min, scheme.low), (scheme.max, scheme.high))
            )
            return f"a slider from {low} to {high} in steps of {_number(scheme.step)}"
        case Scale():
            points = (
                point.value + (f" “{point.about(BLANKS).text}”" if point.text else "")
                for point in scheme.options
            )
            return f"a scale of {', '.join(points)}"
        case Multiple():
            return f"any of {_listed(scheme, scheme.values, 'and')}"
        case Spans():
            return "marks on the cause and the effect in the sentence"
    return f"one of {_listed(scheme, scheme.values, 'or')}" if scheme.options else "free text"


def _met(condition: Condition, earlier: Question) -> str:
    limits = [f"at least {_number(condition.min)}"] if condition.min is not None else []
    limits += [f"at most {_number(condition.max)}"] if condition.max is not None else []
    if condition.answers:
        limits.insert(0, _listed(earlier.scheme, condition.answers, "or"))
    return f"was answered with {' and '.join(limits)}" if limits else "was answered"


def _listed(scheme: Scheme, values: Iterable[str], last: str) -> str:
    return get_text_list([f"“{_text_of(scheme, value)}”" for value in values], last)


def _text_of(scheme: Scheme, value: str) -> str:
    return next((o.about(BLANKS).text for o in scheme.options if o.value == value), value)


def _number(value: float) -> str:
    return f"{float(value):.12g}"
