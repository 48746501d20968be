"""A study's settings as a form. `rules` checks that they are sound together."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, cast

from django import forms

from annotate import queries, rules, scores
from annotate.models import Study
from causalweb.datasets.models import Dataset
from causalweb.systems.queries import Offer, available
from causalweb.web.parameters import Invalid, in_words

_GROUPS = {
    "Who judges what": ("per_item", "cap"),
    "Scores": ("reveal", "systems", "network"),
    "What judges read": ("instructions", "show_sentence", "optional_details"),
    "Consent and crowds": ("consent", "max_judges", *rules.ENDINGS),
    "Training and checks": ("training", "checks", "check_every", "stop_after", "gold_dataset"),
    "Order and time": ("shuffle_items", "shuffle_options", "seed", "lease_minutes"),
}
_WORDS = {
    "title": ("Title", "Judges see it."),
    "per_item": ("Answers for each item", "Leave it empty for every judge to get every item."),
    "cap": ("Most items for one judge", "Leave it empty for no limit."),
    "reveal": ("Reveal scores", "Answers are blind until the judge has seen a score."),
    "systems": ("Systems to show", ""),
    "network": ("Network", ""),
    "instructions": ("Instructions", "In Markdown. They stay within reach beside every item."),
    "show_sentence": ("Show the sentence", ""),
    "optional_details": ("Also ask", ""),
    "consent": ("Consent text", "In Markdown. If there is one, a judge must accept it first."),
    "max_judges": ("Most participants", "Who may join by the shared link. Leave it empty for any."),
    "completion_code": ("Completion code", "For a judge who has done their share."),
    "completion_url": ("Return address on finishing", ""),
    "stopped_code": ("Code on being stopped", "For one who failed checks, or was excluded."),
    "stopped_url": ("Return address on being stopped", ""),
    "full_code": ("Code if the study is full", "For one who found no place."),
    "full_url": ("Return address if the study is full", ""),
    "ended_code": ("Code on ending early", "For one whose part ended before their share was done."),
    "ended_url": ("Return address on ending early", ""),
    "training": ("Training items", "They come first, each followed by the right answer."),
    "checks": ("Attention checks", "Labelled items that look like any other."),
    "check_every": ("Items between checks", "On average."),
    "stop_after": ("Failed checks that stop a judge", "Leave it empty to stop nobody."),
    "gold_dataset": ("Draw them from", "Checks should be items that nobody would get wrong."),
    "shuffle_items": ("Shuffle the items", ""),
    "shuffle_options": ("Shuffle the options", ""),
    "seed": ("Seed", ""),
    "lease_minutes": ("Minutes that an item is held", "After that, it can go to another judge."),
}
_REFUSALS = {
    "required": "Fill this in.",
    "min_value": "Give %(limit_value)s or more.",
    "max_value": "Give %(limit_value)s or less.",
    "max_length": "This passes the limit of %(limit_value)s characters.",
    "invalid_choice": "That is not on offer any more. Choose another.",
}
_NOT_AN_ADDRESS = "Give a whole address, which starts with https:// or http://."


class StudyForm(forms.ModelForm):
    """Its instance gives the questions and the initial values, and is never saved.

    The form of a stored study carries the values that it was shown with, and only those that differ
    from them are written. So a stale tab undoes nothing.
    """

    systems = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    optional_details = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Study
        fields = rules.SETTINGS
        widgets = {
            "instructions": forms.Textarea({"rows": 12}),
            "consent": forms.Textarea({"rows": 5}),
        }

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, instance=copy(study), label_suffix="")
        self._offer_choices(study)
        self.is_fixed = bool(study.pk) and queries.has_answers(study)
        for name, field in self.fields.items():
            field.label, field.help_text = _WORDS[name]
            field.show_hidden_initial = bool(study.pk)
            is_fixed = self.is_fixed and name not in rules.ALWAYS_EDITABLE
            field.disabled = is_fixed and not self._was_offered(name)  # or it is dropped unsaid
            _word_refusals(name, field)
        for name in _needless(study):
            del self.fields[name]

    @property
    def groups(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        for title, names in _GROUPS.items():
            if fields := [self[name] for name in names if name in self.fields]:
                yield title, fields

    @property
    def settings(self) -> dict[str, Any]:
        """The values to write, with a browser's CRLF made a newline."""
        if not self.is_valid():
            messages = {name: in_words(list(errors)) for name, errors in self.errors.items()}
            raise Invalid(messages, {name: _WORDS[name][0] for name in messages})
        return {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in self.cleaned_data.items()
            if not self.fields[name].disabled
            and (name in self.changed_data or not self._was_offered(name))
        }

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Calls settings that are fixed by their labels, beside the first of them."""
        try:
            yield
        except rules.Fixed as error:
            labels = [f"“{_WORDS[name][0]}”" for name in error.names]
            raise rules.Fixed(error.reason, labels, field=error.names[0]) from None

    def _was_offered(self, name: str) -> bool:
        """Whether the page sent the value that it had shown, as it does for an enabled field."""
        return self.add_initial_prefix(name) in self.data

    def _offer_choices(self, study: Study) -> None:
        fields = cast(dict[str, Any], self.fields)
        offers = {offer.name: offer for offer in available(study.dataset)}
        titles = {name: name for name in study.systems}
        for shown in [*study.shown_systems, *scores.usable(study, study.systems).values()]:
            titles[shown.name] = shown.title
        titles |= {name: offer.title for name, offer in offers.items()}
        fields["systems"].choices = [
            (name, title + _cost(offers.get(name.partition("@")[0])))
            for name, title in titles.items()
        ]
        fields["optional_details"].choices = [(q.name, q.prompt) for q in study.optional_questions]
        fields["gold_dataset"].queryset = Dataset.objects.filter(
            kind=study.dataset.kind, labelled__gt=0
        )
        usual = "The study's own dataset" if study.dataset.labelled else "The practice items"
        fields["gold_dataset"].empty_label = usual
        fields["network"].empty_label = "None"


def _word_refusals(name: str, field: forms.Field) -> None:
    field.error_messages |= _REFUSALS
    if name.endswith("_url"):
        field.error_messages["invalid"] = _NOT_AN_ADDRESS
    if isinstance(field, forms.IntegerField):
        field.error_messages["invalid"] = "Give a whole number."
        # The model's bounds are the narrower, and the form's would be named first.
        field.validators = bounds = cast(Any, Study._meta.get_field(name)).validators
        for bound in bounds:
            field.widget.attrs[bound.code.removesuffix("_value")] = bound.limit_value


def _needless(study: Study) -> Iterator[str]:
    """The settings that would change nothing in this study."""
    scheme = study.question.scheme if study.questions else None
    if not study.dataset.items.filter(content__has_key="sentence").exists():
        yield "show_sentence"
    if not study.optional_questions:
        yield "optional_details"
    if scheme and not scheme.shuffled:
        yield "shuffle_options"
    if scheme and not scheme.graded:
        yield from _GROUPS["Training and checks"]


def _cost(offer: Offer | None) -> str:
    if not (offer and offer.is_scored_ahead):
        return ""
    calls = f" of up to {offer.calls:,} calls" if offer.calls else ""
    return f" (scored ahead, by a run{calls})"
