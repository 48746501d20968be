"""The top five causes of everyday concepts, as a network's default lists give them.

python benchmarks/claim_lists.py FILE.cwn [--part development|held-out]

The concepts were chosen before any list was read. Tune the extractor on the development half only.
"""

import argparse
from pathlib import Path

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.lists import Mention, default_list, is_listed
from causalweb.core.network import read_network

CONCEPTS = {
    "development": """headache, stroke, cancer, flood, poverty, fire, obesity, inflation,
        earthquake, stress, accident, cough, erosion, depression, pollution, insomnia, war,
        tooth decay, diarrhea, unemployment""",
    "held-out": """fever, asthma, drought, landslide, anemia, back pain, dehydration, hair loss,
        tsunami, famine, acne, constipation, blindness, high blood pressure, extinction, recession,
        rash, anxiety, rust, power outage""",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--part", choices=CONCEPTS, default="development")
    options = parser.parse_args()
    claims = [
        claim
        for claim in read_network(options.file).links
        if (claim.relation, claim.stance) == (Relation.CAUSES, ClaimStance.ASSERTED)
    ]
    names = dict(enumerate(sorted({claim.cause for claim in claims})))
    forms = {name: form for form, name in names.items()}
    mentions = [
        Mention(
            *map(lineage_of, (c.effect, c.cause)),
            forms[c.cause],
            is_listed(c.cause),
            c.document.key,
        )
        for c in claims
    ]
    for concept in map(str.strip, CONCEPTS[options.part].split(",")):
        own = lineage_of(concept)
        groups = default_list(own, [m for m in mentions if m.own.startswith(own)], 5)
        entries = (group.entry(names) for group in groups)
        print(f"{concept}: {', '.join(f'{e.concept} ({e.documents})' for e in entries)}")


if __name__ == "__main__":
    main()
