"""A methods paragraph, from what happened in the study, and not from what was planned."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from statistics import median

from django.db.models import F, QuerySet
from django.utils.text import get_text_list

from annotate.findings import wording
from annotate.findings.document import FindingsSection, PageForm, Paragraph, cell, counted
from annotate.findings.parts import spans, ticks
from annotate.findings.parts.agreement import left_out, size, unanswered
from annotate.findings.queries import Judged, JudgedStudy, Measure
from annotate.models import Judge, Judgment, Reveal, Study, TaskRole
from annotate.queries import current_judgments
from causalweb import __version__
from causalweb.core.items import Kind
from causalweb.core.stats.bootstrap import RESAMPLES
from causalweb.datasets.models import Item
from causalweb.datasets.queries import has_claims

_REVEALED = {
    Reveal.BEFORE: "before each answer",
    Reveal.AFTER: "after each answer",
    Reveal.END: "only after their last answer",
}


def sections(judged: Judged) -> Iterator[FindingsSection]:
    """The same whichever question is being read, since it covers them all."""
    every = judged.every_question if isinstance(judged, JudgedStudy) else [judged]
    paragraph = " ".join([*_source(every[0]), *_analysis(every)])
    keep = PageForm("annotate/findings/_keep.html", {"paragraph": paragraph})
    yield FindingsSection("Methods", [Paragraph(paragraph), keep])


def _source(judged: Judged) -> Iterator[str]:
    if not isinstance(judged, JudgedStudy):
        yield f"The ratings were read from {judged.name}."
        return
    study, dataset = judged.study, judged.study.dataset
    answers = current_judgments(study).filter(judge__is_model=False)
    answered = Item.objects.filter(pk__in=answers.values("task__item"))
    credit = f"{dataset.credit}; " if dataset.credit else ""
    items = _some_of(answered.count(), study.size, "item")
    items += f" of {dataset} ({credit}SHA-256 {dataset.digest[:12]})"
    if not study.can_be_judged:
        yield f"Ratings of {items} were collected elsewhere."
    else:
        yield from _questions(study, answered, items)
        analysed = set(judged.ratings.judges)
        judges = [judge for judge in judged.people if judge.pseudonym in analysed]
        yield from _presentation(study, answered)
        yield from _preparation(study, judges)
        yield _scores(judged, judges)
        if unblinded := sum(judge.unblinded_at is not None for judge in judges):
            who = _some_of(unblinded, len(judges), "judge")
            yield f"Outside the study, as in the explorer, {who} could have seen scores."
        yield from _judging(judged)
    if judged.options.tag:
        yield f"Only items tagged “{judged.options.tag}” are analysed."
    if excluded := answers.filter(judge__excluded=True).values("judge").distinct().count():
        whose = "are counted all the same" if judged.options.excluded else "are left out"
        yield f"We excluded {counted(excluded, 'judge')}, whose answers {whose}."


def _questions(study: Study, answered: QuerySet[Item], items: str) -> Iterator[str]:
    sought = set(answered.order_by().values_list("content__asks_for", flat=True).distinct())
    parts = wording.BLANKS
    if len(sought) == 1 and None not in sought:
        parts = parts | {"asks_for": sought.pop()}
    first, *others = asked = (study.question, *study.follow_ups)
    if not others:
        terms = wording.terms(study, first)
        yield f"Judges were asked {wording.quotation(first, parts)} about {items}."
        yield f"They answered with {terms}."
        return
    yield f"Judges were asked {len(asked)} questions about {items}."
    for each in asked:
        prompt, terms = wording.quotation(each, parts), wording.terms(study, each)
        yield f"The question “{each.name}” read {prompt} ({terms})."


def _presentation(study: Study, items: QuerySet[Item]) -> Iterator[str]:
    if study.dataset.kind == Kind.DIRECTION or has_claims(study.dataset):
        sentences = list(items.values_list("content__sentence", flat=True))
        shown = sum(map(bool, sentences)) if study.show_sentence else 0
        if shown in (0, len(sentences)):
            yield f"Items were shown {'with their sentences' if shown else 'without a sentence'}."
        else:
            yield f"A sentence was shown with {shown:,} of them."
    options = study.shuffle_options and study.question.scheme.shuffled
    if shuffled := ["items"] * study.shuffle_items + ["options"] * options:
        yield f"The order of {' and '.join(shuffled)} was shuffled, with seed {study.seed}."


def _preparation(study: Study, judges: list[Judge]) -> Iterator[str]:
    """About the judges whose answers are analysed."""
    if consented := sum(judge.consented_at is not None for judge in judges):
        yield f"{_some_of(consented, len(judges), 'judge')} gave consent first."
    given = Judgment.objects.filter(judge__in=judges, is_current=True)
    if trained := Counter(
        given.filter(task__role=TaskRole.TRAINING).values_list("judge", flat=True)
    ):
        items = _span([trained[judge.pk] for judge in judges], "item")
        yield f"Each judge trained on {items}, with feedback."
    checks = given.filter(task__role=TaskRole.CHECK)
    if met := checks.count():
        failed = checks.exclude(answer=F("task__item__label")).count()
        yield f"The judges analysed met {counted(met, 'attention check')}, and failed {failed:,}."


def _scores(judged: JudgedStudy, judges: list[Judge]) -> str:
    study, saw = judged.study, sum(judge.saw_scores_at is not None for judge in judges)
    if not saw or study.reveal == Reveal.NEVER:
        return "In the study, the judges analysed were shown no system's scores."
    titles = {shown.name: shown.title for shown in study.shown_systems}
    systems = get_text_list([titles.get(name, name) for name in study.systems], "and")
    network = f" (network {judged.sole_network})" if judged.sole_network else ""
    who, when = _some_of(saw, len(judges), "judge"), _REVEALED[Reveal(study.reveal)]
    return f"The scores of {systems}{network} were shown to {who} {when}."


def _judging(judged: JudgedStudy) -> Iterator[str]:
    if judged.options.blind:
        yield "Only judgments given before their judge could have seen any score are analysed."
    elif judged.not_blind:
        yield judged.not_blind
    rows = list(judged.judgments.values_list("revision", "seconds", "via"))
    if changed := sum(revision > 1 for revision, _, _ in rows):
        yield f"Judges changed {counted(changed, 'answer')}, and the last version counts."
    if times := [seconds for _, seconds, _ in rows if seconds is not None]:
        yield f"The median judgment took {median(times):,.1f} seconds."
    ways = Counter(via for _, _, via in rows)
    if by_api := ways[Judgment.Via.API]:
        unknown = f", and for {ways['']:,} the way is not recorded" if ways[""] else ""
        share = f"{by_api:,} of the {counted(len(rows), 'judgment')}"
        yield f"{share} came through the API and not from the judge's page{unknown}."


def _analysis(every: Sequence[Judged]) -> Iterator[str]:
    ratings = (first := every[0]).ratings
    if len(ratings):
        yield f"In the analysis, {size(first)}"
        per_judge = Counter(ratings.current[1].tolist()).values()
        yield (
            f"Each item has {_span(ratings.answers_per_item.tolist(), 'judgment')}, "
            f"and each judge gave {_span(per_judge, 'judgment')}."
        )
    yield from left_out(first)
    if ratings.repeats:
        yield (
            "Where a judge answered an item more than once, agreement and the majority use the "
            f"last answer, which sets aside {ratings.repeats:,}."
        )
    for judged in every:
        on = ""
        if isinstance(judged, JudgedStudy) and len(every) > 1:
            on = f"On the question “{judged.question.name}”, "
        sentence = f"{on}{_agreement(judged)}."
        yield sentence[0].upper() + sentence[1:]
        yield from unanswered(judged)
        if len(judged.ratings):
            yield from _consensus(judged)
    if any(map(_has_interval, every)):
        yield (
            f"Each 95% interval, in brackets, comes from {RESAMPLES:,} Bayesian bootstrap "
            f"resamples of the items (seed {first.options.seed}), with one unfavourable "
            "pseudo-item for the lower end and one favourable for the upper."
        )
    yield f"All figures were computed with causalweb {__version__}."


def _agreement(judged: Judged) -> str:
    if not len(judged.ratings):
        return "there is no answer to analyse"
    if isinstance(judged, JudgedStudy) and not judged.measure.is_one_value:
        if judged.measure is Measure.TEXT:
            return f"we collected {counted(len(judged.ratings), 'text')}, and measured no agreement"
        return (ticks if judged.measure is Measure.TICKS else spans).for_methods(judged)
    if (alpha := judged.agreement.alpha).value is None:
        return f"Krippendorff's α is undefined: {alpha.reason}"
    return (
        f"we measured agreement by Krippendorff's α at the {judged.level} level, which was "
        f"{cell(alpha)} on {counted(alpha.n, 'item')}"
    )


def _has_interval(judged: Judged) -> bool:
    if judged.measure is Measure.TEXT or not (judged.ratings.answers_per_item > 1).any():
        return False
    return not judged.measure.is_one_value or judged.agreement.alpha.value is not None


def _consensus(judged: Judged) -> Iterator[str]:
    if judged.is_scale:
        yield "An item's consensus is its mean rating."
    elif judged.has_labels:
        settled = len(judged.settled)
        staff = f", except for {counted(settled, 'item')} that we adjudicated" if settled else ""
        ties = counted(len(judged.ratings.items) - len(judged.consensus), "item")
        yield f"The consensus follows {judged.method_in_words}{staff}, and leaves {ties} tied."
    elif judged.measure is Measure.TICKS:
        yield "An item's consensus is the options that most of its judges ticked."


def _some_of(some: int, total: int, noun: str) -> str:
    return counted(total, noun) if some == total else f"{some:,} of the {counted(total, noun)}"


def _span(counts: Collection[int], noun: str) -> str:
    fewest, most = min(counts), max(counts)
    return counted(most, noun) if fewest == most else f"{fewest:,} to {counted(most, noun)}"
