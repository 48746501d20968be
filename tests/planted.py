"""Small corpora with a known answer, for the experiments."""

from itertools import cycle, islice, product

from causalweb.core.errors import CausalwebError
from causalweb.core.parsing.pipeline import find_pipeline
from tests.conftest import skip_outside_ci

PEOPLE = ("boy", "girl", "farmer", "doctor", "teacher", "driver", "sailor", "baker", "nurse")
PLACES = ("garden", "kitchen", "street", "village", "forest", "market", "station", "harbour")


def need_pipeline():
    try:
        find_pipeline()
    except CausalwebError as error:
        skip_outside_ci(str(error))


def varied(pattern, number):
    """So many distinct sentences, with a person and a place filled in."""
    fillings = islice(product(PLACES, PEOPLE), number)
    return [pattern.format(who=who, where=where) for where, who in fillings]


def verbs():
    """`fall push` has 12 sentences with "because" and 1 without, and `sing dance` 2 and 30."""
    return [
        *varied("The {who} fell because somebody pushed him in the {where}.", 12),
        "The king fell and somebody pushed him.",
        *varied("The {who} sang because we danced in the {where}.", 2),
        *varied("The {who} sang while we danced in the {where}.", 30),
        *varied("The {who} was sleeping in the {where}.", 5),
    ]


def connectives():
    """Only "because" has rain after it, and only "but" has music."""
    patterns = [
        "The {who} left the {where} because the rain was heavy.",
        "The {who} avoided the {where} because the rain was cold.",
        "The {who} left the {where}, but the music was loud.",
        "The {who} avoided the {where}, but the music was sweet.",
    ]
    return [sentence for pattern in patterns for sentence in varied(pattern, 60)]


def events():
    return [
        *varied("The {who} caught a cold because the {where} was damp.", 4),
        "The queen broke a vase because the floor was wet.",
    ]


def passages():
    middles = cycle(
        [
            "The {who} stayed at home because the road was flooded.",
            "The road was flooded, so the {who} stayed at home.",
            "The road was flooded, but the {who} went out.",
        ]
    )
    return [
        f"It was night in the {where}. {middle.format(who=who)} "
        f"The {who} lit a lamp. Nobody came to the {where}."
        for who, where, middle in zip(PEOPLE, PLACES, middles, strict=False)
    ]


def saved(folder, lines, name="corpus.txt"):
    (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name
