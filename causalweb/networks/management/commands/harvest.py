from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.management import CommandParser

from causalweb.core.claims import load_patterns
from causalweb.core.errors import InputError
from causalweb.core.tables import Account, in_words
from causalweb.core.text import load_cues
from causalweb.networks.actions import harvest_network
from causalweb.networks.corpora import CORPORA, portion_of
from causalweb.networks.management import shared
from causalweb.networks.models import Network
from causalweb.web import commands


class Command(commands.Command):
    help = "Harvest a network from text. If it is stopped, the same command resumes it."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--name", help="The new network's name. With --corpus, it is the key by default.")
        add(
            "--no-claims", action="store_true", help="Count word pairs alone, which is far quicker."
        )
        add("--patterns", metavar="FILE", type=Path, help="More patterns for claims.")
        shared.add_cues(parser)
        add("--span-length", metavar="N", type=int, default=10, help="In words. Default: 10.")
        add(
            "--count-unasserted",
            action="store_true",
            help="Count denied and asked statements too, as the paper does.",
        )
        add(
            "--window",
            metavar="W",
            type=int,
            help="Use no cues: pair each term with those up to W words after it.",
        )
        add(
            "--events",
            action="store_true",
            help='Keep frequent phrases of a verb and its object or adverb, such as "catch cold", '
            "as single terms.",
        )
        add(
            "--min-event-count",
            metavar="K",
            type=int,
            help="Keep those in K of the parsed sentences. Default: 3 to 5, by their number.",
        )
        add(
            "--memory",
            dest="memory_mb",
            metavar="MB",
            type=int,
            default=settings.HARVEST_MEMORY_MB,
            help="What each worker may use to sort and count. Default: %(default)s.",
        )
        shared.add_term_choices(parser)
        shared.add_corpus(parser, required=False)
        add = parser.add_argument_group("a public corpus, in place of paths").add_argument
        add("--corpus", metavar="KEY", help=f"{_catalog()}. Times are estimates for this machine.")
        add("--files", metavar="N", type=int, help="Take only its first N files.")

    def run(self, **options: Any) -> dict[str, Any]:
        own = ("span_length", "count_unasserted", "window", "min_event_count", "memory_mb")
        claims = not options["no_claims"] and options["window"] is None
        if options["patterns"] and not claims:
            raise InputError("--patterns is for claims, which --no-claims and --window leave out.")
        harvest = self._of_corpus(options, claims) if options["corpus"] else _of_paths(options)
        network = harvest(
            claims=claims,
            patterns=load_patterns(options["patterns"]) if options["patterns"] else None,
            cues=load_cues(options["cues"]),
            choices=shared.term_choices(options),
            events=options["events"] or options["min_event_count"] is not None,
            progress=self.progress,
            **{key: options[key] for key in own},
            **shared.corpus_options(options),
        )
        skipped = network.recipe.get("skipped", [])
        events = len(network.recipe.get("events", ()))
        found = network.report | network.recipe["read"] | {"skipped": skipped, "events": events}
        found["claim_stances"] = found.pop("claims", None) or {}
        if network.warning:
            found["warning"] = network.warning
        return shared.size_of(network) | found

    def describe(self, result: dict[str, Any]) -> str:
        return "\n".join([shared.describe_size(result), *_findings(result)])

    def _of_corpus(self, options: dict[str, Any], claims: bool) -> Callable[..., Network]:
        if options["paths"]:
            raise InputError("Give either paths or --corpus, not both.")
        portion = portion_of(options["corpus"], options["files"])
        time = portion.time_in_words(claims=claims, cores=options["workers"])
        self.progress(
            f"{portion} ({portion.corpus.licence}): about {portion.size_in_words} to fetch, "
            f"and an estimated {time} to harvest"
        )
        return partial(portion.harvest, options["name"] or portion.corpus.key)


def _of_paths(options: dict[str, Any]) -> Callable[..., Network]:
    if not options["paths"]:
        keys = ", ".join(corpus.key for corpus in CORPORA)
        raise InputError(f"Give the paths of some text, or --corpus with one of {keys}.")
    if options["files"] is not None:
        raise InputError("--files goes with --corpus. Of paths, give only those that you want.")
    if options["name"] is None:
        raise InputError("Give the new network a name, with --name.")
    return partial(harvest_network, options["paths"], options["name"])


def _catalog() -> str:
    return "; ".join(
        f"{corpus.key} ({corpus.whole.size_in_words}, {corpus.whole.time_in_words()}, "
        f"{corpus.licence})"
        for corpus in CORPORA
    )


def _findings(result: dict[str, Any]) -> Iterator[str]:
    yield "Content hash: {digest}".format(**result)
    yield from in_words(cast(Account, result))
    yield "Documents read: {documents:,}.".format(**result)
    if foreign := result["other_language"]:
        yield f"Left out {foreign:,} of {result['documents']:,} documents as not English."
    yield from (f"Passed over {what} ({count:,})." for what, count in result["passed_over"].items())
    yield from (f"Skipped {file['problem']}" for file in result["skipped"])
    counted, denied, asked = result["statements"], result["denied"], result["asked"]
    if counted:
        yield f"{counted:,} statements counted; {denied:,} denied, {asked:,} asked."
    if stances := result["claim_stances"]:
        yield f"Claims: {', '.join(f'{count:,} {stance}' for stance, count in stances.items())}."
    if result["events"]:
        yield "Phrases kept as events: {events:,}.".format(**result)
    yield from (f"Dropped {count:,} because {why}." for why, count in result["dropped"].items())
    if words := result["dropped_words"]:
        listed = ", ".join(f"{word} ({count:,})" for word, count in words)
        yield f"The commonest words that are not terms: {listed}."
        yield "To keep such words, harvest with --terms FILE or --open-vocabulary."
    if "warning" in result:
        yield result["warning"]
