"""What makes a study's settings and a judge's answers sound, however they were given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.template.defaultfilters import pluralize
from django.utils.functional import SimpleLazyObject

from annotate.definitions import about_question
from annotate.models import Question, Reveal, Study, Task
from annotate.questions import Condition, is_blank, parts_quoted, quotable_parts
from annotate.questions.single import Single
from annotate.questions.slider import Slider
from annotate.questions.span import Spans
from causalweb.core.errors import Conflict, InputError, about, listed, quoted
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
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

# These decide which items a study has, and in what order.
OF_THE_DRAW = {"seed", "shuffle_items", "gold_dataset", "training", "checks"}


class Fixed(Conflict):
    """Settings that cannot change any more. A form says it again, with their labels as `names`."""

    def __init__(self, reason: str, names: Sequence[str], *, field: str = "") -> None:
        super().__init__(
            f"{reason} these are fixed: {', '.join(names)}. Copy it to a new study to change them.",
            field=field,
        )
        self.reason, self.names = reason, names


def check_study(study: Study) -> None:
    with about("slug"):
        check_name(study.slug)
    try:
        study.clean_fields()
        for question in study.questions:
            question.clean_fields(exclude=["study"])
    except ValidationError as error:
        raise InputError(in_words(error.message_dict)) from error
    check_questions(study)
    _check_gold(study)


def check_effects(study: Study, changed: Iterable[str] = SETTINGS) -> None:
    """Refuse settings that can never act. A stored study may keep those that it has."""
    for names, problem in _without_effect(study):
        if set(names).intersection(changed):
            raise InputError(problem, field=names[0])


def check_questions(study: Study) -> None:
    names = [question.name.lower() for question in study.questions]
    if not names:
        raise InputError("A study needs a question.")
    for position, question in enumerate(study.questions):
        with about_question(position):
            if (first := names.index(names[position])) < position:
                raise InputError(
                    f"Question {first + 1} is called {quoted(question.name)} too. Give each a name "
                    "of its own.",
                    field="name",
                )
            question.scheme.check()
            _check_place(question, study.questions[:position], Kind(study.dataset.kind))
    if len(set(still_offered(study))) < len(study.optional_details):
        offered = ", ".join(each.name for each in study.optional_questions) or "none"
        raise InputError(
            f"This question's optional details are {offered}, each at most once.",
            field="optional_details",
        )


def check_parts(study: Study) -> None:
    """Every item that a judge can get has all that the questions quote or mark."""
    for position, question in enumerate(study.questions):
        with about_question(position):
            used = parts_used([question], study.dataset)
            if "sentence" in used and not study.show_sentence:
                raise InputError("It needs the sentence, which the study's settings do not show.")
            if part := lacking_part(study.dataset, used):
                own = quotable_parts(study.dataset.items.earliest("position").content)
                raise InputError(
                    f"It needs each item's {quoted(part)}, which not all items of {study.dataset} "
                    f"have. The first has {', '.join(own)}."
                )
            if (gold := study.gold_dataset) and (part := lacking_part(gold, used)):
                raise InputError(
                    f"It needs each item's {quoted(part)}, which not all items of {gold} have, so "
                    f"training and checks cannot come from there. Instead, {_other_gold(study)}."
                )


def parts_used(questions: Iterable[Question], dataset: Dataset) -> set[str]:
    """Those that the questions quote or mark."""
    used = set()
    for question in questions:
        scheme = question.scheme
        texts = (text for o in scheme.options for text in (o.text, o.cause, o.effect))
        for text in (question.prompt, *texts):
            used.update(parts_quoted(text))
        if isinstance(scheme, Spans) and dataset.kind != Kind.CHOICE:
            used.add("sentence")
    return used


def lacking_part(dataset: Dataset, parts: Iterable[str]) -> str | None:
    """One of these parts that some of the dataset's items lack."""
    for part in sorted(parts):
        having = dataset.items.filter(content__has_key=part).exclude(content__contains={part: ""})
        if part == "spans" or having.count() < dataset.size:
            return part
    return None


def still_offered(study: Study) -> list[str]:
    """Its `optional_details`, without those whose question has gone."""
    offered = {question.name for question in study.optional_questions}
    return [name for name in study.optional_details if name in offered]


def check_systems(study: Study) -> None:
    if study.reveal == Reveal.NEVER:
        return
    if not (study.systems and study.network):
        raise InputError(
            "Choose a network and the systems to show, or never reveal scores.",
            field="systems" if study.network else "network",
        )
    with about("network"):
        check_word_pairs(study.network)
    if len(set(study.systems)) < len(study.systems):
        raise InputError("A system is named twice. Name each once.", field="systems")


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


def _check_place(question: Question, earlier: Sequence[Question], kind: Kind) -> None:
    """What a question can be depends on where it stands."""
    scheme = question.scheme
    if not earlier and (scheme.depends_on or scheme.on_request or not scheme.required):
        raise InputError(
            "The first question is always asked, and required. Put another first.",
            field="depends_on",
        )
    if scheme.widget and (scheme.graded or scheme.shuffled):
        if earlier or not isinstance(scheme, Single):
            raise InputError("Only a first question of type single can be graded or shuffled.")
        if scheme.graded and not set(kind.answers) <= set(scheme.values):
            raise InputError(
                f"Gold labels and systems answer {' or '.join(kind.answers)}, so those must be "
                "among its values. If it asks something else, it is not graded.",
                field="graded",
            )
    if scheme.depends_on:
        with about("depends_on"):
            _check_condition(scheme.depends_on, earlier)


def _check_condition(condition: Condition, earlier: Sequence[Question]) -> None:
    parents = {each.name: each.scheme for each in earlier if not each.scheme.on_request}
    name = quoted(condition.question)
    if not (parent := parents.get(condition.question)):
        raise InputError(
            f"It depends on {name}, but the questions before it are {listed(parents)}."
        )
    for answer in condition.answers:
        if answer not in parent.values:
            offered = f"Its values are {parent.offered}" if parent.values else "It has no options"
            raise InputError(f"It waits for the answer {quoted(answer)} to {name}. {offered}.")
    if condition.min is None and condition.max is None:
        return
    if not isinstance(parent, Slider):
        raise InputError(f"Only a slider's answers lie from a min to a max, and {name} is none.")
    if not condition.holds(parent.stops):
        raise InputError(f"No answer to {name} lies in that range, so it would never be asked.")


def _without_effect(study: Study) -> Iterator[tuple[list[str], str]]:
    """Each problem, after the settings that have a part in it."""
    if study.stop_after and study.stop_after > study.checks:
        yield (
            ["stop_after", "checks"],
            (
                f"A judge gets {study.checks} attention check{pluralize(study.checks)}, and so can "
                f"never fail {study.stop_after}. Give more checks, or stop after fewer."
            ),
        )
    if study.gold_dataset and not study.training + study.checks:
        yield (
            ["gold_dataset"],
            (
                f"Nothing would be drawn from {study.gold_dataset}. Ask for training items or "
                "checks, or leave it out."
            ),
        )


def _check_gold(study: Study) -> None:
    if not (wanted := study.training + study.checks):
        return
    source, kind = study.gold_dataset or study.dataset, study.dataset.kind
    larger = "training" if study.training >= study.checks else "checks"
    if not study.question.scheme.graded:
        raise InputError(
            "The first question has no right answers, so it takes no training or checks. To have "
            "them, put the items' own question first.",
            field=larger,
        )
    spare = min(source.labelled, source.size - (source == study.dataset))
    if source.kind == kind and wanted <= spare:
        return
    advice = _other_gold(study)
    if source.kind != kind:
        raise InputError(
            f"Training and checks need {kind} items with labels, but {source} holds {source.kind} "
            f"items. Instead, {advice}.",
            field="gold_dataset",
        )
    raise InputError(
        f"Training and checks need {wanted:,} labelled {kind} items, and {source} has too few to "
        f"spare. {f'Ask for {spare:,} in all, or' if spare else 'Instead,'} {advice}.",
        field=larger,
    )


def _other_gold(study: Study) -> str:
    """Where else its training and checks could come from, as advice."""
    own, used = study.dataset, parts_used(study.questions, study.dataset)
    labelled = Dataset.objects.filter(kind=own.kind, labelled__gte=study.training + study.checks)
    if others := [each for each in labelled.exclude(pk=own.pk) if not lacking_part(each, used)]:
        return f"draw them from {listed(others, last='or')}"
    return "import such a dataset with labels, and draw them from that"
