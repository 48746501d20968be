from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.errors import InputError, quoted
from causalweb.core.ratings import read_ratings
from causalweb.core.stats import Estimate, Level, agreement
from causalweb.web import commands

FIGURES = {
    "raw": "Raw agreement",
    "alpha": "Krippendorff's alpha ({level})",
    "fleiss_kappa": "Fleiss's kappa",
    "mean_cohen_kappa": "Mean Cohen's kappa",
}
NAMES_SHOWN = 8


class Command(commands.Command):
    help = "Measure how well the judges in a table of ratings agree."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, TSV, XLSX or JSON Lines, long or wide.")
        parser.add_argument(
            "--level",
            choices=[level.value for level in Level],
            default=Level.NOMINAL.value,
            help="What the labels measure, for Krippendorff's alpha (default: %(default)s).",
        )
        for role in ("item", "judge", "label"):
            parser.add_argument(f"--{role}", metavar="COLUMN", help=f"The column with the {role}.")
        parser.add_argument("--seed", type=int, default=0, help="For the intervals (default: 0).")

    def run(self, **options: Any) -> dict[str, Any]:
        if options["seed"] < 0:
            raise InputError(f"--seed is {options['seed']}. Choose 0 or more.")
        ratings = read_ratings(
            options["file"], item=options["item"], judge=options["judge"], label=options["label"]
        )
        result = agreement(ratings, level=options["level"], seed=options["seed"])
        figures: dict[str, Estimate] = {key: getattr(result, key) for key in FIGURES}
        return {
            "items": len(ratings.items),
            "shared_items": result.raw.n,
            "judges": len(ratings.judges),
            "judgments": len(ratings),
            "missing": ratings.missing,
            "repeats": ratings.repeats,
            "level": result.level,
            **{key: figure.value for key, figure in figures.items()},
            "intervals": {key: figure.interval for key, figure in figures.items()},
            "reasons": {key: figure.reason for key, figure in figures.items() if figure.reason},
            "warnings": result.warnings,
            "judge_names": ratings.judges,
            "labels": ratings.labels,
        }

    def describe(self, result: dict[str, Any]) -> str:
        rows = {
            "Items": f"{result['items']:,} ({result['shared_items']:,} with two answers or more)",
            "Judges": _listing(result["judge_names"]),
            "Labels": _listing(result["labels"]),
            "Judgments": f"{result['judgments']:,} ({result['missing']:,} missing answers)",
            "": "",
            **{title.format_map(result): _figure(result, key) for key, title in FIGURES.items()},
        }
        lines = [f"{title:<33}{text}".rstrip() for title, text in rows.items()]
        lines += ["", "In brackets: 95% bootstrap intervals over items."]
        return "\n".join(lines + [f"Warning: {warning}" for warning in result["warnings"]])


def _figure(result: dict[str, Any], key: str) -> str:
    interval, reason = result["intervals"][key], result["reasons"].get(key)
    figure = Estimate(result[key], interval, result["shared_items"], reason)
    return (
        f"{figure} (no interval: {reason})" if reason and result[key] is not None else str(figure)
    )


def _listing(names: tuple[str, ...]) -> str:
    """Enough of the names to see that the right columns were read."""
    shown = ", ".join(quoted(name, longest=20) for name in names[:NAMES_SHOWN])
    return f"{len(names):,} ({shown}{', ...' if len(names) > NAMES_SHOWN else ''})"
