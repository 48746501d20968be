"""A question that is answered by choosing one of a few options."""

from annotate.questions import Scheme
from causalweb.core.errors import InputError
from causalweb.core.stats import Level


class Single(Scheme):
    widget = "annotate/questions/single.html"
    answers_at_once = True

    @property
    def level(self) -> Level:
        return Level.NOMINAL

    def clean(self, given: object, what: str) -> str:
        return self.offered(given, what)

    def check(self) -> None:
        super().check()
        if len(self.options) < 2:
            raise InputError("A question with a single answer needs two options or more.")


SCHEME = Single
