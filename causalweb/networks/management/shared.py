"""Options and wording that several commands have in common."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from causalweb.core.corpus import Options
from causalweb.core.network.strength import DEFAULT_WEIGHTS
from causalweb.core.text import TermChoices
from causalweb.networks.models import STARTER, Network


def add_network(parser: CommandParser) -> None:
    parser.add_argument("--network", default=STARTER, help="Default: %(default)s.")


def add_weights(parser: CommandParser) -> None:
    parser.add_argument(
        "--lambda",
        dest="lambda_",
        metavar="L",
        type=float,
        default=DEFAULT_WEIGHTS.lambda_,
        help="From 0 (sufficiency alone) to 1 (necessity alone). Default: %(default)s.",
    )
    parser.add_argument(
        "--alpha",
        metavar="A",
        type=float,
        default=DEFAULT_WEIGHTS.alpha,
        help="From 0 to 1: how far common terms are held down. Default: %(default)s.",
    )


def add_cues(parser: CommandParser) -> None:
    parser.add_argument("--cues", default="paper", help="paper (the default), extended or a file.")


def add_term_choices(parser: CommandParser) -> None:
    group = parser.add_argument_group("terms")
    group.add_argument("--terms", metavar="FILE", type=Path, help="More terms, one a line.")
    group.add_argument(
        "--stop-words", metavar="FILE", type=Path, help="More words to leave out, one a line."
    )
    group.add_argument(
        "--open-vocabulary", action="store_true", help="Keep words that WordNet lacks, and names."
    )


def term_choices(options: dict[str, Any]) -> TermChoices:
    return TermChoices.from_files(
        options["terms"], options["stop_words"], open_vocabulary=options["open_vocabulary"]
    )


def add_corpus(parser: CommandParser, *, required: bool = True) -> None:
    """The paths of a corpus, and the options of `core.corpus.map_corpus`."""
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+" if required else "*",
        help="A file, a folder, a quoted pattern or a URL.",
    )
    add = parser.add_argument_group("reading").add_argument
    add("--text-column", metavar="NAME", help="In a table. Default: text, content, body, sentence.")
    add("--sheet", metavar="NAME", help="Of a workbook with several.")
    add("--any-language", action="store_true", help="Keep documents that seem not to be English.")
    add("--skip-broken", action="store_true", help="Leave a broken file out, rather than stop.")
    add = parser.add_argument_group("running").add_argument
    add("--workers", metavar="K", type=int, help="Processes to use. Default: every core.")
    add("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
    add(
        "--work-folder",
        metavar="FOLDER",
        type=Path,
        default=settings.HOME / "shards",
        help="Where finished shards wait. A cluster's workers must all see it.",
    )


def corpus_options(options: dict[str, Any]) -> dict[str, Any]:
    return {key: options[key] for key in Options.__annotations__ if key in options}


def size_of(network: Network) -> dict[str, Any]:
    keys = ("name", "terms", "edges", "evidences", "claims", "links", "digest")
    corrections = network.corrections.in_force().count()
    return {key: getattr(network, key) for key in keys} | {"corrections": corrections}


def describe_size(size: dict[str, Any]) -> str:
    pairs = "{name}: {terms:,} terms, {edges:,} edges, {evidences:,} evidences"
    links = "; {claims:,} claims in {links:,} links" if size["claims"] else ""
    corrections = " Corrections in force: {corrections:,}." if size["corrections"] else ""
    return f"{pairs}{links}.{corrections}".format(**size)
