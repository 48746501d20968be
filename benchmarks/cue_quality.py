"""Precision and recall of the cues against two sets of sentences that people labelled.

python benchmarks/cue_quality.py DATA [--part development|held-out] [--errors]

DATA holds cue-gold/ (the Causal News Corpus) and semeval/TRAIN_FILE.TXT. A sentence's hash puts it
in one half or the other. Errors are shown for the development half only.
"""

import argparse
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from causalweb.core.items.semeval import unmark
from causalweb.core.tables import read_table
from causalweb.core.text import Extractor, Statement, default_lexicon, load_cues

Span = tuple[int, int]
FEWEST_CASES = 20


@dataclass(frozen=True)
class Case:
    """`links` are the labelled (cause, effect) spans. Where people judged only one pair of spans,
    it is `judged`, and a statement that does not join those two is neither right nor wrong."""

    sentence: str
    links: list[tuple[Span, Span]]
    judged: tuple[Span, Span] | None = None

    @property
    def part(self) -> str:
        odd = hashlib.sha256(self.sentence.encode()).digest()[0] % 2
        return "held-out" if odd else "development"


def untokenised(text: str) -> str:
    """The news sentences come with a space around every mark, as no text in the wild does."""
    text = re.sub(r" (?=(?:</?\w+>)*(?:[,.;:?!)]|n't|['’]s\b))", "", text)
    return text.replace("( ", "(").replace("`` ", '"').replace(" ''", '"')


def causal_news(data: Path) -> Iterator[Case]:
    links = defaultdict(list)
    spans = read_table(data / "cue-gold/causal-news-spans.csv")
    for row in spans.rows:
        marked = untokenised(re.sub(r"</?SIG\d>", "", row.cells[spans.column("text_w_pairs")]))
        sentence, link = unmark(marked.replace("ARG0>", "e1>").replace("ARG1>", "e2>"))
        links[sentence].append(link)
    yield from (Case(*entry) for entry in links.items())
    sentences = read_table(data / "cue-gold/causal-news-sentences.csv")
    for row in sentences.rows:
        sentence = untokenised(row.cells[sentences.column("text")])
        if row.cells[sentences.column("label")] == "0" and sentence not in links:
            yield Case(sentence, [])


def semeval(data: Path) -> Iterator[Case]:
    text = (data / "semeval/TRAIN_FILE.TXT").read_text()
    for marked, relation in re.findall(r'^\d+\t"(.*)"\n(.*)', text, re.MULTILINE):
        sentence, pair = unmark(" ".join(marked.split()))
        links = {"Cause-Effect(e1,e2)": [pair], "Cause-Effect(e2,e1)": [pair[::-1]]}
        yield Case(sentence, links.get(relation, []), pair)


def joins(statement: Statement, link: tuple[Span, Span], offset: int) -> bool:
    """Whether each of its spans has more of its own side of the link than of the other."""

    def shared(ours: Span, theirs: Span) -> int:
        return max(0, min(ours[1] + offset, theirs[1]) - max(ours[0] + offset, theirs[0]))

    (cause, effect), first, second = link, statement.cause_span, statement.effect_span
    return shared(first, cause) > shared(first, effect) and (
        shared(second, effect) > shared(second, cause)
    )


def measure(cases: list[Case], extractor: Extractor, *, show_errors: bool) -> None:
    found, right, recalled = Counter[str](), Counter[str](), 0
    for case in cases:
        met = set()
        for statement in (s for s in extractor.statements(case.sentence) if s.asserted):
            offset = case.sentence.find(statement.sentence)
            pair = case.judged
            if pair and not any(joins(statement, way, offset) for way in (pair, pair[::-1])):
                continue
            matched = {link for link in case.links if joins(statement, link, offset)}
            met |= matched
            found[statement.group] += 1
            right[statement.group] += bool(matched)
            if show_errors and not matched:
                print(f"    wrong [{statement.cue}] {case.sentence}")
        recalled += len(met)
        if show_errors and case.judged and case.links and not met:
            print(f"    missed {case.sentence}")
    links = sum(len(case.links) for case in cases)
    print(f"  precision {share(right.total(), found.total())}, recall {share(recalled, links)}")
    for group, number in found.most_common():
        if number >= FEWEST_CASES:
            print(f"  precision of {group}: {share(right[group], number)}")


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part} of {whole})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["development", "held-out"], default="development")
    parser.add_argument("--cues", nargs="+", default=["paper", "extended"])
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    if options.errors and options.part != "development":
        parser.error("the held-out errors stay unread")
    for read in (causal_news, semeval):
        cases = [case for case in read(options.data) if case.part == options.part]
        for cues in options.cues:
            print(f"{read.__name__}, {len(cases):,} {options.part} sentences, {cues} cues")
            extractor = Extractor(load_cues(cues), default_lexicon())
            measure(cases, extractor, show_errors=options.errors)


if __name__ == "__main__":
    main()
