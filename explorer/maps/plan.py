"""What a map's address holds, and how it is written there."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from causalweb.core.claims import Relation
from causalweb.core.errors import InputError, quoted
from explorer.maps.graph import Pin

MAX_CONCEPTS = 40
MAX_PINS = 120

_RELATIONS = {relation[0]: relation for relation in Relation}
_PIN = re.compile(rf"([0-9]{{1,2}})([{''.join(_RELATIONS)}])([0-9]{{1,2}})")


class OtherArrows(StrEnum):
    """Which links are drawn beside the pinned ones."""

    STRONGEST = "strongest"
    REPEATED = "repeated"
    ALL = "all"


@dataclass(frozen=True)
class MapPlan:
    """`concepts` are in the order in which they came. Chains lead from `start` to `end`."""

    concepts: tuple[str, ...] = ()
    pins: frozenset[Pin] = frozenset()
    start: str = ""
    end: str = ""
    show: OtherArrows = OtherArrows.STRONGEST
    selected: str = ""

    def adding(self, concepts: Iterable[str], pins: Iterable[Pin] = ()) -> Self:
        plan = replace(
            self,
            concepts=tuple(dict.fromkeys([*self.concepts, *concepts])),
            pins=self.pins.union(pins),
        )
        for found, most, what in (
            (plan.concepts, MAX_CONCEPTS, "concepts"),
            (plan.pins, MAX_PINS, "links that were asked for"),
        ):
            if len(found) > most:
                raise InputError(
                    f"A map holds at most {most} {what}, and this would make {len(found)}. "
                    "Remove some concepts, or start a new map."
                )
        return plan

    def without(self, *concepts: str) -> Self:
        return self.renamed(lambda concept: "" if concept in concepts else concept)

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """A concept that gets no name is dropped, and those that get the same name are one."""
        names = {concept: name for concept in self.concepts if (name := rename(concept))}
        has_ends = self.start in names and self.end in names
        return replace(
            self,
            concepts=tuple(dict.fromkeys(names.values())),
            pins=frozenset(
                Pin(names[cause], relation, names[effect])
                for cause, relation, effect in self.pins
                if cause in names and effect in names
            ),
            start=names[self.start] if has_ends else "",
            end=names[self.end] if has_ends else "",
            selected=names.get(self.selected, ""),
        )

    def query(self, **changes: str) -> list[tuple[str, str]]:
        """Its parameters. One plan is always written in the same way."""
        places = {concept: place for place, concept in enumerate(self.concepts)}
        pins = sorted((places[cause], r[0], places[effect]) for cause, r, effect in self.pins)
        rest: dict[str, Any] = {
            "pins": ".".join(f"{cause}{letter}{effect}" for cause, letter, effect in pins),
            "start": self.start,
            "end": self.end,
            "show": "" if self.show is OtherArrows.STRONGEST else self.show.value,
            "selected": self.selected,
        }
        nodes = [("node", concept) for concept in self.concepts]
        return nodes + [(name, value) for name, value in (rest | changes).items() if value]


def pins_in(text: str, concepts: Sequence[str]) -> frozenset[Pin]:
    """In "0c1.2p0" the first concept causes the second, and the third prevents the first."""
    pins = set()
    for part in filter(None, text.split(".")):
        if not (found := _PIN.fullmatch(part)):
            raise InputError(
                f"The address has {quoted(part)} for a link of the map. Was it cut short?",
                field="pins",
            )
        cause, effect = int(found[1]), int(found[3])
        if max(cause, effect) < len(concepts):
            pins.add(Pin(concepts[cause], _RELATIONS[found[2]], concepts[effect]))
    return frozenset(pins)
