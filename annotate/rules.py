"""What makes a study's settings and a judge's answers sound, however they were given."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError

from annotate.models import Reveal, Study
from causalweb.core.errors import Conflict, InputError, quoted
from causalweb.networks.queries import check_word_pairs
from causalweb.web.names import check_name
from causalweb.web.parameters import in_words

SETTINGS = (
    *("title", "instructions", "show_sentence", "optional_details"),
    *("per_item", "cap", "lease_minutes", "seed", "shuffle_items", "shuffle_options"),
    *("network", "systems", "reveal", "consent", "completion_code"),
    *("gold_dataset", "training", "checks", "check_every", "stop_after"),
)
# These change who gets how many items, but nothing about what an answer means.
ALWAYS_EDITABLE = {"title", "per_item", "cap", "lease_minutes", "completion_code", "stop_after"}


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
    study: Study, answer: object, details: Mapping[str, object]
) -> tuple[str, dict[str, str]]:
    """The answer and its details as they are stored. Every question that is asked needs one."""
    first = study.question.scheme.clean(answer, "The answer")
    asked = {question.name: question.scheme for question in study.follow_ups}
    if unasked := details.keys() - asked.keys():
        raise InputError(f"The detail {quoted(min(unasked))} was not asked for. Leave it out.")
    return first, {
        name: scheme.clean(details.get(name), f"The detail {quoted(name)}")
        for name, scheme in asked.items()
    }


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
