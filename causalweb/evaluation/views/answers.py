"""The preview of an upload of a model's answers."""

from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from causalweb.accounts.models import User
from causalweb.core.systems import Prediction
from causalweb.core.systems.answer_columns import SHAPES, match_answers
from causalweb.core.tables import Choices, Match
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import core_items, get_dataset, tag_counts
from causalweb.evaluation import actions, serializers
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage

_LISTED_TAGS = 200


class AnswersPreview(PreviewPage):
    """It shows no accuracy: a test set counts its runs, and a preview is none."""

    template, shapes = "evaluation/answers.html", SHAPES

    @property
    def dataset(self) -> Dataset:
        return get_dataset(self.kwargs["name"])

    def context(self) -> dict[str, Any]:
        dataset = self.dataset
        tags = list(tag_counts(dataset))[:_LISTED_TAGS]
        return {"dataset": dataset, "tags": tags, "held_out": dataset.split == Split.TEST}

    def match(self, choices: Choices) -> Match:
        return match_answers(self.paths[0], list(core_items(self.dataset.items.all())), choices)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        subset = self.form.get("subset", "")
        read = actions.read_answer_file(self.dataset, self.paths[0], choices, subset=subset)
        scores, threshold = read.system.scores, read.system.threshold
        predictions = [(key, Prediction(scores[key], threshold)) for key in scores]
        return {
            "account": read.account,
            "copies_gold": read.copies_gold,
            "count": len(predictions),
            "covered": sum(found.covered for _, found in predictions),
            "predictions": predictions[:SHOWN],
        }

    def submit(self, choices: Choices) -> HttpResponse:
        details = parse(serializers.AnswerDetailsSerializer, self.form)
        user = cast(User, self.request.user)
        added = actions.add_upload(self.dataset, self.key, choices, user=user, **details)
        if added.run:
            return redirect(added.run)
        messages.success(self.request, f"{added.file} is now a system that judges can be shown.")
        return redirect("evaluation:leaderboard", self.dataset.name)
