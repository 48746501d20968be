"""The rules of the verdicts, from stored claims to the route's answer."""

import random
from dataclasses import replace
from itertools import count

import pytest

from causalweb.core.claims import ClaimStance, Relation
from causalweb.networks.actions import store_network
from causalweb.networks.claims import claims_of
from explorer.queries.concepts import Aspect, list_of
from explorer.queries.links import link_between
from tests.claims import claim, network_with, page
from tests.explorer.networks import publish
from tests.pages import csv_at, page_at

NEEDED, ENOUGH, PREVENTS = Relation.NEEDED, Relation.ENOUGH, Relation.PREVENTS
DENIED = ClaimStance.DENIED
_numbers = count()


def said(times, cause, effect, **rest):
    return [claim(cause, effect, f"Page {next(_numbers)}", **rest) for _ in range(times)]


def each(times, causes, effect, **rest):
    return [one for cause in causes.split() for one in said(times, cause, effect, **rest)]


def stored(claims):
    return publish(store_network(network_with(claims), "text", said=claims))


RIVALS = each(3, "arson explosion drought", "fire", cue="caused")
RARE = each(1, "arson explosion drought leak cigarette bombing", "fire", hedged=True)

NECESSARY = {
    "said outright, whatever the rivals": (
        said(2, "oxygen", "fire", relation=NEEDED) + said(2, "oxygen", "fire") + RIVALS,
        ("yes", "2 documents say that fire needs it."),
    ),
    "one document, however often": (
        [claim("oxygen", "fire", relation=NEEDED)] * 5 + said(2, "oxygen", "fire") + RIVALS,
        ("unclear", "Only 1 document says that fire needs it."),
    ),
    "as often denied": (
        said(3, "oxygen", "fire", relation=NEEDED)
        + said(2, "oxygen", "fire", relation=NEEDED, stance=DENIED),
        ("unclear", "3 documents say that fire needs it, and 2 documents deny it."),
    ),
    "denied": (
        said(2, "lightning", "fire", relation=NEEDED, stance=DENIED),
        ("no", "2 documents deny that fire needs it."),
    ),
    "hedged, reported, or of a narrower effect": (
        said(3, "wood", "fire", relation=NEEDED, hedged=True)
        + said(3, "wood", "fire", relation=NEEDED, stance=ClaimStance.REPORTED)
        + said(3, "wood", "forest fire", relation=NEEDED),
        ("unclear", "No document says outright that fire needs it"),
    ),
    "one of several": (
        said(4, "lightning", "fire") + RIVALS,
        (
            "no",
            "It is 1 of at least 4 causes named more than once for fire, along with arson and",
        ),
    ),
    "rivals that are few beside it": (
        said(40, "lightning", "fire") + RIVALS,
        ("unclear", "No doc"),
    ),
    "others that may be itself in other words": (
        said(4, "gravity", "tide") + each(4, "moon sun pull", "tide"),
        ("unclear", "No document"),
    ),
    "occasional among many rare ones": (
        said(2, "lightning", "fire", cue="led to") + RARE,
        ("no", "It is 1 of at least 7 causes named for fire"),
    ),
    "a rule among many rare ones": (
        said(2, "lightning", "fire") + RARE,
        ("unclear", "No document"),
    ),
    "the cause of an illness": (
        said(6, "hiv", "aids") + said(9, "virus", "aids"),
        ("yes", "6 documents state flatly that it causes aids"),
    ),
    "a bare share of three documents": (said(3, "hiv", "aids"), ("unclear", "No document")),
    "one species of several": (
        said(6, "falciparum", "malaria") + said(9, "plasmodium", "malaria"),
        ("unclear", "No document"),
    ),
    "the only cause named of an event": (
        said(9, "pilot error", "crash"),
        ("unclear", "No document"),
    ),
    "one kind of germ among others": (
        said(9, "bacteria", "meningitis") + said(8, "virus", "meningitis"),
        ("unclear", "No document"),
    ),
    "an illness with other causes, however flatly stated": (
        said(5, "smoking", "emphysema") + each(2, "dust fume", "emphysema"),
        ("unclear", "No document"),
    ),
    "an injury": (said(9, "stroke", "brain injury"), ("unclear", "No document")),
    "a lack of what is needed": (
        said(5, "weakness of muscle", "breathing", relation=NEEDED),
        ("unclear", "What breathing is said to need may be what this lacks."),
    ),
    "a treatment": (
        said(5, "dialysis", "kidney failure", relation=NEEDED),
        ("unclear", "What kidney failure is said to need may be its treatment."),
    ),
}
SUFFICIENT = {
    "said outright": (
        said(3, "beheading", "death", relation=ENOUGH),
        ("yes", "3 documents say that it is enough for death."),
    ),
    "said twice": (said(2, "bite", "death", relation=ENOUGH), ("unclear", "Only 2 documents say")),
    "said of a narrower cause": (
        said(1, "bite", "death") + said(5, "cobra bite", "death", relation=ENOUGH),
        ("unclear", "No document"),
    ),
    "denied": (
        said(2, "fuel", "fire", relation=ENOUGH, stance=DENIED),
        ("no", "2 documents deny that it is enough for fire."),
    ),
    "a risk": (
        said(9, "smoking", "stroke") + said(2, "smoking", "stroke", cue="raises the risk of"),
        ("no", "2 documents call it a risk for stroke"),
    ),
    "mostly hedged": (
        said(5, "stress", "rash", hedged=True) + said(1, "stress", "rash"),
        ("no", "5 of 6 documents say only that it can cause rash."),
    ),
    "sometimes hedged": (
        said(3, "stress", "rash", hedged=True) + said(5, "stress", "rash"),
        ("unclear", "No document"),
    ),
    "sometimes hedged, and preventable": (
        said(3, "stress", "rash", hedged=True)
        + said(5, "stress", "rash")
        + said(2, "ointment", "rash", relation=PREVENTS),
        (
            "no",
            "3 of 8 documents say only that it can cause rash, and several say that rash can be",
        ),
    ),
    "one of the things needed": (
        each(2, "oxygen fuel heat", "fire", relation=NEEDED),
        ("no", "Several documents say that fire also needs fuel and heat."),
    ),
    "a law of nature": (said(7, "lightning", "thunder"), ("yes", "7 documents state flatly")),
    "a tendency": (said(20, "tourism", "income"), ("unclear", "No document")),
}


@pytest.mark.parametrize(
    ("question", "claims", "expected"),
    [
        pytest.param(question, *case, id=f"{question}: {name}")
        for question, cases in (("necessary", NECESSARY), ("sufficient", SUFFICIENT))
        for name, case in cases.items()
    ],
)
def test_a_verdict_and_its_reason(db, api, question, claims, expected):
    stored(claims)
    link = api(f"text/links/{claims[0].cause}/{claims[0].effect}")
    assert link[question] == expected[0]
    assert link[f"why_{question}"].startswith(expected[1])


@pytest.mark.parametrize(("cue", "expected"), [("led to", "unclear"), ("causes", "yes")])
def test_a_network_without_sentences_has_the_same_verdict(db, api, cue, expected):
    claims = said(20, "mosquito", "malaria", cue=cue)
    stored(claims)
    publish(store_network(network_with(claims), "bare"))
    links = [api(f"{name}/links/mosquito/malaria") for name in ("text", "bare")]
    assert [link["necessary"] for link in links] == [expected, expected]


@pytest.mark.parametrize("seed", range(3))
def test_a_row_has_its_links_verdicts_and_documents(db, seed):
    pick = random.Random(seed).choice
    names = ["fire", "forest fire", "heat", "oxygen", "wind", "high wind", "smoke", "danish smoke"]
    claims = [
        claim(
            pick(names),
            pick(names),
            page(f"Page {pick(range(60))}"),
            relation=pick([Relation.CAUSES] * 4 + list(Relation)),
            stance=pick([ClaimStance.ASSERTED] * 8 + list(ClaimStance)),
            hedged=pick([False, False, True]),
            cue=pick(["causes", "caused", "raises the risk of"]),
        )
        for _ in range(400)
    ]
    text, answers = claims_of(stored(claims)), set()
    for concept in names[:4]:
        for aspect in Aspect:
            for row in list_of(text, concept, aspect, limit=8).results:
                link = link_between(text, *aspect.ends(concept, row.concept))
                assert (row.case.necessary, row.case.sufficient) == (
                    link.case.necessary,
                    link.case.sufficient,
                )
                if aspect is not Aspect.prerequisites:
                    assert row.documents == link.documents[aspect.relation]
                hedged = [part.hedged for part in link.evidence if part.relation is Relation.CAUSES]
                assert row.case.tally.hedged == sum(hedged)
                answers.add(row.case.necessary.answer)
    assert len(answers) > 1


def test_a_row_is_marked_where_documents_disagree_and_dropped_where_it_is_misread(db, api):
    stored(
        said(3, "vaccine", "autism")
        + said(5, "vaccine", "autism", stance=DENIED)
        + said(4, "mutation", "autism")
        + each(1, "mutation vaccine folate", "autism", relation=PREVENTS)
    )
    rows = api("text/concepts/autism/causes")["results"]
    assert [(row["concept"], row["disputed"]) for row in rows] == [
        ("mutation", False),
        ("vaccine", True),
    ]
    assert [row["concept"] for row in api("text/concepts/autism/preventers")["results"]] == [
        "folate"
    ]


@pytest.fixture
def textbook(db):
    both = said(3, "trisomy", "syndrome x", relation=NEEDED)
    return stored(
        said(5, "oxygen", "fire", relation=NEEDED)
        + said(4, "lightning", "fire", hedged=True)
        + RIVALS
        + said(3, "beheading", "death", relation=ENOUGH)
        + both
        + [replace(one, relation=ENOUGH) for one in both]
        + said(4, "jewish ritual", "fertility", relation=NEEDED)
        + said(1, "rain", "mud")
    )


def listed(client, query=None):
    found = page_at(client, "/explore/text/verdicts/", query)
    cards = {
        name: found.find(f"#{name}") for name in ("necessary", "sufficient", "both", "neither")
    }
    return {name: [row.text for row in card.find_all(".phrase")] for name, card in cards.items()}


def test_the_four_lists_hold_only_clear_verdicts_and_name_no_people(client, textbook):
    assert listed(client) == {
        "necessary": ["oxygen → fire"],
        "sufficient": ["beheading → death"],
        "both": ["trisomy → syndrome x"],
        "neither": ["lightning → fire"],
    }


def test_a_row_of_the_lists_has_its_reason_its_sources_and_a_twin(client, textbook):
    card = page_at(client, "/explore/text/verdicts/").find("#necessary")
    assert card.find(".why").text == "5 documents say that fire needs it."
    evidence = page_at(client, card.find("details").attributes["hx-get"])
    assert len(evidence.find(".sources").find_all("a")) == 3
    [row] = csv_at(client, card.link("CSV"))
    assert (row["cause"], row["necessary"], row["documents"]) == ("oxygen", "yes", "5")


def test_the_lists_can_be_filtered_by_either_end(client, textbook):
    of_fire, of_beheading = (listed(client, {"concept": end}) for end in ("Fires", "beheading"))
    assert list(of_fire.values()) == [["oxygen → fire"], [], [], ["lightning → fire"]]
    assert list(of_beheading.values()) == [[], ["beheading → death"], [], []]
    mistyped = page_at(client, "/explore/text/verdicts/", {"concept": "fier"}, status=404)
    assert mistyped.find("#concept").attributes["value"] == "fier"
    assert mistyped.link("fire") == "/explore/text/verdicts/?concept=fire"


def test_the_papers_table_is_a_tab_and_leads_back(client, textbook):
    tab = page_at(client, "/explore/text/verdicts/").link("The paper’s Table 2: word frequencies")
    assert page_at(client, tab).link("What documents say") == "/explore/text/verdicts/"
