"""Write the word lists that come from a WordNet 3.0 folder, such as Debian's wordnet-base.

python benchmarks/wordnet_lists.py /usr/share/wordnet
"""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

CORE = Path(__file__).parent.parent / "causalweb" / "core"
CREDIT = "From WordNet 3.0 (Princeton University). Written by benchmarks/wordnet_lists.py."

# The numbers of WordNet's files of nouns.
ACT, ANIMAL, ARTIFACT, ATTRIBUTE, BODY, COGNITION, COMMUNICATION, EVENT, FEELING = range(4, 13)
FOOD, GROUP, LOCATION, MOTIVE, OBJECT, PERSON, PHENOMENON, PLANT, POSSESSION = range(13, 22)
PROCESS, QUANTITY, RELATION, SHAPE, STATE, SUBSTANCE, TIME = range(22, 29)
OUTCOMES = {EVENT, FEELING, PHENOMENON, PROCESS, STATE}
AILMENTS = "pathological state", "symptom", "disorder", "injury", "pain"


@dataclass(frozen=True, eq=False)
class Synset:
    file: int
    words: list[str]
    pointers: list[tuple[str, str]]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets = dict(_synsets(folder))
        self.senses: dict[str, list[Synset]] = {}
        for line in _lines(folder / "index.noun"):
            word, _, count, *rest = line.split()
            offsets = rest[-int(count) :]
            self.senses[word.replace("_", " ")] = [self.synsets[f"{o}n"] for o in offsets]
        self.uses: Counter[str] = Counter()
        for line in _lines(folder / "cntlist.rev"):
            key, _, count = line.split()
            self.uses[key.partition(":")[0].replace("_", " ")] += int(count)

    def linked(self, synset: Synset, *symbols: str) -> list[Synset]:
        return [self.synsets[key] for symbol, key in synset.pointers if symbol in symbols]

    def below(self, *roots: str) -> set[Synset]:
        """The hyponyms of senses given as "word" or "word#2", and those senses."""
        found, waiting = set(), [self._sense(root) for root in roots]
        while waiting:
            found.add(synset := waiting.pop())
            waiting += self.linked(synset, "~")
        return found

    def common_nouns(self) -> Iterator[tuple[str, list[Synset]]]:
        for word, senses in self.senses.items():
            if (
                word.count(" ") < 2
                and word.replace(" ", "").isalpha()
                and (common := [s for s in senses if word in s.words])
            ):
                yield word, common

    def _sense(self, root: str) -> Synset:
        word, _, number = root.partition("#")
        return self.senses[word][int(number or 1) - 1]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith(" ")]


def _synsets(folder: Path) -> Iterator[tuple[str, Synset]]:
    for path in folder.glob("data.*"):
        for line in _lines(path):
            offset, file, part, count, *rest = line.partition("|")[0].split()
            end = 2 * int(count, 16)
            words = [word.partition("(")[0].replace("_", " ") for word in rest[:end:2]]
            fields = rest[end + 1 : end + 1 + 4 * int(rest[end])]
            pointers = [
                (s, o + p) for s, o, p in zip(*(fields[n::4] for n in range(3)), strict=True)
            ]
            yield offset + part.replace("s", "a"), Synset(int(file), words, pointers)


def names(wordnet: WordNet) -> set[str]:
    """Words that only ever have a capital, and name a person or a place."""
    synsets = wordnet.synsets.values()
    named = [s for s in synsets if s.file in (LOCATION, PERSON) and wordnet.linked(s, "@i")]
    found = {w.lower() for s in named for w in s.words if w.isalpha() and w.istitle()}
    return found - {word for synset in synsets for word in synset.words}


def peoples(wordnet: WordNet) -> set[str]:
    """Their nouns and adjectives, but for those that are also words without a capital."""
    groups = wordnet.below(
        *("inhabitant", "national", "native", "religious person", "person of color", "jew"),
        *("white", "african", "slav", "semite", "amerindian", "european", "celt", "anglo-saxon"),
        *("people", "ethnic group", "religion", "religion#2"),
    )
    lands = wordnet.below("country#2", "continent")
    named = groups.union(*(wordnet.linked(kind, "~i") for kind in lands))
    synsets = wordnet.synsets.values()
    adjectives = {s for s in synsets if named.intersection(wordnet.linked(s, "\\"))}
    words = {word for synset in groups | adjectives for word in synset.words if word.istitle()}
    found = {word.lower() for word in words if word.isalpha() and len(word) > 2}
    return found - {word for synset in synsets for word in synset.words}


def kinds(wordnet: WordNet) -> dict[str, set[str]]:
    """Nouns by what their two commonest senses are. Any sense makes an ailment."""
    ailments = wordnet.below(*AILMENTS)
    remedies = wordnet.below("medication", "medical care", "treatment", "surgery#4")
    body_parts = wordnet.below("body part")
    bodily = wordnet.below("bodily process")
    troubles = wordnet.below(
        "physical condition", "misfortune", "damage", "environmental condition"
    )
    traits = wordnet.below("bodily property", "cognitive state", "somesthesia#2", "somatesthesia")
    sensed = wordnet.below("sound", "sound#4", "smell#2", "smell")
    nouns = dict(wordnet.common_nouns())

    def having(*files: int, among: int = 2, phrases: bool = False) -> set[str]:
        found = {w for w, senses in nouns.items() if any(s.file in files for s in senses[:among])}
        return found if phrases else set(filter(str.isalpha, found))

    # With those that have capitals, such as "AIDS".
    illnesses = {w for w, s in wordnet.senses.items() if s[0] in ailments and w.isalpha()}
    actions = {word for word in having(ACT, PROCESS, among=9) if word.endswith(("tion", "sion"))}
    return {
        "ailment": {word for word, senses in nouns.items() if ailments.intersection(senses[:3])}
        | illnesses,
        "illness": illnesses | {word for word, senses in nouns.items() if senses[0] in ailments},
        "outcome": having(*OUTCOMES, phrases=True)
        | {w for w, s in nouns.items() if s[0] in traits},
        "process": having(PROCESS, among=3) | having(PHENOMENON) | having(EVENT, among=1),
        "bodily process": {w for w, senses in nouns.items() if bodily.intersection(senses[:3])},
        "act": having(EVENT) | having(ACT, among=1) | actions,
        "phenomenon": having(PHENOMENON, among=1)
        | {w for w, s in nouns.items() if s[0] in sensed and w.isalpha()},
        "quality": having(ATTRIBUTE, among=1),
        "speech": having(COMMUNICATION, among=1) & having(ACT),
        "trouble": {word for word, senses in nouns.items() if senses[0] in troubles},
        "feeling": having(FEELING),
        "person": having(PERSON, among=1),
        "collective": having(GROUP, LOCATION, among=1),
        "body part": {word for word, senses in nouns.items() if senses[0] in body_parts},
        "organ": having(BODY, among=1),
        "remedy": {w for w, senses in nouns.items() if senses[0] in remedies and w.isalpha()},
        "thing": having(ANIMAL, ARTIFACT, BODY, FOOD, PLANT, among=1) - having(ACT),
        "abstraction": having(COGNITION, COMMUNICATION, QUANTITY, RELATION, SHAPE, among=1),
        "time": having(TIME, among=1),
    }


def compounds(wordnet: WordNet) -> set[str]:
    """Phrases that are terms in their own right, as "heart attack" is and "heavy rain" is not."""
    return {
        phrase
        for phrase, senses in wordnet.senses.items()
        if 0 < phrase.count(" ") < 3 and phrase.replace(" ", "").isalpha()
        if senses[0].file in OUTCOMES | {ACT, BODY, FOOD, SUBSTANCE}
    }


def synonyms(wordnet: WordNet) -> Iterator[str]:
    """A word of one sense, and the first word whose commonest sense is that one."""
    ailments = wordnet.below(*AILMENTS)
    for word, senses in wordnet.senses.items():
        if len(senses) == 1 and senses[0].file in OUTCOMES and word.replace(" ", "").isalpha():
            others = (other.lower() for other in senses[0].words)
            usual = next(other for other in others if wordnet.senses[other][0] is senses[0])
            if usual != word and usual.replace(" ", "").isalpha():
                yield f"{word}={usual}"
    for word, senses in wordnet.common_nouns():  # "flooding" is a flood, and "smoking" no smoke
        gerund = word.removesuffix("e") + "ing"
        is_outcome = senses[0].file == PHENOMENON or senses[0] in ailments
        if (
            is_outcome
            and word.isalpha()
            and wordnet.uses[f"{word}%2"]
            and not wordnet.uses[f"{gerund}%1"]
        ):
            yield f"{gerund}={word}"


def write(path: str, about: str, sections: dict[str, Iterable[str]]) -> None:
    lines = textwrap.wrap(f"{about} {CREDIT}", 100, initial_indent="# ", subsequent_indent="# ")
    for name, entries in sections.items():
        lines += [f"[{name}]"] * bool(name) + sorted(entries)
    (CORE / path).write_text("\n".join([*lines, ""]))


def main(folder: Path) -> None:
    wordnet = WordNet(folder)
    about = "Words that only ever have a capital, and name a person or a place."
    write("text/data/names.txt", about, {"": names(wordnet)})
    about = "Words for nationalities, and for ethnic and religious groups."
    write("text/data/peoples.txt", about, {"": peoples(wordnet)})
    lists = {**kinds(wordnet), "compound": compounds(wordnet), "synonym": set(synonyms(wordnet))}
    write("claims/data/nouns.txt", "Nouns by kind, compounds and synonyms.", lists)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
