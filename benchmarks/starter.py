"""Build the starter network: both layers of a corpus, without its sentences.

python benchmarks/starter.py FILE.cwn CORPUS... [--sample FILE]

`--sample` also writes 100 asserted claims, drawn at random, with their sentences to check them by.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath
from urllib.parse import quote

from causalweb.core.claims import ClaimStance
from causalweb.core.claims.links import Links
from causalweb.core.corpus import Harvest, harvest
from causalweb.core.network import write_network
from causalweb.core.text import Document

# The files that give their documents no titles. A harvest takes each megabyte for a document.
COLLECTIONS = {
    "gutenberg-1900s": "Project Gutenberg books",
    "gutenberg-children": "Project Gutenberg children's books",
    "medquad": "NIH health answers (MedQuAD)",
    "openstax": "OpenStax textbooks",
    "simplewiki": "Simple English Wikipedia",
    "stackexchange": "Cooking and Biology Stack Exchange",
    "storybooks": "Pratham Books and African Storybook",
    "tatoeba": "Tatoeba sentences",
    "wikipedia": "English Wikipedia",
    "wikipedia-core": "English Wikipedia's core articles",
}
# Wikipedia goes from this to the article of that title, or else to the nearest ones.
ARTICLE = "https://en.wikipedia.org/wiki/Special:Search/"


def with_named_sources(links: Links) -> Links:
    """Each document with a title, and with the best spelling and address that a copy of it has."""
    claims = list(links)
    copies = defaultdict(list)
    for document in sorted({claim.document for claim in claims}):
        copies[document.key].append(document)

    @cache
    def named(document: Document) -> Document:
        file = PurePath(document.source).name.partition(".")[0]
        if not document.title:
            part = f", part {document.id}" if document.id else ""
            return replace(document, title=COLLECTIONS[file] + part)
        title = max((copy.title for copy in copies[document.key]), key=len)
        urls = [document.url]
        if file.startswith("wikipedia"):
            others = (copy.url for copy in copies[document.key] if "wikipedia" in copy.source)
            urls += [*others, ARTICLE + quote(title)]
        return replace(document, title=title, url=next(filter(None, urls), ""))

    return Links.from_claims(replace(claim, document=named(claim.document)) for claim in claims)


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
    network = replace(network, groups={}, links=with_named_sources(network.links))
    write_network(network, options.file)
    print(f"{report.statements:,} statements; {report.denied:,} denied, {report.asked:,} asked")
    print(f"{len(network.vocabulary):,} terms, {network.counts.nnz:,} edges")
    print(f"claims {report.claims}, and {report.repeated_claims:,} repeats")
    print(f"{network.links.link_count:,} links, {len(network.links.concepts):,} concepts")
    print(f"digest {network.digest}")


if __name__ == "__main__":
    main()
