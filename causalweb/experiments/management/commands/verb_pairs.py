from argparse import BooleanOptionalAction
from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser

from causalweb.core.experiments.verb_pairs import DEFAULT_MIN_COUNT, DEFAULT_SAMPLE
from causalweb.core.tables import in_words
from causalweb.experiments import actions, queries, serializers
from causalweb.experiments.management.base import CorpusCommand, link_to
from causalweb.experiments.models import VerbPair
from causalweb.web.numbers import significant

_SHOWN = 20
_SIDES = {"causal": 'With "because"', "other": "Without"}


class Command(CorpusCommand):
    help = (
        'Count ordered verb pairs in sentences with and without "because". They are ranked by '
        "Yule's Q. If it is stopped, the same command resumes it."
    )
    serializer = serializers.VerbCountOptionsSerializer

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "--min-count",
            metavar="K",
            type=int,
            help=f'List pairs in K or more sentences with "because". Default: {DEFAULT_MIN_COUNT}.',
        )
        add("--name", help="What the site calls the result. Default: the files' names.")
        add(
            "--sample",
            metavar="N",
            type=int,
            help=f"Parse up to N sentences of each side. Default: {DEFAULT_SAMPLE:,}.",
        )
        add(
            "--distinct",
            action=BooleanOptionalAction,
            help="Count a repeated sentence once, which is the default.",
        )
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        count = actions.count_verbs(**self.arguments(options))
        return {
            **serializers.VerbCountSerializer(count).data,
            **count.recipe["read"],
            "link": link_to(count),
            "trend": serializers.TrendSerializer(queries.trend_of(count)).data,
            "pairs": list(queries.pairs_of(count).values(*serializers.PAIR_COLUMNS)),
        }

    def describe(self, result: dict[str, Any]) -> str:
        return "\n".join([*in_words(result["recipe"]["read"]), *_lines(result)])


def _lines(result: dict[str, Any]) -> Iterator[str]:
    for side, title in _SIDES.items():
        counted = "{sentences:,} of {found:,} sentences counted, with {pairs:,} distinct pairs."
        yield f"{title}: {counted.format(**result[side])}"
    repeats = sum(result[side]["repeats"] for side in _SIDES)
    if repeats and not result["recipe"]["distinct"]:
        yield f"{repeats:,} of them repeat another. With --distinct, each counts once."
    floor = f'in {result["min_count"]:,} or more sentences with "because"'
    if pairs := result["pairs"]:
        yield f"Pairs {floor}: {len(pairs):,}. The baseline Q is {significant(result['baseline'])}."
        yield f"\n{'first':14} {'second':14} {'causal':>7} {'other':>7} {'Q':>7}  95% interval"
        for pair in pairs[:_SHOWN]:
            q, low, high = (significant(pair[key]) for key in ("q", "low", "high"))
            counts = "{first:14} {second:14} {causal:7,} {other:7,}".format(**pair)
            figures = f"{q:>7}  {low} to {high}"
            yield f"{counts} {f'undefined: {VerbPair.NO_Q}' if pair['q'] is None else figures}"
    else:
        yield f"No pair is {floor}. Give more text, or a lower --min-count."
    yield f"\nCurves and example sentences: {result['link']}"
