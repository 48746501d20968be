"""A stored network's verdicts on textbook pairs, against what a textbook would say.

python benchmarks/verdicts.py NETWORK [--part development|held-out|second-held-out]

The pairs are model-labelled, and were written down before their verdicts were seen. Tune the rules
on the development part only. A label is "disputed" where textbooks differ, and any verdict passes.
"""

import argparse
import csv
import os
from pathlib import Path

import django

PAIRS = Path(__file__).with_name("textbook_pairs.tsv")
PARTS = ("development", "held-out", "second-held-out")


def measure(name: str, pairs: list[dict[str, str]]) -> None:
    from causalweb.networks.claims import claims_of
    from causalweb.networks.queries import get_network
    from explorer.queries.links import link_between

    claims, covered, given, wrong = claims_of(get_network(name)), 0, 0, 0
    for pair in pairs:
        cause, effect = claims.find(pair["cause"]), claims.find(pair["effect"])
        print(f"{pair['cause']} -> {pair['effect']}")
        if not (cause and effect):
            continue
        case = link_between(claims, cause, effect).case
        verdicts = {"necessary": case.necessary, "sufficient": case.sufficient}
        clear = {question: v for question, v in verdicts.items() if v.answer != "unclear"}
        covered, given = covered + bool(clear), given + len(clear)
        for question, verdict in clear.items():
            is_wrong = pair[question] not in (verdict.answer, "disputed")
            wrong += is_wrong
            print(f"  {'WRONG ' * is_wrong}{question}: {verdict.answer}. {verdict.reason}")
    print(
        f"{covered} of {len(pairs)} pairs have a verdict. Of {given} verdicts, {wrong} are wrong."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("--part", choices=PARTS, default="development")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    with PAIRS.open(encoding="utf-8") as lines:
        pairs = [
            row for row in csv.DictReader(lines, delimiter="\t") if row["part"] == options.part
        ]
    measure(options.network, pairs)


if __name__ == "__main__":
    main()
