from typing import Any

from django.core.management import CommandParser

from causalweb.core.experiments.implicit import DEFAULT_SIZE, LABELS
from causalweb.datasets.queries import tag_counts
from causalweb.experiments import actions, serializers
from causalweb.experiments.management.base import CorpusCommand, link_to


class Command(CorpusCommand):
    help = "Sample clause pairs with no connective into a dataset for the CARMA study."
    serializer = serializers.ImplicitOptionsSerializer

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--name", required=True, help="The new dataset's name.")
        parser.add_argument(
            "--size",
            metavar="N",
            type=int,
            help=f"Up to N items each for {', '.join(LABELS)}. Default: {DEFAULT_SIZE}.",
        )
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = actions.sample_implicit(**self.arguments(options))
        return {
            "name": dataset.name,
            "kind": dataset.kind,
            "items": dataset.size,
            "connectives": dict.fromkeys(LABELS, 0) | tag_counts(dataset),
            "link": link_to(dataset),
        }

    def describe(self, result: dict[str, Any]) -> str:
        counts = ", ".join(f"{word} {count:,}" for word, count in result["connectives"].items())
        return (
            "{name}: {items:,} items. By connective: {counts}.\n"
            "To have them judged: causalweb create_study SLUG --dataset {name} --preset carma ..."
        ).format(counts=counts, **result)
