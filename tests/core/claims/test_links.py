import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from causalweb.core.claims import ClaimStance, Relation, links
from causalweb.core.claims.links import Links
from causalweb.core.text import Document
from tests.claims import claim, page, random_claims


def facts(claims):
    return Counter((c.cause, c.effect, c.relation, c.stance, c.hedged, c.document) for c in claims)


def sources(claims):
    return [c for c in Links.from_claims(claims) if c.cause_phrase]


@pytest.mark.parametrize("seed", range(8))
def test_claims_in_any_order_and_any_batches_have_one_form(seed, monkeypatch):
    claims = random_claims(seed)
    whole = Links.from_claims(claims)
    random.Random(seed).shuffle(claims)
    monkeypatch.setattr(links, "BATCH", 7)

    assert Links.from_claims(claims).digest == whole.digest
    assert Links.from_claims(whole).digest == whole.digest
    assert Links.from_claims(claims[1:]).digest != whole.digest
    assert facts(whole) == facts(claims)
    assert whole.claim_count == len(claims)
    assert whole.link_count == len({(c.cause, c.effect) for c in claims})
    assert max(Counter((c.cause, c.effect) for c in sources(claims)).values()) == 5


def test_a_source_keeps_all_but_its_sentence():
    said = claim("rain", "flood", cause_first=False, hedged=True)
    assert list(Links.from_claims([said])) == [replace(said, sentence="")]


def test_sources_are_distinct_documents_with_a_url_or_else_a_title():
    bare = [Document("a.txt", str(n)) for n in range(9)]
    titled = [Document("a.txt", title=title) for title in "ABC"]
    copy = Document("b.txt", title="linked")
    documents = [*bare, *titled, page("Linked"), page("Linked"), copy, page("Other")]

    found = sources(claim("rain", "flood", document) for document in documents)

    assert Counter(c.document for c in found) == Counter([*titled, page("Linked"), page("Other")])


def test_every_relation_and_stance_has_a_source():
    bare = Document("a.txt", "1")
    needed = claim("air", "fire", bare, relation=Relation.NEEDED)
    denied = claim("air", "fire", bare, relation=Relation.ENOUGH, stance=ClaimStance.DENIED)

    found = sources([*(claim("air", "fire", title) for title in "ABCDEFG"), needed, denied])

    assert Counter(c.relation for c in found) == {"causes": 3, "needed": 1, "enough": 1}


def test_nothing_is_kept_that_cannot_be_stored_or_linked():
    document = Document("a", title="T" * 9000, url="javascript:alert(1)")
    (kept,) = Links.from_claims([claim("a\0b", "c\ud800", document)])
    assert (kept.cause, kept.effect) == ("a?b", "c?")
    assert kept.document == Document("a", title="T" * 2000)


@pytest.mark.parametrize("seed", range(4))
def test_a_union_holds_the_claims_of_every_part(seed):
    parts = [Links.from_claims(random_claims(seed + n)) for n in (0, 100)]
    united = Links.union(parts)
    assert facts(united) == facts(parts[0]) + facts(parts[1])
    assert united.digest == Links.union(parts[::-1]).digest


def test_no_claims_make_no_links():
    empty = Links.from_claims([])
    assert (list(empty), empty.link_count, bool(empty)) == ([], 0, False)


def test_networks_are_imported_without_pyarrow():
    code = "import sys, causalweb.core.network; sys.exit('pyarrow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
