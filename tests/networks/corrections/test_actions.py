from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection, transaction

from causalweb.accounts import actions as staff_actions
from causalweb.core.errors import CausalwebError, Conflict, InputError
from causalweb.networks.actions import change_network, delete_network, store_network
from causalweb.networks.claims import claims_of
from causalweb.networks.corrections import actions, queries
from causalweb.networks.counts import load_network
from causalweb.networks.models import Correction
from tests.claims import claim, network_with
from tests.networks.corrections.health import number_of, shown


def titles(network, cause, effect):
    return {title for title, _ in shown(network, cause, effect)}


def test_a_strike_takes_the_documents_repeats_and_copies_but_not_its_denial(health, correct):
    struck = correct("claim", claim=number_of(health, "cancer", "Tobacco"))
    assert len(struck.withdrawn) == 4
    assert shown(health, "smoking", "cancer") == {("Tobacco", "denied"), ("Organs", "asserted")}
    assert str(struck).lower() == (
        "struck out the claim that “smoking” causes “cancer”, in “tobacco”"
    )


def test_a_strike_leaves_the_link_that_it_was_asked_on(health, correct):
    lung = number_of(health, "lung cancer", "Organs")
    correct("claim", claim=lung)
    assert "Organs" in titles(health, "smoking", "skin cancer")
    correct("claim", claim=lung, cause="smoking", effect="cancer")
    assert "Organs" not in titles(health, "smoking", "cancer")
    assert sorted(c.effect for c in health.corrections.all()) == ["lung cancer", "skin cancer"]


def test_a_hidden_link_takes_narrower_forms_and_leaves_the_network_as_it_is(health, correct, staff):
    hidden = correct("link", cause="Smoking", effect="cancers")
    assert not shown(health, "smoking", "cancer")
    assert shown(health, "cancer", "smoking")
    assert load_network(health).digest == health.digest

    actions.undo(hidden, user=staff)
    when = hidden.undone_at
    actions.undo(hidden, user=staff)
    assert titles(health, "smoking", "lung cancer") == {"Tobacco", "Organs"}
    assert (hidden.undone_at, hidden.undone_by) == (when, staff)
    assert correct("link", cause="smoking", effect="cancer") != hidden


def test_undoing_a_strike_leaves_its_link_hidden(health, correct, staff):
    struck = correct("claim", claim=number_of(health, "cancer", "Tobacco"))
    correct("link", cause="smoking", effect="cancer")
    actions.undo(struck, user=staff)
    assert not shown(health, "smoking", "cancer")


def test_a_chain_of_joins_resolves_and_comes_apart(health, correct, staff):
    correct("join", concept="bug", read_as="germ")
    last = correct("join", concept="germ", read_as="microbe")
    assert claims_of(health).find("bugs") == "microbe"
    assert titles(health, "microbe", "fever") == {"Bugs", "Germs", "Gut", "Microbes"}
    assert titles(health, "gut microbe", "fever") == {"Gut"}
    actions.undo(last, user=staff)
    assert titles(health, "germ", "fever") == {"Bugs", "Germs", "Gut"}


def test_what_lists_leave_out_is_not_joined_with_what_they_show(correct):
    claims = [claim("banker", "poverty"), claim("inflation", "poverty")]
    network = store_network(network_with(claims), "money")
    for concept, read_as in (("banker", "inflation"), ("inflation", "banker")):
        with pytest.raises(InputError, match="Lists leave out 'banker'"):
            correct("join", network=network, concept=concept, read_as=read_as)


def test_a_hidden_link_follows_the_joins(health, correct, staff):
    correct("link", cause="microbe", effect="fever")
    join = correct("join", concept="germ", read_as="microbe")
    assert not shown(health, "microbe", "fever")
    actions.undo(join, user=staff)
    assert titles(health, "germ", "fever") == {"Germs", "Gut"}


def test_a_join_stays_while_a_hidden_link_rests_on_it(health, correct, staff):
    join = correct("join", concept="microbe", read_as="germ")
    correct("link", cause="germ", effect="rot")
    with pytest.raises(Conflict, match="Undo that correction first"):
        actions.undo(join, user=staff)
    assert health.corrections.in_force().count() == 2


@pytest.mark.parametrize(
    ("kind", "asked", "message"),
    [
        ("claim", {"claim": 10**30}, "has no claim"),
        ("claim", {"claim": 0, "cause": "smoking", "effect": "cancer"}, "not about the link"),
        ("link", {"cause": "smoking", "effect": "fever"}, "no such link"),
        ("link", {"cause": "zork", "effect": "fever"}, "names 'zork'"),
        ("edge", {"cause": "fire", "effect": "gun"}, "no edge from 'fire' to 'gun'"),
        ("join", {"concept": "bug", "read_as": "Bugs"}, "one concept already"),
        ("join", {"concept": "bug", "read_as": "?"}, "No claim of health names"),
        ("join", {"concept": "microbe", "read_as": "germ"}, "in a circle"),
        ("join", {"concept": "germ", "read_as": "bug"}, "Undo that first"),
        ("join", {"concept": "bug", "read_as": "gut germ"}, "narrower form of “germ”"),
    ],
)
def test_what_cannot_be_corrected_is_refused(health, correct, kind, asked, message):
    correct("join", concept="germ", read_as="microbe")
    with pytest.raises(CausalwebError, match=message):
        correct(kind, **asked)
    assert health.corrections.count() == 1


def test_the_limits_hold(health, correct, monkeypatch):
    monkeypatch.setattr(actions, "MAX_WITHDRAWN", 6)
    with pytest.raises(InputError, match="at most 6 claims, and these would withdraw 7"):
        correct("link", cause="smoking", effect="cancer")
    monkeypatch.setattr("causalweb.core.network.corrections.MAX_CORRECTIONS", 1)
    correct("edge", cause="gun", effect="fire")
    with pytest.raises(InputError, match="at most 1 corrections"):
        correct("edge", cause="match", effect="fire")


@pytest.mark.django_db(transaction=True)
def test_two_tabs_at_once_make_one_correction(health, correct):
    def hide(cause):
        try:
            return correct("link", cause=cause, effect="cancer")
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        made = set(pool.map(hide, ["smoking", "Smoking"] * 2))
    assert made == {health.corrections.get()}


@pytest.mark.parametrize(
    "change",
    [{"reason": " "}, {"kind": "join"}, {"kind": "claim"}, {"withdrawn": []}, {"effect": ""}],
)
def test_the_database_refuses_a_malformed_correction(health, correct, change):
    correct("link", cause="smoking", effect="cancer")
    with pytest.raises(IntegrityError), transaction.atomic():
        health.corrections.update(**change)


def test_a_page_is_told_of_the_corrections_that_bear_on_it(health, correct):
    hidden = correct("link", cause="smoking", effect="lung cancer")
    join = correct("join", concept="germ", read_as="microbe")
    correct("edge", cause="gun", effect="fire")
    claims = claims_of(health)
    assert queries.about_link(claims, "smoking", "cancer") == [hidden]
    assert queries.about_link(claims, "smoking", "skin cancer") == []
    assert queries.about_link(claims, "microbe", "fever") == [join]
    assert queries.about_concept(claims, "cancer") == [hidden]
    assert queries.about_concept(claims, "gut microbe") == [join]
    assert queries.about_concept(claims, "rot") == []


def test_reading_corrections_takes_one_query(health, correct, django_assert_num_queries):
    correct("edge", cause="gun", effect="fire")
    with django_assert_num_queries(1):
        assert queries.about_concept(claims_of(health), "cancer") == []


def test_corrections_outlast_a_rename_and_their_maker_but_not_the_network(health, correct, staff):
    correct("link", cause="smoking", effect="cancer")
    change_network(health, name="medicine")
    staff_actions.remove(staff)
    assert health.corrections.get().made_by == staff
    staff.delete()
    assert not shown(health, "smoking", "cancer")
    delete_network(health)
    assert not Correction.objects.exists()
