"""A question that is answered by ticking any of its options. An answer is a JSON list of them."""

import json
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict

from annotate.questions import Scheme, decoded
from causalweb.core.errors import InputError


class Multiple(Scheme):
    title = "Any of a few options"
    widget = "annotate/questions/multiple.html"
    needs = ("options",)

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        ticked = decoded(given)
        if not (ticked and isinstance(ticked, list)):
            raise self.refusal(given, what, f"a list of some of {self.offered}")
        values = {Scheme.clean(self, each, what, item) for each in ticked}
        return json.dumps([value for value in self.values if value in values], ensure_ascii=False)

    def check(self) -> None:
        super().check()
        if not self.options:
            raise InputError("Give it an option or more.", field="options")

    def posted(self, form: QueryDict, field: str) -> object:
        return form.getlist(field)

    def cell(self, answer: str) -> list[str]:
        return list(json.loads(answer))

    def chosen(self, answer: str) -> list[str]:
        return self.cell(answer)


SCHEME = Multiple
