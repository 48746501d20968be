"""Finding a network's terms from the start of a word, or from a misspelling."""

import re
from bisect import bisect_left

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from causalweb.core.network.counts import Counts

_LAST_CHARACTER = "\U0010ffff"


def total_count(network: Counts, term: str) -> int:
    """A term's summed count, as cause and as effect together."""
    term_id = network.vocabulary.id(term)
    return int(network.marginals.causes[term_id] + network.marginals.effects[term_id])


def completions(network: Counts, prefix: str, *, limit: int) -> list[str]:
    """The terms that start with the prefix, the commonest first."""
    terms, marginals = network.vocabulary.terms, network.marginals
    start, end = bisect_left(terms, prefix), bisect_left(terms, prefix + _LAST_CHARACTER)
    totals = marginals.causes[start:end] + marginals.effects[start:end]
    return [terms[start + place] for place in np.argsort(-totals, kind="stable")[:limit]]


def near_spellings(network: Counts, word: str, *, limit: int) -> list[str]:
    """The terms a slip or two of the keyboard away: the nearest first, and then the commonest."""
    slips = 1 if len(word) <= 4 else 2
    found = process.extract(
        word, network.vocabulary.terms, scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    found.sort(key=lambda match: (match[1], -total_count(network, match[0])))
    return [term for term, _, _ in found[:limit]]


def sister_forms(network: Counts, term: str) -> list[str]:
    """The network's terms that differ by an -ing alone, as "smoking" does from "smoke"."""
    stem = term.removesuffix("ing")
    bases = [base for base in (stem, stem + "e", stem[:-1]) if term in _ing_forms(base)]
    return [form for form in (*bases, *_ing_forms(term)) if form in network.vocabulary]


def _ing_forms(base: str) -> list[str]:
    if len(base) < 3:
        return []
    stems = [base[:-1]] if base.endswith("e") else [base + base[-1]]
    # "hop" doubles its last letter, and leaves "hoping" to "hope".
    if not re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", base):
        stems.append(base)
    return [stem + "ing" for stem in stems]
