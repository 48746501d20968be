"""Build the starter network: both layers of a corpus, without its sentences.

python benchmarks/starter.py FILE.cwn CORPUS... [--sample FILE]

`--sample` also writes 100 asserted claims, drawn at random, with their sentences to check them by.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from causalweb.core.claims import ClaimStance
from causalweb.core.corpus import Harvest, harvest
from causalweb.core.network import write_network


def sample(result: Harvest, size: int = 100) -> str:
    asserted = [claim for claim in result.claims() if claim.stance is ClaimStance.ASSERTED]
    drawn = random.Random(0).sample(asserted, size)
    return "".join(f"{c.cause}\t{c.relation}\t{c.effect}\t{c.sentence}\n" for c in drawn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--sample", type=Path)
    options = parser.parse_args()
    with harvest(options.corpus, claims=True) as result:
        network, report = result.network, result.report
        if options.sample:
            options.sample.write_text(sample(result))
    write_network(replace(network, groups={}), options.file)
    print(f"{report.statements:,} statements; {report.denied:,} denied, {report.asked:,} asked")
    print(f"{len(network.vocabulary):,} terms, {network.counts.nnz:,} edges")
    print(f"claims {report.claims}, and {report.repeated_claims:,} repeats")
    print(f"{network.links.link_count:,} links, {len(network.links.concepts):,} concepts")
    print(f"digest {network.digest}")


if __name__ == "__main__":
    main()
