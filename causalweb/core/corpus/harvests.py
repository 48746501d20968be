"""The harvest: a job is mapped over the corpus, and its shards are merged into a network."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from causalweb.core.claims import ClaimStance, PatternSet, SourcedClaim, load_patterns
from causalweb.core.claims.links import Links
from causalweb.core.corpus.counter import PairCounter
from causalweb.core.corpus.extraction import ClaimJob, CueJob, WindowJob
from causalweb.core.corpus.merge import REPEATED, StatementReader, merge, merge_claims
from causalweb.core.corpus.readers.documents import with_counts
from causalweb.core.corpus.shards import WORTH_PARSERS, WORTH_WORKERS, Mapped, Options, map_corpus
from causalweb.core.corpus.sources import Given
from causalweb.core.errors import InputError, quoted
from causalweb.core.network import Network
from causalweb.core.parsing.pipeline import find_pipeline, pipeline_name
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.text import CueSet, Dropped, Stance, TermChoices, load_cues

DEFAULT_MEMORY_MB = 256

_WORDS_REPORTED = 100


@dataclass(frozen=True)
class Report:
    """`statements` are those in the counts. `dropped` holds, by reason, cues that gave none.

    `dropped_words` are the commonest words that would have been paired, were they terms.
    `passed_over` holds, by reason, the records and rows of the files that gave no text.
    `claims` counts those kept by stance, and is empty if none were looked for.
    """

    statements: int
    denied: int
    asked: int
    dropped: Mapping[str, int]
    documents: int
    other_language: int
    dropped_words: Sequence[tuple[str, int]]
    passed_over: Mapping[str, int] = field(default_factory=dict)
    claims: Mapping[str, int] = field(default_factory=dict)
    repeated_claims: int = 0


@dataclass(frozen=True)
class Harvest:
    """The result of `harvest`. Its two readers work any number of times until the `with` ends.

    `statements()` gives every one kept, denied and asked ones too, by source name and then in text
    order. `claims()` gives every one kept, of every stance, a link at a time.
    """

    network: Network
    report: Report
    statements: StatementReader
    claims: Callable[[], Iterator[SourcedClaim]]


@contextmanager
def harvest(
    paths: Iterable[Given],
    *,
    cues: CueSet | None = None,
    span_length: int = 10,
    count_unasserted: bool = False,
    window: int | None = None,
    choices: TermChoices | None = None,
    claims: bool = False,
    patterns: PatternSet | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Iterator[Harvest]:
    """Harvest by the paper's cues or those given or, with a `window`, by nearness alone.

    With `claims`, the same pass reads claims too, by our patterns or those given.
    """
    if memory_mb < 1:
        raise InputError(f"A harvest cannot run in {memory_mb} MB. Give 1 or more.")
    if claims and window is not None:
        raise InputError("A window pairs words by nearness, so it gives no claims. Choose one.")
    claim_job = None
    if claims:
        find_pipeline(progress)
        claim_job = ClaimJob(patterns or load_patterns(), pipeline_name())
    job: CueJob | WindowJob
    choices = choices or TermChoices()
    if window is None:
        job = CueJob(cues or load_cues("paper"), span_length, choices, count_unasserted, claim_job)
        step = "Finding statements and claims" if claims else "Finding statements"
    else:
        job, step = WindowJob(window, choices), "Finding terms"
    memory, worth = memory_mb * 10**6, WORTH_PARSERS if claims else WORTH_WORKERS
    mapped: Mapped[Any]
    with map_corpus(
        job, paths, step=step, progress=progress, worth_workers=worth, **options
    ) as mapped:
        counter, statements = merge(job, mapped, memory=memory, progress=progress)
        report = _report(counter, mapped, count_unasserted=count_unasserted)
        result = Harvest(counter.network(mapped.recipe), report, statements, lambda: iter(()))
        del counter
        if claims:
            result = _with_claims(result, mapped, memory, progress)
        if result.network.counts.nnz or result.report.claims.get(ClaimStance.ASSERTED):
            yield result
            return
    raise _nothing_found(result.report, mapped.recipe)


def _with_claims(result: Harvest, mapped: Mapped[Any], memory: int, progress: Progress) -> Harvest:
    counts, buckets = merge_claims(mapped, memory=memory, progress=progress)
    kept = {stance.value: counts[stance] for stance in ClaimStance}
    claims = counted(buckets.claims(), progress, "Linking claims", sum(kept.values()))
    return Harvest(
        replace(result.network, links=Links.from_claims(claims)),
        replace(result.report, claims=kept, repeated_claims=counts[REPEATED]),
        result.statements,
        buckets.claims,
    )


def _report(counter: PairCounter, mapped: Mapped[Any], *, count_unasserted: bool) -> Report:
    events = counter.events
    counted = list(Stance) if count_unasserted else [Stance.ASSERTED]
    words = sorted(counter.lost.items(), key=lambda entry: (-entry[1], entry[0]))
    return Report(
        statements=sum(events[stance] for stance in counted),
        denied=events[Stance.DENIED],
        asked=events[Stance.ASKED],
        dropped={reason.value: events[reason] for reason in sorted(Dropped) if events[reason]},
        documents=mapped.documents,
        other_language=mapped.foreign,
        dropped_words=words[:_WORDS_REPORTED],
        passed_over=mapped.passed_over,
    )


def _nothing_found(report: Report, recipe: Mapping[str, Any]) -> InputError:
    if "window" in recipe:
        problem = "no two terms stand within a window of each other"
    else:
        problem = f"the cue set {quoted(recipe['cues'])} finds no causal statement to count"
    if report.claims:
        problem += ", and no claim is asserted"
    tallies = {
        "documents in another language": report.other_language,
        "broken files": len(recipe.get("skipped", ())),
        **report.passed_over,
        **report.dropped,
        "denied": report.denied,
        "asked": report.asked,
        **{f"{stance} claims": count for stance, count in report.claims.items()},
    }
    if reasons := with_counts(tallies):
        problem += f" ({reasons})"
    problem += ". Check that the text is English prose, or try more text or more cues."
    if words := ", ".join(word for word, _ in report.dropped_words[:5]):
        problem += f" These words are not terms, unless the vocabulary is open: {words}."
    if len(sources := recipe["sources"]) == 1:
        return InputError(f"{sources[0]['name']}: {problem}")
    return InputError(f"In these {len(sources):,} files, {problem}")
