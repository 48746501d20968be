from typing import cast

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.errors import CausalwebError
from causalweb.datasets.models import Dataset, Split
from causalweb.evaluation.actions import start_evaluation
from causalweb.evaluation.serializers import parse_plan


@admin.register(Dataset)
class DatasetAdmin(admin.ModelAdmin):
    """Datasets never change, so this list only starts evaluations."""

    list_display = ["name", "kind", "size", "labelled", "split"]
    actions = ["evaluate"]

    @admin.action(description="Evaluate the systems on the selected datasets")
    def evaluate(self, request: HttpRequest, datasets: QuerySet[Dataset]) -> HttpResponse | None:
        asked = {"datasets": [dataset.name for dataset in datasets]}
        if datasets.filter(split=Split.TEST).exists():  # a use of one takes a decision, not a click
            return redirect(reverse("evaluation:start", query=asked))
        try:
            return redirect(start_evaluation(parse_plan(asked), user=cast(User, request.user)))
        except CausalwebError as error:
            self.message_user(request, str(error), messages.ERROR)
            return None

    def has_add_permission(self, request: HttpRequest, obj: Dataset | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
