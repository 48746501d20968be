"""Adding a chat model, editing its prompts, and trying it on a few items."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import about
from causalweb.core.items import Kind
from causalweb.core.pretrained import missing_extra
from causalweb.core.systems.prompts import NEEDED_PARTS
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import find_dataset, get_dataset
from causalweb.evaluation import actions, deletions
from causalweb.runs.models import Run
from causalweb.systems import chats, trials
from causalweb.systems.actions import add_chat_model, edit_chat_model
from causalweb.systems.models import ChatModel
from causalweb.systems.queries import find_chat_model, get_chat_model
from causalweb.systems.serializers import parse_chat_model


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        new = add_chat_model(**parse_chat_model(request.POST), by=request.user)
        messages.success(request, f"{new} is added.")
        return redirect(new)

    added = ChatModel.objects.all()
    context = {
        "models": [(each, chats.usage_of(each.replies.all())) for each in added],
        "with_endpoints": added.exclude(endpoint=""),
        "missing": missing_extra(),
    }
    return render(request, "evaluation/chat_models.html", context)


@staff_only
def detail(request: StaffRequest, name: str) -> HttpResponse:
    added = get_chat_model(name)
    if request.method == "POST":
        return _save(request, added)

    dataset = find_dataset(request.GET.get("dataset", ""))
    context = {
        "added": added,
        "usage": chats.usage_of(added.replies.all()),
        "prompts": [
            (kind, request.POST.get(f"{kind}_prompt", added.templates[kind]), NEEDED_PARTS[kind])
            for kind in Kind
        ],
        "datasets": Dataset.objects.exclude(split=Split.TEST),
        "dataset": dataset,
        "exchanges": dataset and trials.chat_trial(added, dataset),
        "removal": deletions.of_chat_model(added),
    }
    return render(request, "evaluation/chat_model.html", context)


@require_POST
@staff_only
def remove(request: StaffRequest, name: str) -> HttpResponse:
    note = ""
    if added := find_chat_model(name):  # or someone else has removed it
        note = deletions.of_chat_model(added).note
        actions.remove_chat_model(added)
    messages.success(request, f"The model is removed, with its replies and results. {note}")
    return redirect("evaluation:chat_models")


@transaction.atomic  # so a try that is refused saves nothing
def _save(request: StaffRequest, added: ChatModel) -> HttpResponse:
    details = parse_chat_model(request.POST)
    del details["name"]
    onward: ChatModel | Run = edit_chat_model(added, **details, by=request.user)
    if "try" in request.POST:
        with about("dataset"):
            tried = get_dataset(request.POST.get("dataset", ""))
            onward = trials.start_chat_trial(added, tried, user=request.user)
    messages.success(request, f"{added} is saved.")
    return redirect(onward)
