"""Words for nationalities, and for ethnic and religious groups.

Texts that describe prejudice repeat its claims, so no default list names such a group.
"""

import re
from pathlib import Path

from causalweb.core.text.wordlists import listed_words, word_set

_PEOPLES = listed_words(Path(__file__).parent / "data" / "peoples.txt") | word_set("""
    aboriginal aborigine alawite dalit gentile gipsy gypsy latina latinx negro rohingya uyghur
    yazidi
""")
_BY_COLOUR = re.compile(
    r"\b(?:black|white|brown|colou?red|indigenous|native|polish|ethnic)[ -](?:people|person|man|men"
    r"|woman|women|population|community|race|family|settler|worker|immigra\w+|minority|group)\b"
)


def names_a_people(phrase: str) -> bool:
    """`phrase` is a term or a concept, so it is in lower case."""
    words = re.findall(r"\w+", phrase)
    singulars = (word.removesuffix("s") for word in words)
    return not _PEOPLES.isdisjoint([*words, *singulars]) or bool(_BY_COLOUR.search(phrase))
