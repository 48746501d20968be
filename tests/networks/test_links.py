"""A network's second layer, into the database and out again."""

import csv
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from importlib import import_module

import pyarrow.parquet
import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection

from causalweb.core.claims import ClaimStance, Relation, links, quotations
from causalweb.core.errors import CausalwebError
from causalweb.core.network import read_network
from causalweb.networks import actions, runs
from causalweb.networks.actions import merge_networks
from causalweb.networks.counts import load_network
from causalweb.networks.links import claims_with_sentences
from causalweb.networks.models import Claim, Concept, Document, Network
from tests.claims import claim, network_with, random_claims
from tests.factories import WEATHER

pytestmark = pytest.mark.django_db

SMOKING = {
    "id": "7",
    "title": "Tobacco",
    "url": "https://example.org/tobacco",
    "text": "Smoking causes cancer. Rain leads to floods.",
}


def stored(name, claims, edges=WEATHER):
    return actions.store_network(network_with(claims, edges), name, said=claims)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "pages.jsonl").write_text(json.dumps(SMOKING))
    return [tmp_path / "pages.jsonl"]


@pytest.mark.parametrize("seed", range(5))
def test_links_and_sentences_come_back_as_they_were_stored(seed, monkeypatch):
    for module in (links, quotations):
        monkeypatch.setattr(module, "BATCH", 64)
    claims = [*random_claims(seed), claim("a", "b", sentence='"\n\\.\n"')]
    network = stored("both", claims)

    assert load_network(network).digest == network.digest == network_with(claims).digest
    assert Counter(claims_with_sentences(network)) == Counter(claims)
    assert (network.claims, network.claim_sentences) == (301, 301)
    assert network.links == len({(c.cause, c.effect) for c in claims})


def test_past_the_limit_sources_keep_their_sentences_and_counts_stay_whole(settings, client):
    settings.MAX_STATEMENTS = 5
    claims = [claim("rain", "flood", f"Page {n}", sentence=f"Page {n}") for n in range(40)]
    network = stored("some", claims)
    actions.change_network(network, published=True)

    assert network.claim_set.count() == 40
    assert list(network.claim_set.exclude(sentence="").values_list("is_source")) == [(True,)] * 5
    assert all(c.sentence == c.document.title for c in claims_with_sentences(network))
    assert "only 5 of them are stored" in client.get("/networks/some/").text


def test_the_migration_fills_in_what_storing_does():
    stored("first", random_claims(1))
    stored("second", [claim("banker", "low blood pressure")])

    def rows():
        return [list(model.objects.order_by("pk").values()) for model in (Claim, Concept)]

    expected = rows()
    Claim.objects.update(
        cause_lineage="", effect_lineage="", cause_is_listed=True, effect_is_listed=False
    )
    Concept.objects.update(documents=0)
    import_module("causalweb.networks.migrations.0003_lineages").fill(
        apps, connection.schema_editor()
    )
    assert rows() == expected


def test_a_lineage_is_the_same_in_every_process_and_in_old_rows():
    code = "from causalweb.core.claims.concepts import *; print(lineage_of('scratching'), end='')"
    found = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in "1234"
    }
    stored("itch", [claim("scratching", "scar")])
    Claim.objects.update(cause_lineage="0 scrape ")
    import_module("causalweb.networks.migrations.0005_one_synonym").fill(apps, None)
    assert found == {Claim.objects.get().cause_lineage}


def test_deleting_takes_the_links_along_without_reading_them(django_assert_max_num_queries):
    kept, gone = stored("kept", random_claims(1)), stored("gone", random_claims(2))
    with django_assert_max_num_queries(25) as captured:
        actions.delete_network(gone)
    about_claims = [q["sql"] for q in captured.captured_queries if "networks_claim" in q["sql"]]
    assert [sql.split()[0] for sql in about_claims] == ["DELETE"]
    for model in (Claim, Concept, Document):
        assert set(model.objects.values_list("network", flat=True)) == {kept.pk}


@pytest.mark.parametrize("seed", range(3))
def test_a_merge_keeps_links_documents_and_sentences(seed):
    first, second = random_claims(seed), random_claims(seed + 100)
    bare = actions.store_network(network_with(random_claims(seed + 200), {}), "bare")
    merged = merge_networks([stored("a", first), stored("b", second, {("a", "b"): 1}), bare], "all")

    def said(claims):
        return Counter((c.cause, c.effect, c.document, c.sentence) for c in claims)

    assert merged.claims == 900
    assert load_network(merged).digest == merged.digest
    assert said(claims_with_sentences(merged)) == said(first + second)


def test_a_harvest_makes_both_layers_and_keeps_the_document(corpus, staff_client):
    network = actions.harvest_network(corpus, "both")

    smoking = next(c for c in claims_with_sentences(network) if c.cause == "smoking")
    assert (smoking.effect, smoking.sentence) == ("cancer", "Smoking causes cancer.")
    assert (smoking.document.id, smoking.document.title) == ("7", "Tobacco")
    page = staff_client.get("/networks/both/").text
    for shown in ("Claim patterns", "en_core_web_sm", "Asserted claims", "links.csv"):
        assert shown in page

    edge = "both/edges/rain/flood/"
    [statement] = staff_client.get(f"/api/v1/networks/{edge}statements/").json()["results"]
    assert [statement[key] for key in ("document", "title", "url")] == [*SMOKING.values()][:3]
    table = staff_client.get(f"/api/v1/networks/{edge}statements/?format=csv").getvalue()
    assert table.endswith(b",pages.jsonl,7,Tobacco,https://example.org/tobacco\r\n")
    link = '<a href="https://example.org/tobacco" rel="noreferrer nofollow">Tobacco</a>'
    assert link in staff_client.get(f"/explore/{edge}").text


@pytest.mark.parametrize("options", [{"claims": False}, {"window": 3}])
def test_a_harvest_without_claims_needs_no_pipeline(corpus, options, monkeypatch):
    monkeypatch.setattr(actions, "find_pipeline", pytest.fail)
    network = actions.harvest_network(corpus, "pairs", **options)
    assert (network.claims, network.warning) == (0, "")


def test_without_the_pipeline_a_harvest_stores_word_pairs_and_says_so(
    corpus, monkeypatch, staff, staff_client, drain
):
    def fail(progress):
        raise CausalwebError("It could not be fetched into /srv/secret.")

    monkeypatch.setattr(actions, "find_pipeline", fail)
    monkeypatch.setattr(runs.uploads, "paths", lambda key: corpus)
    runs.start_harvest("", name="pairs", cues="paper", user=staff)
    run, network = drain(), Network.objects.get()

    assert (network.edges, network.claims, network.report["no_pipeline"]) == (2, 0, True)
    for said in (staff_client.get("/networks/pairs/").text, run.result["warning"]):
        assert "python -m spacy download en_core_web_sm" in said
        assert "/srv/secret" not in said


def test_a_cwn_file_carries_the_links_and_another_format_says_that_it_does_not(command, tmp_path):
    network = stored("both", random_claims(0))
    assert command("export_network", "both", tmp_path / "a.cwn")["links_left_out"] == 0
    assert command("import_network", tmp_path / "a.cwn", "--name", "b")["digest"] == network.digest
    assert command("export_network", "both", tmp_path / "a.tsv")["links_left_out"] == network.links
    assert read_network(tmp_path / "a.tsv").links is None


def test_the_table_of_links(command, tmp_path, staff_client, client):
    denied = claim("=rain", "flood", "Myths", stance=ClaimStance.DENIED)
    hedged = claim("=rain", "flood", "Rivers", hedged=True)
    untitled = replace(hedged.document, title="", url="")
    needed = claim("=rain", "flood", untitled, relation=Relation.NEEDED, cue="is needed for")
    stored("both", [denied, hedged, hedged, claim("=rain", "flood", untitled), needed])

    command("export_network", "both", tmp_path / "links.parquet", "--links")
    table = pyarrow.parquet.read_table(tmp_path / "links.parquet")
    assert json.loads(table.schema.metadata[b"causalweb"])["version"] == 1
    assert [list(row.values())[:8] for row in table.to_pylist()] == [
        ["=rain", "causes", "flood", 2, 1, 1, "Rivers", "https://example.org/Rivers"],
        ["=rain", "needed", "flood", 1, 0, 0, "", ""],
    ]
    for url in ("/networks/both/links.csv", "/api/v1/networks/both/links.csv"):
        rows = csv.DictReader(staff_client.get(url).getvalue().decode("utf-8-sig").splitlines())
        assert [(r["cause"], r["cue"]) for r in rows] == [
            ("'=rain", "causes"),
            ("'=rain", "is needed for"),
        ]
        assert client.get(url).status_code in (302, 401)


def test_a_table_of_links_is_refused_clearly(command, tmp_path, staff_client, monkeypatch):
    stored("pairs", []), stored("both", random_claims(0))
    with pytest.raises(CommandError, match="pairs has no claims"):
        command("export_network", "pairs", tmp_path / "links.csv", "--links")
    with pytest.raises(CommandError, match=r"ends in one of \.csv"):
        command("export_network", "both", tmp_path / "links.graphml", "--links")
    monkeypatch.setattr("causalweb.networks.downloads.MAX_DOWNLOAD_CLAIMS", 299)
    for file in ("links.csv", "edges.cwn"):
        reply = staff_client.get(f"/api/v1/networks/both/{file}")
        assert "at most 299 claims" in reply.json()["detail"]


def test_causenet_is_stored_with_its_sentences(tmp_path):
    payload = {"wikipedia_page_title": "Rain", "sentence": "Heavy rains cause floods."}
    ends = {"cause": {"concept": "heavy_rains"}, "effect": {"concept": "floods"}}
    path = tmp_path / "causenet.jsonl"
    path.write_text(json.dumps({"causal_relation": ends, "sources": [{"payload": payload}, {}]}))

    network = actions.import_network(path, "causenet")

    assert (network.edges, network.claims, network.links) == (1, 2, 1)
    [found] = claims_with_sentences(network)
    assert (found.cause, found.sentence) == ("heavy rain", "Heavy rains cause floods.")
