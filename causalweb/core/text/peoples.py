"""Words for nationalities, and for ethnic and religious groups.

Texts that describe prejudice repeat its claims, so no default list names such a group.
"""

import re
from pathlib import Path

from causalweb.core.text.wordlists import listed_words, word_set

# The list lacks newer words, and those that WordNet also has without a capital.
_PEOPLES = listed_words(Path(__file__).parent / "data" / "peoples.txt") | word_set("""
    aboriginal aborigine alawite apache catholic christian creole dalit danish gentile gipsy gypsy
    latina latinx mohawk negro oriental ottoman pentecostal protestant puritan quaker rohingya roman
    soviet swede uyghur welsh yazidi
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
