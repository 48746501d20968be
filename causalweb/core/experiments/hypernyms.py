"""Each word's first hypernym, from the database files of WordNet 3."""

from collections.abc import Iterator
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import read_lines

DEBIAN_WORDNET = Path("/usr/share/wordnet")

# Adjectives and adverbs have no hypernyms, but a word may be one of them first of all.
_PARTS = ("noun", "verb", "adj", "adv")
_FILES = [f"index.{part}" for part in _PARTS] + ["data.noun", "data.verb"]


def is_wordnet(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _FILES)


def read_hypernyms(folder: Path) -> dict[str, str]:
    """Each word's hypernym, for its commonest sense in its best attested part of speech."""
    if not is_wordnet(folder):
        raise InputError(f"a WordNet folder must hold {', '.join(_FILES)}.", path=folder)
    best: dict[str, tuple[int, str | None]] = {}
    try:
        for part in _PARTS:
            above = _synset_hypernyms(folder / f"data.{part}") if part in ("noun", "verb") else {}
            for word, _, senses, *rest in _records(folder / f"index.{part}"):
                attested, commonest = int(rest[-int(senses) - 1]), rest[-int(senses)]
                if word not in best or attested > best[word][0]:
                    best[word] = attested, above.get(commonest)
    except (LookupError, ValueError) as error:
        raise InputError("these files are not in WordNet's format.", path=folder) from error
    return {word: hypernym for word, (_, hypernym) in best.items() if hypernym}


def _synset_hypernyms(path: Path) -> dict[str, str]:
    names, parents = {}, {}
    for fields in _records(path):
        names[fields[0]] = fields[4].lower()
        if "@" in fields:
            parents[fields[0]] = fields[fields.index("@") + 1]
    return {synset: names[parent] for synset, parent in parents.items()}


def _records(path: Path) -> Iterator[list[str]]:
    """The fields of each line, less its gloss. The licence is on lines that start with a space."""
    return (line.partition("|")[0].split() for _, line in read_lines(path) if line[:1].strip())
