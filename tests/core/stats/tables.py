"""Small tables of ratings, written by hand or drawn by hypothesis."""

from hypothesis import strategies as st

from causalweb.core.stats import Ratings


def by_judge(*answers):
    """A string for each judge, with a character for each item and "-" for no answer."""
    return Ratings.from_rows(
        (str(item), f"j{judge}", None if label == "-" else label)
        for judge, labels in enumerate(answers)
        for item, label in enumerate(labels)
    )


@st.composite
def answer_strings(draw, alphabet="1259-"):
    items = draw(st.integers(2, 25))
    return draw(st.lists(st.text(alphabet, min_size=items, max_size=items), min_size=2, max_size=5))


def shared(first, second):
    """Two judges' answers to the items that both answered."""
    both = [pair for pair in zip(first, second, strict=True) if "-" not in pair]
    return [a for a, _ in both], [b for _, b in both]


def simulated(rng, items, judges, skill=0.63):
    """Each judge knows the truth with the chance `skill`, and otherwise tosses a coin."""
    truth = rng.integers(2, size=items)
    guesses = rng.integers(2, size=(judges, items))
    knows = rng.random((judges, items)) < skill
    return ["".join(map(str, row)) for row in knows * truth + ~knows * guesses]
