"""Write the lexicon's list of names from a WordNet 3.0 folder, such as Debian's wordnet-base.

python benchmarks/wordnet_names.py /usr/share/wordnet > causalweb/core/text/data/names.txt
"""

import sys
from pathlib import Path

PEOPLE_AND_PLACES = {"15", "18"}  # The numbers of WordNet's files noun.location and noun.person.
HEADER = """\
# Words that WordNet 3.0 (Princeton University) only ever writes with a capital, and lists as the
# name of a person or a place. Written by benchmarks/wordnet_names.py."""


def main(folder: Path) -> None:
    names, common = set(), set()
    for path in folder.glob("data.*"):
        for line in path.read_text().splitlines():
            if line.startswith(" "):
                continue
            _, file, _, count, *rest = line.partition("|")[0].split()
            words = [word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2]]
            common.update(word for word in words if word.islower())
            if file in PEOPLE_AND_PLACES and "@i" in rest:
                names.update(word.lower() for word in words if word.isalpha() and word.istitle())
    print(HEADER, *sorted(names - common), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
