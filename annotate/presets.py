"""Studies that are ready to use. Each has its instructions in a file of the same name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from annotate import builtin_questions, rules
from annotate.models import Question, Reveal, Study
from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.networks.models import STARTER, Network


@dataclass(frozen=True)
class Preset:
    """Questions for items of one kind. `study_title` is the title that it suggests for a study.

    `needs` names the parts that its questions are about, and that some items of the kind lack.
    """

    name: str
    title: str
    summary: str
    study_title: str
    kind: Kind
    questions: Sequence[builtin_questions.Fields]
    settings: Mapping[str, Any] = field(default_factory=dict)
    needs: tuple[str, ...] = ()

    @property
    def instructions(self) -> str:
        return (Path(__file__).with_name("instructions") / f"{self.name}.md").read_text("utf-8")


PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            "choice",
            "Choice",
            "Which of two alternatives is the more plausible cause, or effect? As in COPA.",
            study_title="Which is the more plausible cause, or effect?",
            kind=Kind.CHOICE,
            questions=builtin_questions.CHOICE,
        ),
        Preset(
            "plausibility",
            "Graded plausibility",
            "How plausible is each alternative, from 0 to 100, and why? The scale is ProbCOPA's.",
            study_title="How plausible is each?",
            kind=Kind.CHOICE,
            questions=builtin_questions.PLAUSIBILITY,
        ),
        Preset(
            "direction",
            "Direction, in the sentence",
            "Which of two marked parts of a sentence causes the other? As in SemEval.",
            study_title="Which causes the other?",
            kind=Kind.DIRECTION,
            questions=builtin_questions.DIRECTION,
        ),
        Preset(
            "direction-alone",
            "Direction, without the sentence",
            "Which of the two causes the other, by common sense alone?",
            study_title="Which causes the other?",
            kind=Kind.DIRECTION,
            questions=builtin_questions.DIRECTION,
            settings={"show_sentence": False},
        ),
        Preset(
            "carma",
            "CARMA",
            "Is it causal, in which direction, and by which tests? With the manual of Grivaz 2012.",
            study_title="Is it causal, and by which tests?",
            kind=Kind.DIRECTION,
            questions=builtin_questions.CARMA,
        ),
        Preset(
            "pair",
            "Pair",
            "Does this cause that? As in ConceptNet.",
            study_title="Does this cause that?",
            kind=Kind.PAIR,
            questions=builtin_questions.PAIR,
        ),
        Preset(
            "commonsense",
            "Common sense",
            "Is this pair common sense? For a sample of directions, as in the paper's Table 6.",
            study_title="Is this common sense?",
            kind=Kind.PAIR,
            questions=builtin_questions.COMMON_SENSE,
        ),
        Preset(
            "necessity",
            "Necessary? Sufficient?",
            "Is the cause necessary for the effect, or sufficient? For a network's edges.",
            study_title="Is the cause necessary? Sufficient?",
            kind=Kind.PAIR,
            questions=builtin_questions.NECESSITY,
            settings={"systems": ("p-cause", "p-effect")},
        ),
        Preset(
            "plausibility-pair",
            "Graded plausibility",
            "How plausible is it that this causes that, from 0 to 100, and why?",
            study_title="How plausible is it?",
            kind=Kind.PAIR,
            questions=builtin_questions.PLAUSIBILITY_OF_A_PAIR,
        ),
        Preset(
            "claim",
            "Check a claim",
            "Does the sentence make the claim that was harvested from it? If not, what is wrong?",
            study_title="Does the sentence say so?",
            kind=Kind.PAIR,
            questions=builtin_questions.CLAIM,
            settings={"reveal": Reveal.NEVER},
            needs=("sentence",),
        ),
        Preset(
            "link",
            "Check a link",
            "Does the sentence say so? Is the cause necessary? Is it sufficient?",
            study_title="Stated? Necessary? Sufficient?",
            kind=Kind.PAIR,
            questions=builtin_questions.LINK,
            settings={"reveal": Reveal.NEVER},
            needs=("sentence",),
        ),
        Preset(
            "prevention",
            "Check a preventer",
            "Does the sentence say so? Is this necessary to prevent that? Is it sufficient?",
            study_title="Stated? Necessary to prevent it? Sufficient?",
            kind=Kind.PAIR,
            questions=builtin_questions.PREVENTION,
            settings={"reveal": Reveal.NEVER},
            needs=("sentence",),
        ),
    )
}

_DEFAULTS = {"per_item": 3, "systems": ("cs", "pmi")}


def presets_for(dataset: Dataset) -> list[Preset]:
    """Those for its kind of item, and that need no part which its items lack."""
    fitting = (preset for preset in PRESETS.values() if preset.kind == dataset.kind)
    return [preset for preset in fitting if not rules.lacking_part(dataset, preset.needs)]


def new_study(
    slug: str,
    dataset: Dataset,
    preset: str = "",
    *,
    questions: Sequence[builtin_questions.Fields] | None = None,
    copy_of: Study | None = None,
    **settings: Any,
) -> Study:
    """A study that is not stored yet, from a preset or another study, with what is given changed.

    With neither and no `questions`, it puts the items' own question.
    """
    starter = Network.objects.filter(name=STARTER).first()
    values: dict[str, Any] = {**_DEFAULTS, "title": slug, "network": starter}
    if copy_of:
        _check_copy(copy_of, dataset, preset)
        values |= {name: getattr(copy_of, name) for name in (*rules.SETTINGS, "preset")}
        if copy_of.lacks_network:
            values["network"] = starter
        usual: list[Any] = list(copy_of.question_set.values("name", "type", "prompt", "settings"))
    elif preset or questions is None:
        chosen = _preset_for(dataset, preset or dataset.kind)
        values |= {"preset": chosen.name, "instructions": chosen.instructions, **chosen.settings}
        usual = list(chosen.questions)
    else:
        usual = []
    study = Study(slug=slug, dataset=dataset, **values | settings)
    study.systems = list(study.systems)
    study.questions = new_questions(usual)
    if questions is not None:
        ask(study, questions, keep_details="optional_details" in settings)
    return study


def ask(
    study: Study, questions: Iterable[builtin_questions.Fields], *, keep_details: bool = False
) -> bool:
    """Give the study these questions, unsaved. True if they differ from those that it had."""
    new = new_questions(questions)
    if is_new := list(map(_meaning, new)) != list(map(_meaning, study.questions)):
        study.questions, study.preset = new, ""
        if not keep_details:
            study.optional_details = rules.still_offered(study)
    return is_new


def new_questions(questions: Iterable[builtin_questions.Fields]) -> list[Question]:
    """Rows that are not stored yet, each from its name, type, prompt and settings."""
    return [Question(position=position, **fields) for position, fields in enumerate(questions)]


def _meaning(question: Question) -> tuple[object, ...]:
    """The same for two questions, whether their settings spell a default out or not."""
    scheme = question.scheme
    options = tuple(replace(each, text=each.text or each.value) for each in scheme.options)
    return question.name, question.prompt, replace(scheme, options=options)


def _preset_for(dataset: Dataset, name: str) -> Preset:
    fitting = {each.name: each for each in PRESETS.values() if each.kind == dataset.kind}
    if name not in fitting:
        raise InputError(
            f"There is no preset {quoted(name)} for the {dataset.kind} items of {dataset}. "
            f"Choose from {', '.join(fitting)}."
        )
    if part := rules.lacking_part(dataset, fitting[name].needs):
        raise InputError(
            f"The preset {quoted(name)} needs each item's {quoted(part)}, which not all items of "
            f"{dataset} have."
        )
    return fitting[name]


def _check_copy(original: Study, dataset: Dataset, preset: str) -> None:
    rules.check_can_be_judged(original)
    if preset:
        raise InputError("Start from a preset or from another study, but not from both.")
    if dataset.kind != original.dataset.kind:
        raise InputError(
            f"{quoted(original.slug)} asks about {original.dataset.kind} items, but {dataset} has "
            f"{dataset.kind} items."
        )
