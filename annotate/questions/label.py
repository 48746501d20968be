"""A label as another tool recorded it. The question's wording is unknown, so it has no widget."""

from dataclasses import dataclass

from annotate.questions import Scheme
from causalweb.core.errors import InputError, quoted
from causalweb.core.stats import Level


@dataclass(frozen=True, kw_only=True)
class Label(Scheme):
    """Its options are the labels that occur, and `scale` is the level that they were read at."""

    needs = ("options", "scale")
    levels = tuple(Level)
    counts_repeats = True

    scale: str

    @property
    def level(self) -> Level:
        return Level(self.scale)

    def check(self) -> None:
        super().check()
        if self.scale not in self.levels:
            raise InputError(f"{quoted(self.scale)} is no level. Use {', '.join(self.levels)}.")


SCHEME = Label
