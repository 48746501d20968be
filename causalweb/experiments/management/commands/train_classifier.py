from typing import Any

from django.core.management import CommandParser

from causalweb.core.experiments.trials import DEFAULT_SAMPLE
from causalweb.core.stats import Estimate
from causalweb.core.tables import in_words
from causalweb.experiments import actions, serializers
from causalweb.experiments.management.base import CorpusCommand, link_to


class Command(CorpusCommand):
    help = (
        'Train the classifier of "because" against "but", and hold it against chance. The system '
        "because-but then learns from the same examples."
    )
    serializer = serializers.TrainingOptionsSerializer

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--name", required=True, help="The name of the new dataset of examples.")
        add(
            "--sample",
            metavar="N",
            type=int,
            help=f"Parse up to N sentences for each connective. Default: {DEFAULT_SAMPLE:,}.",
        )
        add(
            "--questions",
            metavar="DATASET",
            help=f"Choice items to answer too. Default: {actions.DEFAULT_QUESTIONS}.",
        )
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        trained = actions.train_classifier(**self.arguments(options))
        return {
            **serializers.TrainingSerializer(trained).data,
            **trained.recipe["read"],
            "link": link_to(trained),
        }

    def describe(self, result: dict[str, Any]) -> str:
        questions = result["questions"] or f"{actions.DEFAULT_QUESTIONS} (could not be fetched)"
        name, examples = result["name"], result["examples"]
        lines = [
            *in_words(result["recipe"]["read"]),
            f"{name}: {examples:,} clause pairs, half of each connective. Chance is 50%.\n",
            f"{'features':24} {'rounds':>6}  {'held-out sentences':24} {questions}",
        ]
        for trial in result["trials"]:
            held_out, asked = (Estimate(**trial[test]) for test in ("held_out", "questions"))
            figures = f"{trial['rounds']:6,}  {format(held_out, '.1%'):24} {asked:.1%}"
            if asked.n:
                figures += f" of {asked.n:,}; {trial['covered']:,} covered, {trial['ties']:,} ties"
            if held_out.value is None:
                figures = "unavailable: install wordnet-base, or set CAUSALWEB_WORDNET"
            lines.append(f"{trial['features']:24} {figures}")
        return "\n".join([*lines, f"\nThe heaviest features: {result['link']}"])
