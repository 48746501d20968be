"""The paper's RQ2: two-choice questions made from ConceptNet's assertions."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from causalweb.core.errors import InputError
from causalweb.core.items import AnyItem, ChoiceItem

_ASKED: dict[Literal["cause", "effect"], int] = {"effect": 259, "cause": 153}  # as in the paper


def conceptnet_questions(assertions: Sequence[AnyItem], *, seed: int) -> list[ChoiceItem]:
    """Each sets a true alternative of the relation Causes against a random one.

    The random one is some other assertion's, and no true assertion links it to the premise.
    """
    true = [item for item in assertions if item.label == "yes"]
    linked = {frozenset(item.pairs()[0]) for item in true}
    pairs = sorted({item.pairs()[0] for item in true if "Causes" in item.tags})
    roles = [role for role, count in _ASKED.items() for _ in range(count)]
    random = np.random.RandomState(seed)
    questions: list[ChoiceItem] = []
    for place in random.permutation(len(pairs)):
        role = roles[len(questions)]
        side = int(role == "effect")
        premise, right = pairs[place][1 - side], pairs[place][side]
        wrong = pairs[random.randint(len(pairs))][side]
        if wrong == premise or frozenset((premise, wrong)) in linked:
            continue
        is_first = bool(random.randint(2))
        questions.append(
            ChoiceItem(
                key=str(len(questions) + 1),
                premise=premise,
                asks_for=role,
                first=right if is_first else wrong,
                second=wrong if is_first else right,
                label="1" if is_first else "2",
                tags=(f"asks-for-{role}",),
            )
        )
        if len(questions) == len(roles):
            return questions
    raise InputError(f"{len(pairs):,} assertions of Causes are too few for {len(roles)} questions.")
