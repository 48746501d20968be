"""What makes a study's settings and a judge's answers sound, however they were given."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.functional import SimpleLazyObject

from annotate.models import Reveal, Study, Task
from annotate.questions import is_blank
from causalweb.core.errors import Conflict, InputError, quoted
from causalweb.networks.queries import check_word_pairs
from causalweb.web.names import check_name
from causalweb.web.parameters import in_words

Answers = tuple[str, dict[str, str]]

# For each way that a judge's part can end: a code, and the address that they return to.
ENDINGS = (
    *("completion_code", "completion_url", "stopped_code", "stopped_url"),
    *("full_code", "full_url", "ended_code", "ended_url"),
)
SETTINGS = (
    *("title", "instructions", "show_sentence", "optional_details"),
    *("per_item", "cap", "lease_minutes", "seed", "shuffle_items", "shuffle_options"),
    *("network", "systems", "reveal", "consent", "max_judges", *ENDINGS),
    *("gold_dataset", "training", "checks", "check_every", "stop_after"),
)
# These change who gets how many items, but nothing about what an answer means.
ALWAYS_EDITABLE = {
    "title",
    "per_item",
    "cap",
    "lease_minutes",
    "max_judges",
    "stop_after",
    *ENDINGS,
}


def check_study(study: Study) -> None:
    check_name(study.slug)
    try:
        study.clean_fields()
        for question in study.questions:
            question.clean_fields(exclude=["study"])
    except ValidationError as error:
        raise InputError(in_words(error.message_dict)) from error
    _check_questions(study)
    _check_gold(study)


def check_systems(study: Study) -> None:
    if study.reveal == Reveal.NEVER:
        return
    if not (study.systems and study.network):
        raise InputError("Choose a network and the systems to show, or never reveal scores.")
    check_word_pairs(study.network)
    if len(set(study.systems)) < len(study.systems):
        raise InputError("A system is named twice. Name each once.")


def check_can_be_judged(study: Study) -> None:
    if not study.can_be_judged:
        raise Conflict(f"{quoted(study.slug)} holds ratings from elsewhere: nobody judges it here.")


def clean_answers(
    task: Task, study: Study, answer: object, details: Mapping[str, object]
) -> Answers:
    """The answer and its details as they are stored. Those left blank are left out."""
    item: Any = SimpleLazyObject(lambda: task.item.content)  # most types never read it
    first, asked = study.question, {each.name: each.scheme for each in study.follow_ups}
    given = {name: value for name, value in details.items() if not is_blank(value)}
    if unasked := given.keys() - asked.keys():
        raise InputError(f"The detail {quoted(min(unasked))} was not asked for. Leave it out.")
    answer, cleaned = first.scheme.clean(answer, "The answer", item), {}
    chosen = {first.name: first.scheme.chosen(answer)}
    for name, scheme in asked.items():
        what, condition = f"The answer to {quoted(name)}", scheme.depends_on
        if condition and not condition.holds(chosen.get(condition.question, ())):
            if name in given:
                raise InputError(
                    f"The detail {quoted(name)} is not asked for after this answer to "
                    f"{quoted(condition.question)}. Leave it out."
                )
        elif name in given or scheme.required:
            cleaned[name] = scheme.clean(given.get(name), what, item)
            chosen[name] = scheme.chosen(cleaned[name])
    return answer, cleaned


def _check_questions(study: Study) -> None:
    names = [question.name for question in study.questions]
    if not names or len(set(names)) < len(names):
        raise InputError("A study needs a question, and each of its questions a name of its own.")
    for question in study.questions:
        question.scheme.check()
    details, optional = study.optional_details, [each.name for each in study.optional_questions]
    if len(set(details) & set(optional)) < len(details):
        offered = ", ".join(optional) or "none"
        raise InputError(f"This question's optional details are {offered}, each at most once.")


def _check_gold(study: Study) -> None:
    if not (wanted := study.training + study.checks):
        return
    source = study.gold_dataset or study.dataset
    if not study.question.scheme.graded:
        raise InputError("This question has no right answers, so it takes no training or checks.")
    if source.kind != study.dataset.kind:
        raise InputError(
            f"Training and checks need {study.dataset.kind} items, but {source} holds "
            f"{source.kind} items."
        )
    if source.labelled < wanted or (source == study.dataset and source.size == wanted):
        raise InputError(
            f"Training and checks need {wanted:,} labelled items, and {source} has too few to "
            "spare. Ask for fewer, or draw them from another dataset."
        )
