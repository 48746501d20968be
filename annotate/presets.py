"""Studies that are ready to use. Each has its instructions in a file of the same name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotate import builtin_questions
from annotate.models import Question, Study
from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.networks.models import STARTER, Network


@dataclass(frozen=True)
class Preset:
    """Questions for items of one kind. `study_title` is the title that it suggests for a study."""

    name: str
    title: str
    summary: str
    study_title: str
    kind: Kind
    questions: Sequence[builtin_questions.Fields]
    settings: Mapping[str, Any] = field(default_factory=dict)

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
    )
}

_DEFAULTS = {"per_item": 3, "systems": ("cs", "pmi")}


def presets_for(dataset: Dataset) -> list[Preset]:
    return [preset for preset in PRESETS.values() if preset.kind == dataset.kind]


def new_study(slug: str, dataset: Dataset, preset: str = "", **settings: Any) -> Study:
    """A study that is not stored yet. With no preset, it puts the items' own question."""
    fitting = {each.name: each for each in presets_for(dataset)}
    if not (chosen := fitting.get(preset or dataset.kind)):
        raise InputError(
            f"There is no preset {quoted(preset)} for the {dataset.kind} items of {dataset}. "
            f"Choose from {', '.join(fitting)}."
        )
    starter = Network.objects.filter(name=STARTER).first()
    given = {"title": slug, "instructions": chosen.instructions, "network": starter}
    values = {**_DEFAULTS, **given, **chosen.settings, **settings}
    values["systems"] = list(values["systems"])
    study = Study(slug=slug, dataset=dataset, preset=chosen.name, **values)
    study.questions = new_questions(chosen.questions)
    return study


def new_questions(questions: Iterable[builtin_questions.Fields]) -> list[Question]:
    """Rows that are not stored yet, each from its name, type, prompt and settings."""
    return [Question(position=position, **fields) for position, fields in enumerate(questions)]
