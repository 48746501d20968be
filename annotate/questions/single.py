"""A question that is answered by choosing one of a few options."""

from annotate.questions import Scheme
from causalweb.core.errors import InputError


class Single(Scheme):
    title = "One of a few options"
    widget = "annotate/questions/single.html"
    needs = ("options",)
    answers_at_once = True

    def check(self) -> None:
        super().check()
        if len(self.options) < 2:
            raise InputError("Give it two options or more.", field="options")
        if self.unknown not in (None, *self.values):
            raise InputError(f"Its unknown must be one of its values: {self.offered}.")


SCHEME = Single
