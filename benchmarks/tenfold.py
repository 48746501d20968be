"""Write a network with ten times the links of another, for timing the pages of claims.

python benchmarks/tenfold.py FILE.cwn TENFOLD.cwn

Each claim is copied nine times, into documents of their own and with its rarer concept made
narrower. So every concept, and every link, gathers ten times the claims that it did.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from causalweb.core.claims import SourcedClaim
from causalweb.core.claims.links import Links
from causalweb.core.network import read_network, write_network


def tenfold(claims: list[SourcedClaim]) -> Iterator[SourcedClaim]:
    uses = Counter(end for claim in claims for end in (claim.cause, claim.effect))
    for claim in claims:
        yield claim
        rarer = "cause" if uses[claim.cause] < uses[claim.effect] else "effect"
        for copy in range(1, 10):
            document = replace(claim.document, title=f"{claim.document.title} ({copy})")
            narrower = {rarer: f"kind{copy} {getattr(claim, rarer)}"}
            yield replace(claim, document=document, **narrower)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("tenfold", type=Path)
    options = parser.parse_args()
    network = read_network(options.file)
    links = Links.from_claims(tenfold(list(network.links)))
    write_network(replace(network, links=links), options.tenfold)
    print(f"{links.claim_count:,} claims in {links.link_count:,} links")


if __name__ == "__main__":
    main()
