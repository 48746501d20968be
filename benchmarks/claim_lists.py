"""The top five causes of everyday concepts, as a network's default lists give them.

python benchmarks/claim_lists.py FILE.cwn [--part development|held-out]

Both halves were written down before any list was read. The held-out one is for a frozen extractor.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from causalweb.core.claims import Relation
from causalweb.core.claims.concepts import falls_under, head_of
from causalweb.core.claims.lists import Mention, default_list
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
    by_head = defaultdict(list)
    for c in read_network(options.file).links:
        if c.relation is Relation.CAUSES:
            mention = Mention(c.effect, c.cause, c.stance, c.hedged, c.document.key)
            by_head[head_of(c.effect)].append(mention)
    for concept in map(str.strip, CONCEPTS[options.part].split(",")):
        mentions = (m for m in by_head[head_of(concept)] if falls_under(m.own, concept))
        entries = default_list(concept, mentions)[:5]
        print(f"{concept}: {', '.join(f'{e.concept} ({e.documents})' for e in entries)}")


if __name__ == "__main__":
    main()
