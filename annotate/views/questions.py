"""The builder of questions, which the page of a new study has too, and its live preview."""

from copy import copy
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate import definitions, queries, rules
from annotate.actions.studies import replace_questions
from annotate.builder import Builder
from annotate.models import Assignment, Judge, Study, Task
from annotate.presets import ask
from annotate.questions import quotable_parts
from annotate.sheets import Sheet
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import Conflict, InputError
from causalweb.datasets.models import Item
from causalweb.web.downloads import download
from causalweb.web.parameters import in_words


@staff_only
def page(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    rules.check_can_be_judged(study)
    builder = builder_for(request, study)
    if "HX-Request" in request.headers:
        return as_it_is_built(request, study, builder)
    if request.method == "POST":
        with builder.refusing():
            replace_questions(study, builder.questions, shown=request.POST.get("shown"))
        messages.success(request, "Saved the questions.")
        return redirect(request.path)
    context = {
        "study": study,
        "is_fixed": queries.has_answers(study),
        "mark": definitions.mark(study.questions),
        **building(study, builder),
    }
    return render(request, "annotate/questions.html", context)


@staff_only
def file(request: StaffRequest, slug: str) -> FileResponse:
    study = queries.get_study(slug)
    rules.check_can_be_judged(study)
    content = BytesIO(definitions.as_file(study.questions))
    return download(content, f"{slug}-questions.json", "application/json")


def builder_for(request: HttpRequest, study: Study) -> Builder:
    return Builder.posted(request.POST) if "built" in request.POST else Builder.of(study.questions)


def as_it_is_built(request: HttpRequest, study: Study, builder: Builder) -> HttpResponse:
    """The new preview, with the rows too if a button changed them. Nothing is stored."""
    builder.change(wish := request.POST.get("do", ""))
    if wish == "carry":
        earlier, builder = builder, Builder.of(study.questions)
        builder.take_typed(earlier)
    return render(request, "annotate/builder/_update.html", building(study, builder, wish=wish))


def building(study: Study, builder: Builder, **more: Any) -> dict[str, Any]:
    """What the builder's templates need. The preview goes as far as the questions are sound."""
    if not (item := study.dataset.items.order_by("position").first()):
        raise Conflict(f"Someone has just deleted the dataset {study.dataset}.")
    context = {"builder": builder, "parts": quotable_parts(item.content), **more}
    sound = len(builder.values)
    while sound:
        try:
            return context | {"sheet": _sheet(study, builder.first(sound), item)}
        except definitions.UnsoundQuestion as error:
            refusal, sound = builder.refusal(error), error.position
            context["unfinished"] = in_words(
                {refusal.labels[name]: problem for name, problem in refusal.messages.items()}
            )
        except InputError as error:
            context["unfinished"], sound = str(error), 0
    return context


def _sheet(study: Study, builder: Builder, item: Item) -> Sheet:
    draft = copy(study)
    ask(draft, builder.questions)
    rules.check_questions(draft)
    rules.check_parts(draft)
    order = draft.question.scheme.values
    served = Assignment(judge=Judge(study=draft), task=Task(item=item), order=order)
    return Sheet(served, None, None)
