"""How often each test sets a system apart from simulated judges, be it their peer or worse."""

from collections import Counter

import numpy as np

from causalweb.core import stats

STUDIES = 1000
JUDGES_ACCURACY = 0.85
# Items, judges, the system's accuracy.
DESIGNS = [
    (50, 3, 0.85),
    (200, 3, 0.85),
    (200, 5, 0.85),
    (200, 10, 0.85),
    (200, 3, 0.75),
    (200, 3, 0.70),
]

rng = np.random.default_rng(0)


def simulate(items: int, judges: int, accuracy: float) -> stats.Standing:
    right = rng.random((items, judges + 1)) < [*[JUDGES_ACCURACY] * judges, accuracy]
    answers = (right == rng.integers(2, size=(items, 1))).tolist()
    ratings = stats.Ratings.from_rows(
        (str(item), str(judge), str(answer))
        for item, row in enumerate(answers)
        for judge, answer in enumerate(row[:-1])
    )
    margins = {str(item): row[-1] - 0.5 for item, row in enumerate(answers)}
    return stats.among_people(ratings, margins, positive="True", negative="False", most=0)


def main() -> None:
    print("| Items | Judges | System | Human range, p < 0.05 | Below | Above | Level | Too few |")
    print("|---" * 8 + "|")
    for items, judges, accuracy in DESIGNS:
        standings = [simulate(items, judges, accuracy) for _ in range(STUDIES)]
        chances = [standing.range_probability.value for standing in standings]
        verdicts = Counter(standing.verdict.value for standing in standings)
        counts = [sum(chance is not None and chance < 0.05 for chance in chances)]
        counts += [verdicts[name] for name in ("below", "above", "level", "too_few")]
        shares = " | ".join(f"{count / STUDIES:.1%}" for count in counts)
        print(f"| {items} | {judges} | {accuracy:.0%} right | {shares} |", flush=True)


if __name__ == "__main__":
    main()
