"""Build the starter network: the paper's cues over a corpus, as counts alone.

python benchmarks/starter.py CORPUS FILE.cwn
"""

import argparse
from dataclasses import replace
from pathlib import Path

from causalweb.core.corpus import harvest
from causalweb.core.network import write_network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    with harvest([options.corpus]) as result:
        network, report = result.network, result.report
    write_network(replace(network, groups={}), options.file)
    print(f"{report.statements:,} statements; {report.denied:,} denied, {report.asked:,} asked")
    print(f"{len(network.vocabulary):,} terms, {network.counts.nnz:,} edges")
    print(f"digest {network.digest}")


if __name__ == "__main__":
    main()
