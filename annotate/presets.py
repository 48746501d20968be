"""Studies that are ready to use. Each has its instructions in a file of the same name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotate.models import Study
from annotate.questions import QUESTIONS
from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.networks.models import STARTER, Network


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    summary: str
    question: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return QUESTIONS[self.question].kind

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
            question="choice",
        ),
        Preset(
            "direction",
            "Direction, in the sentence",
            "Which of two marked parts of a sentence causes the other? As in SemEval.",
            question="direction",
        ),
        Preset(
            "direction-alone",
            "Direction, without the sentence",
            "Which of the two causes the other, by common sense alone?",
            question="direction",
            settings={"show_sentence": False},
        ),
        Preset(
            "carma",
            "CARMA",
            "Is it causal, in which direction, and by which tests? With the manual of Grivaz 2012.",
            question="carma",
        ),
        Preset("pair", "Pair", "Does this cause that? As in ConceptNet.", question="pair"),
        Preset(
            "commonsense",
            "Common sense",
            "Is this pair common sense? For a sample of directions, as in the paper's Table 6.",
            question="commonsense",
        ),
        Preset(
            "necessity",
            "Necessary? Sufficient?",
            "Is the cause necessary for the effect, or sufficient? For a network's edges.",
            question="necessity",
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
    return Study(slug=slug, dataset=dataset, preset=chosen.name, question=chosen.question, **values)
