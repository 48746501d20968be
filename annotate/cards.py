"""A study's data card: a README.md with the YAML front matter that Hugging Face reads."""

import re
from collections.abc import Iterator

from annotate import queries
from annotate.findings import wording
from annotate.findings.document import cell, counted
from annotate.findings.parts import spans, ticks
from annotate.findings.parts.agreement import unanswered
from annotate.findings.queries import FindingsOptions, JudgedStudy, Measure, judged_study
from annotate.models import Judge, Judgment, Study, StudyState, TaskRole
from causalweb import __version__
from causalweb.datasets.models import Dataset, Split

# Of https://huggingface.co/docs/hub/repositories-licenses, those that data commonly has.
_LICENCES = """
    apache-2.0 mit bsd bsd-2-clause bsd-3-clause unlicense gpl-2.0 gpl-3.0 gfdl odbl odc-by pddl
    cc0-1.0 cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc-by-nd-4.0
    cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
    cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0
    cdla-sharing-1.0 cdla-permissive-1.0 cdla-permissive-2.0 unknown
"""
_SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}

# Markdown's inline marks, with GitHub's and Hugging Face's: tables, formulas, emoji and bare links.
_MARKUP = re.compile(r"[`*_\[\]<>#|~$&@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def data_card(study: Study, table: str) -> str:
    """`table` names the file that has the judgments that count."""
    every = judged_study(study, FindingsOptions()).every_question
    sections = {
        "Source": _source(study),
        "Questions": _questions(study),
        "Judges": _judges(study),
        "Agreement": map(_agreement, every),
        "Files": _files(table),
    }
    lines = ["---", *_front_matter(study, table), "---", "", f"# {_text(study.title)}", ""]
    lines.append(_summary(study))
    for title, points in sections.items():
        lines += ["", f"## {title}", "", *(f"- {point}" for point in points)]
    return "\n".join([*lines, ""])


def _front_matter(study: Study, table: str) -> Iterator[str]:
    rows = queries.counted_judgments(study).count()
    size = next((name for below, name in _SIZES.items() if rows < below), "1M<n<10M")
    yield f"pretty_name: {_scalar(study.title)}"
    yield from (f"{key}: {_scalar(value)}" for key, value in _licence(study.dataset).items())
    yield from ("annotations_creators:", f"- {_creators(study) if rows else 'no-annotation'}")
    yield from ("size_categories:", f"- {size}")
    yield from ("tags:", "- causality", "- causalweb")
    yield from ("configs:", "- config_name: default", "  data_files:")
    yield f"  - split: {'test' if study.dataset.split == Split.TEST else 'train'}"
    yield f"    path: {table}"


def _licence(dataset: Dataset) -> dict[str, str]:
    """One that Hugging Face does not list is `other`, with a name of the form that it requires."""
    if not dataset.licence.strip():
        return {"license": "unknown"}
    name = "-".join(re.findall(r"[a-z0-9]+(?:\.[0-9]+)*", dataset.licence.lower()))
    if (known := re.sub("-licen[cs]e", "", name)) in _LICENCES.split():
        return {"license": known}
    return {"license": "other", "license_name": name[:60].strip("-.") or "other"}


def _creators(study: Study) -> str:
    if not study.can_be_judged:
        return "found"
    paid = queries.counted_judgments(study).filter(judge__origin=Judge.Origin.PLATFORM)
    return "crowdsourced" if paid.exists() else "other"


def _summary(study: Study) -> str:
    state = "" if study.state == StudyState.CLOSED else " The study had not closed yet."
    return (
        f"Judgments from a study of {counted(study.size, f'{study.dataset.kind} item')}, exported "
        f"by causalweb {__version__}.{state}"
    )


def _source(study: Study) -> Iterator[str]:
    dataset = study.dataset
    yield f"**Items:** {_text(dataset.name)}, SHA-256 `{dataset.digest}`"
    if dataset.description:
        yield f"**Description:** {_text(dataset.description)}"
    yield f"**Source:** {_text(dataset.source) or 'unknown'}"
    yield f"**Licence of the items:** {_text(dataset.licence) or 'unknown'}"
    yield f"**Credit:** {_text(dataset.credit) or 'unknown'}"
    if dataset.model_labelled:
        yield "**Gold labels:** given by a model, not by people"
    if gold := study.gold_dataset:
        yield (
            f"**Training and checks:** from {_text(gold.name)}. Licence: "
            f"{_text(gold.licence) or 'unknown'}. Credit: {_text(gold.credit) or 'unknown'}"
        )


def _questions(study: Study) -> Iterator[str]:
    for question in (study.question, *study.follow_ups):
        prompt = wording.quotation(question) if question.prompt else "Asked elsewhere"
        terms = wording.terms(study, question)
        yield f"**{_text(question.name)}:** {_text(prompt)} ({_text(terms)})"


def _judges(study: Study) -> Iterator[str]:
    people = queries.judgment_counts(study)
    yield (
        f"{counted(people.judges, 'judge')} gave {counted(people.judgments, 'judgment')} on "
        f"{counted(people.items, 'item')}. Judges appear only as J1, J2 and so on."
    )
    if not study.can_be_judged:
        yield "The ratings were collected elsewhere, and imported."
    elif people.not_blind:
        yield f"Not blind to systems' scores: {counted(people.not_blind, 'judgment')}."
    given = Judgment.objects.filter(task__study=study, task__role=TaskRole.ITEM)
    others = study.judges.filter(pk__in=given.values("judge"))
    apart = {
        "model": others.filter(is_model=True),
        "expert": others.filter(is_model=False, is_expert=True, excluded=False),
        "excluded judge": others.filter(is_model=False, excluded=True),
    }
    for noun, found in apart.items():
        if count := found.count():
            yield f"The answers of {counted(count, noun)} are in no figure of this card."


def _agreement(judged: JudgedStudy) -> str:
    if not len(judged.ratings):
        said = "no answers"
    elif judged.measure is Measure.TEXT:
        said = "not measured, since the answers are free text"
    elif not judged.measure.is_one_value:
        said = (ticks if judged.measure is Measure.TICKS else spans).for_methods(judged)
    elif (alpha := judged.agreement.alpha).value is None:
        said = f"Krippendorff's α is undefined: {alpha.reason}"
    else:
        said = (
            f"Krippendorff's α at the {judged.level} level is {cell(alpha)}, on "
            f"{counted(alpha.n, 'item')} with two answers or more. Raw agreement is "
            f"{cell(judged.agreement.raw, '.1%')}, both with 95% intervals"
        )
    sentences = " ".join([f"{said}.", *unanswered(judged)])
    return f"**{_text(judged.question.name)}:** {_text(sentences)}"


def _files(table: str) -> Iterator[str]:
    yield (
        f"`{table}` has a row for each judgment that counts. `label` answers the first question, "
        "and `content` is the item. Gold labels and judges' comments are left out."
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _scalar(text: str) -> str:
    """In YAML's double quotes, where nothing but a backslash or a quote has a meaning."""
    plain = (
        c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in _one_line(text)
    )
    return f'"{"".join(plain)}"'


def _text(text: str) -> str:
    """For the middle of a line of Markdown. Two backslashes could open a formula."""
    pieces = _one_line(text).split("\\")
    return "&#92;".join(_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)
