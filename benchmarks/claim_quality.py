"""Precision and recall of claims against three sets of sentences that people labelled.

python benchmarks/claim_quality.py DATA [--part development|held-out] [--errors]

DATA holds claim-gold/ and cue-gold/. A sentence's hash puts it in one half or the other. Errors are
shown for the development half only.
"""

import argparse
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from causalweb.core.claims import Claim, ClaimExtractor, ClaimStance, Relation, load_patterns
from causalweb.core.text.sentences import sentence_around, split_sentences
from causalweb.core.text.wordlists import STOP_WORDS
from causalweb.core.text.wordnet import wordnet


class Pair(NamedTuple):
    cause: str
    effect: str
    inhibits: bool = False


@dataclass(frozen=True)
class Case:
    sentence: str
    pairs: list[Pair]

    @property
    def part(self) -> str:
        odd = hashlib.sha256(self.sentence.encode()).digest()[0] % 2
        return "held-out" if odd else "development"


class Figures(NamedTuple):
    right: int
    found: int
    recalled: int
    labelled: int


def scite(data: Path) -> Iterator[Case]:
    for line in (data / "claim-gold/scite.jsonl").read_text().splitlines():
        record = json.loads(line)
        yield Case(record["text"], [Pair(**pair) for pair in record["pairs"]])


def because(data: Path) -> Iterator[Case]:
    """Every sentence of BECauSE, with its pairs whose degree is Inhibit."""
    for path in sorted(data.glob("claim-gold/because/*/*.ann")):
        text, notes = path.with_suffix(".txt").read_text().replace("\n", " "), path.read_text()
        spans = {
            t: (int(n), s) for t, n, s in re.findall(r"^(T\d+)\t\S+ (\d+).*\t(.*)", notes, re.M)
        }
        pairs = defaultdict(list)
        for event in re.findall(r"Degree (E\d+) Inhibit", notes):
            roles = dict(re.findall(r"(\w+):(T\d+)", re.findall(rf"^{event}\t.*", notes, re.M)[0]))
            if {"Cause", "Effect"} <= roles.keys():
                (place, cause), (_, effect) = spans[roles["Cause"]], spans[roles["Effect"]]
                start, end = sentence_around(text, place, earliest=0)
                pairs[text[start:end].strip()].append(Pair(cause, effect, inhibits=True))
        yield from (Case(sentence, pairs[sentence]) for sentence in split_sentences(text))


def news(data: Path) -> Iterator[Case]:
    from cue_quality import causal_news

    for case in causal_news(data):
        texts = [[case.sentence[slice(*span)] for span in link] for link in case.links]
        yield Case(case.sentence, [Pair(*pair) for pair in texts])


def content_words(text: str) -> set[str]:
    return set(map(wordnet().lemma, set(re.findall(r"\w+", text.lower())) - STOP_WORDS))


def states(claim: Claim, pair: Pair) -> bool:
    """Whether its concepts have a word in common with the labelled phrases, at both ends."""
    ends = (claim.cause, pair.cause), (claim.effect, pair.effect)
    return all(content_words(ours) & content_words(theirs) for ours, theirs in ends)


def measure(cases: list[Case], relation: Relation, *, show_errors: bool = False) -> Figures:
    right = found = recalled = 0
    readings = ClaimExtractor(load_patterns()).claims_in((case.sentence, "") for case in cases)
    for case, reading in zip(cases, readings, strict=True):
        claims = [c for c in reading if (c.relation, c.stance) == (relation, ClaimStance.ASSERTED)]
        wrong = [c for c in claims if not any(states(c, pair) for pair in case.pairs)]
        missed = [pair for pair in case.pairs if not any(states(c, pair) for c in claims)]
        found += len(claims)
        right += len(claims) - len(wrong)
        recalled += len(case.pairs) - len(missed)
        if show_errors and (wrong or missed):
            print(f"  {case.sentence}")
            print(*(f"    wrong {c.cause} [{c.cue}] {c.effect}\n" for c in wrong), sep="", end="")
            print(*(f"    missed {p.cause} -> {p.effect}\n" for p in missed), sep="", end="")
    return Figures(right, found, recalled, sum(len(case.pairs) for case in cases))


def share(part: int, whole: int) -> str:
    return f"{part / (whole or 1):.1%} ({part} of {whole})"


def main() -> None:
    sets = {"scite": (scite, "causes"), "because": (because, "prevents"), "news": (news, "causes")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["development", "held-out"], default="development")
    parser.add_argument("--sets", nargs="+", choices=sets, default=list(sets))
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    if options.errors and options.part != "development":
        parser.error("the held-out errors stay unread")
    for name in options.sets:
        read, relation = sets[name]
        cases = [case for case in read(options.data) if case.part == options.part]
        right, found, recalled, labelled = measure(cases, relation, show_errors=options.errors)
        print(f"{name}, {len(cases):,} {options.part} sentences, {relation}:", end=" ")
        print(f"precision {share(right, found)}, recall {share(recalled, labelled)}")


if __name__ == "__main__":
    main()
