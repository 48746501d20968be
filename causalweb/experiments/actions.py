"""Each experiment, from paths to what is stored. Other options are those of its core function.

A `str` among the paths may be a pattern or a URL, so nothing that a visitor typed may come as one.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction

from causalweb.core.corpus.sources import Given
from causalweb.core.errors import Conflict, InputError, quoted
from causalweb.core.experiments import implicit, verb_pairs
from causalweb.core.experiments.hypernyms import DEBIAN_WORDNET, is_wordnet, read_hypernyms
from causalweb.core.experiments.trials import gather_examples, try_feature_sets
from causalweb.core.items import Kind
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.systems.builtin.because_but import BecauseBut
from causalweb.datasets.actions import create_dataset, move_alias
from causalweb.datasets.imports import import_benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items, find_dataset, get_dataset
from causalweb.experiments.models import Training, VerbCount, VerbPair
from causalweb.web.names import check_name

DEFAULT_QUESTIONS = "copa-dev"

# Rarer pairs than were asked for are stored too, so that a page can show them with no new parse.
_STORED_FROM = 2
_SOURCES_NAMED = 3


def count_verbs(
    paths: Sequence[Given],
    *,
    name: str = "",
    min_count: int = verb_pairs.DEFAULT_MIN_COUNT,
    progress: Progress = silent,
    **options: Any,
) -> VerbCount:
    found = verb_pairs.count_verb_pairs(paths, progress=progress, **_reading(name, options))
    pairs = found.ranked(least_count := min(min_count, _STORED_FROM))
    with transaction.atomic():
        count = VerbCount.objects.create(
            name=name or _sources(found.recipe),
            recipe=found.recipe,
            min_count=min_count,
            least_count=least_count,
            causal=_totals(found.causal),
            other=_totals(found.other),
            baseline=found.baseline,
        )
        ranked = counted(enumerate(pairs), progress, "Storing pairs", len(pairs))
        VerbPair.objects.bulk_create((_row(count, found, *each) for each in ranked), 2000)
    return count


def delete_count(count: VerbCount) -> None:
    count.delete()


def train_classifier(
    paths: Sequence[Given],
    *,
    name: str,
    questions: str = "",
    progress: Progress = silent,
    **options: Any,
) -> Training:
    """Store the examples as the dataset `name`, which the system then learns from."""
    check_training(name=name, questions=questions)
    asked = get_dataset(questions) if questions else _copa(progress)
    # Read before the long parse: a command is no run, so nothing keeps the dataset for it.
    labelled = list(core_items(asked.items.exclude(label=None))) if asked else []
    hypernyms = _hypernyms()
    items, recipe = gather_examples(paths, progress=progress, **_reading(name, options))
    trials = try_feature_sets(items, hypernyms=hypernyms, questions=labelled, progress=progress)
    with transaction.atomic():
        dataset = create_dataset(
            name,
            items,
            progress=progress,
            description='Clause pairs with their connective removed: yes for "because" and no for '
            '"but". They are the examples of the classifier.',
            source=_sources(recipe),
        )
        trained, _ = Training.objects.update_or_create(
            dataset=dataset,
            defaults={
                "recipe": recipe,
                "questions": str(asked) if labelled else "",
                "trials": [asdict(trial) for trial in trials],
            },
        )
        use_training(trained)
    return trained


def use_training(trained: Training) -> None:
    move_alias(trained.dataset, BecauseBut.learns_from)


def sample_implicit(
    paths: Sequence[Given], *, name: str, progress: Progress = silent, **options: Any
) -> Dataset:
    check_free(name=name)
    items, recipe = implicit.sample_implicit(paths, progress=progress, **_reading(name, options))
    return create_dataset(
        name,
        items,
        description="Clause pairs in context, with the connective removed or absent, drawn with "
        f'seed {recipe["seed"]}. The tag is the connective. Items that had "because" or "so" are '
        "labelled with the direction that it gave.",
        source=_sources(recipe),
    )


def check_free(*, name: str, **_: Any) -> None:
    """Refuse a dataset's name before the work that would store under it begins."""
    check_name(name)
    if find_dataset(name) or name == BecauseBut.learns_from:
        raise Conflict(
            f"The name {quoted(name)} is taken. Choose another for the new dataset.", field="name"
        )


def check_training(*, name: str, questions: str = "", **_: Any) -> None:
    check_free(name=name)
    if Dataset.objects.filter(name=BecauseBut.learns_from).exists():
        raise Conflict(
            f"The system learns from the dataset {BecauseBut.learns_from} for as long as there is "
            "one. Delete it to train on a corpus."
        )
    if questions and not ((asked := get_dataset(questions)).kind == Kind.CHOICE and asked.labelled):
        raise InputError(
            f"{asked} has no choice items with gold labels. Choose one such as COPA.",
            field="questions",
        )


def _reading(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    return {"label": name, "work_folder": settings.HOME / "shards", **options}


def _copa(progress: Progress) -> Dataset | None:
    """COPA's development set, or None if it cannot be fetched. The rest can run without it."""
    if not find_dataset(DEFAULT_QUESTIONS):
        with suppress(InputError):
            import_benchmark(DEFAULT_QUESTIONS, progress=progress)
    return find_dataset(DEFAULT_QUESTIONS)


def _hypernyms() -> dict[str, str] | None:
    """WordNet's hypernyms, or None if no folder is set and Debian's is not there."""
    folder = settings.WORDNET_FOLDER
    return (
        read_hypernyms(folder or DEBIAN_WORDNET) if folder or is_wordnet(DEBIAN_WORDNET) else None
    )


def _sources(recipe: Mapping[str, Any]) -> str:
    names = [source["name"] for source in recipe["sources"]]
    more = len(names) - _SOURCES_NAMED
    return ", ".join(names[:_SOURCES_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _totals(side: verb_pairs.Side) -> dict[str, Any]:
    return {
        "found": side.found,
        "sentences": side.sentences,
        "repeats": side.repeats,
        "pairs": len(side.pairs),
        "curve": side.curve(),
    }


def _row(
    count: VerbCount, found: verb_pairs.VerbPairs, position: int, pair: verb_pairs.VerbPair
) -> VerbPair:
    low, high = pair.q.interval or (None, None)
    examples = {
        name: [asdict(example) for example in side.examples.get((pair.first, pair.second), ())]
        for name, side in (("causal", found.causal), ("other", found.other))
    }
    values = vars(pair) | {"q": pair.q.value, "low": low, "high": high}
    return VerbPair(count=count, position=position, examples=examples, **values)
