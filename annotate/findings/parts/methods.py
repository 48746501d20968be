"""A methods paragraph, from the study's own settings."""

from collections.abc import Iterator
from statistics import median

from annotate.findings.document import Control, Section, Text, counted
from annotate.findings.judged import Judged
from annotate.findings.parts.agreement import missing_answers, size
from annotate.findings.queries import JudgedStudy
from annotate.models import Reveal, Study
from causalweb import __version__
from causalweb.core.items import Kind
from causalweb.core.stats.bootstrap import RESAMPLES
from causalweb.evaluation.systems import offered

_REVEALED = {
    Reveal.BEFORE: "before each answer",
    Reveal.AFTER: "after each answer",
    Reveal.END: "only after their last answer",
}


def sections(judged: Judged) -> Iterator[Section]:
    paragraph = " ".join([*_source(judged), *_analysis(judged)])
    keep = Control("annotate/findings/_keep.html", {"paragraph": paragraph})
    yield Section("Methods", [Text(paragraph), keep])


def _source(judged: Judged) -> Iterator[str]:
    if not isinstance(judged, JudgedStudy):
        yield f"The ratings were read from {judged.name}."
        return
    study, dataset = judged.study, judged.study.dataset
    credit = f"{dataset.credit}; " if dataset.credit else ""
    items = f"{counted(study.size, 'item')} of {dataset} ({credit}SHA-256 {dataset.digest[:12]})"
    if study.is_imported:
        yield f"Ratings of {items} were collected elsewhere."
    else:
        prompt = study.asks.prompt.format(asks_for="cause [or effect]")
        yield f"Judges were asked “{prompt}” about {items}."
        yield from _design(study)
        yield from _judging(judged)
    if judged.options.tag:
        yield f"Only items tagged “{judged.options.tag}” are analysed."
    if excluded := sum(judge.excluded for judge in judged.judges):
        whose = "are counted all the same" if judged.options.excluded else "are left out"
        yield f"We excluded {counted(excluded, 'judge')}, whose answers {whose}."


def _design(study: Study) -> Iterator[str]:
    wanted = counted(study.per_item, "judge") if study.per_item else "every judge"
    cap = f", and no judge took more than {study.cap:,}" if study.cap else ""
    yield f"Each item was meant for {wanted}{cap}."
    if study.asks.kind is Kind.DIRECTION:
        yield f"Items were shown {'with' if study.show_sentence else 'without'} their sentences."
    if study.details:
        yield f"Each judgment also rated {counted(len(study.details), 'characteristic')}."
    options = study.shuffle_options and study.asks.shuffled
    if shuffled := ["items"] * study.shuffle_items + ["options"] * options:
        yield f"The order of {' and '.join(shuffled)} was shuffled, with seed {study.seed}."
    if study.consent:
        yield "Judges gave their consent first."
    if study.training:
        yield f"They trained on {counted(study.training, 'item')}, with feedback."
    if study.checks:
        stop = f", and stopped once they had failed {study.stop_after}" if study.stop_after else ""
        checks = counted(study.checks, "attention check")
        yield f"They met up to {checks}, one every {counted(study.check_every, 'item')}{stop}."
    if study.reveal == Reveal.NEVER:
        yield "They never saw a system's scores."
    else:
        titles = {info.name: info.title for info in offered(study.dataset)}
        systems = " and ".join(titles.get(name, name) for name in study.systems)
        when = _REVEALED[Reveal(study.reveal)]
        network = f" (network {study.network})" if study.network else ""
        yield f"They saw the scores of {systems}{network} {when}."


def _judging(judged: JudgedStudy) -> Iterator[str]:
    rows = list(judged.judgments.values_list("blind", "surplus", "seconds"))
    if judged.options.blind:
        yield "Only judgments given before their judge had seen any score are analysed."
    elif seen := sum(not blind for blind, _, _ in rows):
        answers = counted(len(rows), "answer")
        yield f"Of {answers}, {seen:,} came after their judge had seen a score."
    if surplus := sum(surplus for _, surplus, _ in rows):
        yield f"We kept {counted(surplus, 'late answer')} to items that were already full."
    if times := [seconds for _, _, seconds in rows if seconds is not None]:
        yield f"The median judgment took {median(times):,.1f} seconds."


def _analysis(judged: Judged) -> Iterator[str]:
    yield f"In the analysis, {size(judged)}"
    yield from missing_answers(judged)
    if repeats := judged.ratings.repeats:
        yield (
            "Where a judge answered an item more than once, agreement and the majority use the "
            f"last answer, which sets aside {repeats:,}."
        )
    yield (
        f"We measured agreement by Krippendorff's α at the {judged.level} level, with 95% "
        f"percentile intervals from {RESAMPLES:,} bootstrap resamples of the items "
        f"(seed {judged.options.seed})."
    )
    if judged.is_scale:
        yield "An item's consensus is its mean rating."
    else:
        settled = len(judged.settled.keys() & judged.consensus.keys())
        staff = f", except for {counted(settled, 'item')} that we adjudicated" if settled else ""
        ties = counted(len(judged.ratings.items) - len(judged.consensus), "item")
        yield f"The consensus follows {judged.method_in_words}{staff}, and leaves {ties} tied."
    yield f"All figures were computed with causalweb {__version__}."
