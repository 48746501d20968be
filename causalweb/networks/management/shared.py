"""Options and wording that several commands have in common."""

from typing import Any

from django.core.management import CommandParser

from causalweb.core.network.strength import DEFAULT_WEIGHTS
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


def size_of(network: Network) -> dict[str, Any]:
    return {key: getattr(network, key) for key in ("name", "terms", "edges", "evidences", "digest")}


def describe_size(size: dict[str, Any]) -> str:
    return "{name}: {terms:,} terms, {edges:,} edges, {evidences:,} evidences.".format(**size)
