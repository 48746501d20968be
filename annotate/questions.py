"""The questions that a study can put. Answers are stored as these values, so they never change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind

UNKNOWN = "unknown"
RATINGS = "ratings"

DETAIL_OPTIONS = {"yes": "Yes", "no": "No", UNKNOWN: "Don't know"}


@dataclass(frozen=True, kw_only=True)
class Question:
    """The prompt and the options' texts are filled in from an item's content.

    `graded` says that an item's gold label is the right answer to the question.
    """

    name: str
    title: str
    kind: Kind
    prompt: str
    options: Mapping[str, str]
    details: tuple[str, ...] = ()
    optional_details: tuple[str, ...] = ()
    graded: bool = True
    shuffled: bool = False


# What a judge may be asked beside the answer: the characteristics of Grivaz 2012, §3.3 and §3.4.
DETAILS = {
    "it_is_because": "“It is because [cause] that [effect]” sounds right",
    "because": "“[effect] because [cause]” sounds right",
    "so": "“[cause], so [effect]” sounds right",
    "counterfactual": "Without the cause, the effect would likely not have happened",
    "precedes": "The cause comes before the effect",
    "immediate": "The effect follows at once",
    "overlaps": "The two overlap in time",
    "chain": "A chain of direct causes leads from one to the other",
    "paraphrase": "The two say the same thing in other words",
}

_DIRECTIONS = {"1": "{first} → {second}", "2": "{second} → {first}"}
_YES_OR_NO = {"yes": "Yes", "no": "No"}

QUESTIONS = {
    question.name: question
    for question in (
        Question(
            name="choice",
            title="Which is the more plausible cause, or effect?",
            kind=Kind.CHOICE,
            prompt="Which is the more plausible {asks_for}?",
            options={"1": "{first}", "2": "{second}"},
            shuffled=True,
        ),
        Question(
            name="direction",
            title="Which causes the other?",
            kind=Kind.DIRECTION,
            prompt="Which causes the other?",
            options=_DIRECTIONS,
            shuffled=True,
        ),
        Question(
            name="pair",
            title="Does this cause that?",
            kind=Kind.PAIR,
            prompt="Does the first cause the second?",
            options=_YES_OR_NO,
        ),
        Question(
            name="commonsense",
            title="Is this common sense?",
            kind=Kind.PAIR,
            prompt="Is it common sense that the first causes the second?",
            options=_YES_OR_NO,
        ),
        Question(
            name="carma",
            title="Is it causal, and by which tests?",
            kind=Kind.DIRECTION,
            prompt="Does one of the two segments cause the other?",
            options={**_DIRECTIONS, "none": "Not causal", UNKNOWN: "Don't know"},
            details=("it_is_because", "because", "so", "counterfactual"),
            optional_details=("precedes", "immediate", "overlaps", "chain", "paraphrase"),
        ),
        Question(
            name="necessity",
            title="Is the cause necessary? Sufficient?",
            kind=Kind.PAIR,
            prompt="Is the cause necessary for the effect, or sufficient?",
            options={
                "necessary": "Necessary: the effect seldom comes without it",
                "sufficient": "Sufficient: the effect usually follows it",
                "both": "Both necessary and sufficient",
                "neither": "A cause, but neither",
                "none": "Not a cause at all",
            },
            graded=False,
        ),
    )
}


def check_answer(
    question: Question, asked: Sequence[str], answer: str, details: Mapping[str, str]
) -> None:
    """Refuse a value that was not offered, and details that are missing or were not `asked`."""
    _check_value("The answer", answer, question.options)
    if unasked := details.keys() - asked:
        raise InputError(f"The detail {quoted(min(unasked))} was not asked for. Leave it out.")
    for name in asked:
        _check_value(f"The detail {quoted(name)}", details.get(name, ""), DETAIL_OPTIONS)


def _check_value(what: str, value: str, options: Mapping[str, str]) -> None:
    if value not in options:
        given = quoted(value) if value else "missing"
        raise InputError(f"{what} is {given}, but must be one of {', '.join(options)}.")
