"""The researcher's pages: setting a study up, and following it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate import exports, queries, rules, scores
from annotate.actions import imports, judges, studies
from annotate.forms import StudyForm
from annotate.link_studies import link_study
from annotate.models import Study, StudyState
from annotate.presets import PRESETS, new_study, presets_for
from annotate.publications import publications_of, study_deletion
from annotate.serializers.studies import (
    ArchiveSerializer,
    DeletionSerializer,
    NotedSerializer,
    StateChangeSerializer,
)
from annotate.views.posting import posted_from
from annotate.views.questions import as_it_is_built, builder_for, building
from causalweb.accounts.access import StaffRequest, open_to_explorers, staff_only
from causalweb.core.errors import about
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.networks.queries import get_network
from causalweb.runs.queries import worker_is_up
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse, posted

_TABLES = {
    "long": ("Judgments", "A row for each answer that counts in the findings."),
    "wide": ("Items by judges", "The same answers, with a column for each judge."),
    "history": (
        "History",
        "Also surplus, excluded and changed answers, models, training and checks.",
    ),
    "notes": ("Notes", "Every skip, flag and comment, also on training items and checks."),
    "judges": ("Judges", "Consent, time, failed checks and exclusions."),
}


@open_to_explorers
def index(request: HttpRequest) -> HttpResponse:
    visible = queries.studies() if request.user.is_staff else queries.studies().none()
    listed = queries.with_counts(visible)
    context = {"practice": queries.practice_studies(), "page": page_of(request, listed)}
    return render(request, "annotate/index.html", context)


@staff_only
def create(request: StaffRequest) -> HttpResponse:
    """The address holds the dataset and what to start from: a preset, a study to copy, or nothing.

    It may suggest a network and systems.
    """
    with about("copy"):
        original = queries.get_study(request.GET["copy"]) if request.GET.get("copy") else None
    name = request.GET.get("dataset", original and original.dataset.name)
    if not name:
        fitting = Dataset.objects.filter(**{"kind": original.dataset.kind} if original else {})
        return render(request, "annotate/create.html", {"datasets": fitting})
    with about("dataset"):
        dataset = get_dataset(name)
    slug = request.POST.get("slug", "").strip() or queries.free_slug(dataset.name)
    usual = "" if original or "own" in request.GET else dataset.kind
    start: dict[str, Any] = {"preset": request.GET.get("preset") or usual, "copy_of": original}
    draft = _draft(request, slug, dataset, **start)
    builder = builder_for(request, draft)
    if "HX-Request" in request.headers:
        return as_it_is_built(request, draft, builder)
    form = StudyForm(request.POST or None, draft)
    if request.method == "POST":
        with builder.refusing():
            made = new_study(slug, dataset, **start, questions=builder.questions, **form.settings)
            studies.create_study(made)
        messages.success(request, f"Created {slug} as a draft.")
        return redirect(made)
    context = {"draft": draft, "original": original, "presets": presets_for(dataset), "form": form}
    return render(request, "annotate/create.html", context | building(draft, builder))


def _draft(request: HttpRequest, slug: str, dataset: Dataset, **start: Any) -> Study:
    with about("preset" if start["preset"] else "copy"):
        draft = new_study(slug, dataset, **start, questions=[] if "own" in request.GET else None)
    if network := request.GET.get("network"):
        with about("network"):
            draft.network = get_network(network)
    draft.systems = list(scores.usable(draft, request.GET.getlist("system"))) or draft.systems
    if draft.preset and not start["copy_of"]:
        draft.title = PRESETS[draft.preset].study_title
    return draft


@staff_only
def study(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    page = page_of(request, study.judges.all(), size=100)
    context = {
        "study": study,
        "totals": queries.totals(study),
        "page": page,
        "judges": queries.by_judge(list(page)),
        "warnings": queries.warnings(study),
        "can_be_scored": partial(scores.can_be_scored, study),
        "calls": partial(scores.calls_ahead, study),
        "worker_is_up": worker_is_up,
        "of_links": link_study(study),
    }
    return render(request, "annotate/study.html", context)


@staff_only
def items(request: StaffRequest, slug: str) -> HttpResponse:
    study, filters = queries.get_study(slug), parse(NotedSerializer, request.GET)
    page = page_of(request, queries.item_tasks(study, **filters))
    context = {"study": study, "page": page, "rows": queries.by_item(list(page)), **filters}
    return render(request, "annotate/items.html", context)


@staff_only
def settings(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    rules.check_can_be_judged(study)
    form = StudyForm(request.POST or None, study)
    if request.method == "POST":
        with form.refusing():
            saved = studies.update_study(study, **form.settings)
        messages.success(request, "Saved the settings.")
        if saved.state != study.state:
            messages.warning(
                request, "The study is paused until its systems have scored the items."
            )
        return redirect(study)
    return render(request, "annotate/settings.html", {"study": study, "form": form})


@posted_from(study)
def state(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    published = publications_of(study)
    wish = parse(StateChangeSerializer, request.POST)
    studies.set_state(study, **wish, shown=request.POST.get("shown"))
    messages.success(request, f"The study is {study.state}.")
    if published and study.state != StudyState.CLOSED:
        messages.warning(request, f"Reopening the study withdrew {published}.")
    return redirect(study)


@posted_from(study)
def score(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    return redirect(studies.resume_scoring(study) or study)


@posted_from(study)
def preview(request: StaffRequest, slug: str) -> HttpResponse:
    return redirect(judges.admit(studies.make_preview(queries.get_study(slug))).path)


@staff_only
def export(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    shown = {"shown": queries.all_judgments(study).count()}
    context = {
        "study": study,
        "tables": _TABLES,
        "formats": {".csv": "CSV", ".xlsx": "XLSX", ".jsonl": "JSON Lines"},
        "deletion": partial(study_deletion, study),
        "delete_url": reverse("annotate:delete", args=[slug], query=shown),
        "of_links": link_study(study),
    }
    return render(request, "annotate/export.html", context)


@posted_from(export)
def delete(request: StaffRequest, slug: str) -> HttpResponse:
    studies.delete_study(queries.get_study(slug), **parse(DeletionSerializer, request.GET))
    messages.success(request, f"Deleted {slug}.")
    return redirect("annotate:index")


@staff_only
def download(request: StaffRequest, slug: str, name: str) -> FileResponse:
    return exports.download(queries.get_study(slug), name, request.GET.get("question", ""))


@posted_from(index)
def import_archive(request: StaffRequest) -> HttpResponse:
    sent = parse(ArchiveSerializer, posted(request))
    study = imports.import_study(sent["file"], slug=sent["slug"])
    messages.success(request, f"Imported {study.slug} as a closed study.")
    return redirect(study)
