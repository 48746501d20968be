"""From a list of the explorer to a study, and its result back to the network."""

import contextlib
import io
import json
import zipfile
from dataclasses import replace

import pytest
from django.test import Client

from annotate import exports
from annotate.actions import links
from annotate.actions.imports import import_study
from annotate.actions.judges import add_judges
from annotate.actions.studies import create_study, delete_study, set_state
from annotate.findings.actions import settle
from annotate.link_items import ListedLink
from annotate.models import Judgment, Study
from annotate.presets import new_study
from causalweb.core.claims import Relation
from causalweb.core.errors import Conflict, InputError
from causalweb.core.items import PairItem
from causalweb.core.network import assessments, read_network
from causalweb.core.network.corrections import CorrectionKind
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation.samples import start_claim_sample
from causalweb.networks import actions
from causalweb.networks.corrections.actions import correct
from causalweb.networks.downloads import export_edges
from causalweb.networks.models import Network
from tests.annotate.judges import Script
from tests.claims import claim, network_with
from tests.explorer.networks import publish
from tests.pages import page_at

CLAIMS = [
    *(claim("oxygen", "fire", f"Air {n}", relation=Relation.NEEDED) for n in range(3)),
    *(claim("spark", "fire", f"Sparks {n}", relation=Relation.ENOUGH) for n in range(4)),
    *(claim("lightning", "fire", f"Storms {n}", hedged=True) for n in range(4)),
    claim("dry lightning", "fire", "Drought"),
    claim("candle", "fire", "Candles", sentence="<b>A candle</b> caused a fire."),
    claim("fire", "smoke", "Smoke"),
    claim("rain", "fire", "Rain", relation=Relation.PREVENTS),
    claim("fire", "frostbite", "Camping", relation=Relation.PREVENTS),
    claim("fire", "cooking", "Kitchens", relation=Relation.NEEDED),
]
LIGHTNING, CANDLE = (ListedLink(cause, "causes", "fire") for cause in ("lightning", "candle"))
OXYGEN = ListedLink("oxygen", "needed", "fire")
ANSWERS = {"y": "yes", "n": "no", "?": "unknown"}


@pytest.fixture
def fires(db):
    return publish(actions.store_network(network_with(CLAIMS, {}), "fires", said=CLAIMS))


def judge(study, *judges):
    """Each judge answers all items with a letter for each question, or by the item's cause."""
    study.per_item = None
    study.save()
    set_state(study, "open")
    names = [each.name for each in study.follow_ups]
    invited = add_judges(study, [f"Secret name {n}" for n in range(len(judges))])
    for script, given in zip(map(Script, invited), judges, strict=True):
        while sheet := script.next():
            letters = given if isinstance(given, str | tuple) else given[sheet["item"]["cause"]]
            first, *rest = (ANSWERS.get(letter, letter) for letter in letters)
            reply = script.answer(sheet, first, details=dict(zip(names, rest, strict=False)))
            assert reply.status_code == 201, reply.content
    set_state(study, "closed")
    return study


def published(network, listed, *judges):
    study = judge(links.send_links(network, listed)[0], *judges)
    links.publish(study)
    return study


def said_of(cause, network="fires", client=None):
    """For each study, each question's answer by the text, its consensus and its counts."""
    reply = (client or Client()).get(f"/api/v1/networks/{network}/links/{cause}/fire/").json()
    keys = "text", "consensus", "yes", "no", "unknown"
    return reply["judges"] and [
        {each["question"]: tuple(map(each.get, keys)) for each in study["answers"]}
        for study in reply["judges"]
    ]


def figures(network="fires"):
    results = Client().get(f"/api/v1/networks/{network}/assessments/").json()["results"]
    rates = "precision", "necessary", "sufficient"
    return [
        (each["selection"], *(each[r] and (each[r]["hits"], each[r]["n"]) for r in rates))
        for each in results
    ]


def click(client, address, name):
    form = page_at(client, address).find(f"#{name}").find("form")
    fields = {each.attributes["name"]: each.attributes["value"] for each in form.find_all("input")}
    return client.post(form.attributes["action"], fields)


@pytest.mark.parametrize(
    ("page", "name", "claims", "second"),
    [
        ("concepts/fire", "causes", {"lightning causes fire", "candle causes fire"}, "necessary"),
        ("concepts/fire", "effects", {"fire causes smoke"}, "necessary"),
        ("concepts/fire", "preventers", {"rain prevents fire"}, "necessary_to_prevent"),
        ("concepts/fire", "prevented", {"fire prevents frostbite"}, "necessary_to_prevent"),
        ("concepts/fire", "prerequisites", {"oxygen is needed for fire"}, "necessary"),
        ("concepts/fire", "dependents", {"fire is needed for cooking"}, "necessary"),
        ("verdicts", "necessary", {"oxygen is needed for fire"}, "necessary"),
        ("verdicts", "sufficient", {"spark is enough for fire"}, "necessary"),
    ],
)
def test_a_click_or_two_make_one_study_of_a_list(fires, staff_client, page, name, claims, second):
    first, again = (click(staff_client, f"/explore/fires/{page}/", name) for _ in range(2))
    study = Study.objects.get()
    assert first.url == again.url == study.get_absolute_url()
    assert {item.content["claim"] for item in study.dataset.items.all()} == claims
    assert [each.name for each in study.questions][:2] == ["stated", second]
    assert (len(study.questions), study.network, study.reveal) == (3, fires, "never")


def test_only_staff_get_the_button_and_judges_are_not_told_the_verdict(fires, client, staff_client):
    assert "to a study" not in client.get("/explore/fires/verdicts/").text
    click(staff_client, "/explore/fires/verdicts/", "necessary")
    study = Study.objects.get()
    set_state(study, "open")
    [script] = map(Script, add_judges(study, ["Ann"]))
    assert "necessary" not in script.path
    assert "top of the list" not in script.page().text + json.dumps(script.next())


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ([], 400),
        ("[[", 400),
        ([{"cause": "rain", "relation": "loves", "effect": "fire"}], 400),
        ([{"cause": "smoke", "effect": "rain"}], 400),
        ([{"cause": "zork", "effect": "fire"}], 404),
        ([CANDLE._asdict(), {"cause": "rain", "relation": "prevents", "effect": "fire"}], 400),
    ],
)
def test_links_that_make_no_study_are_refused(fires, staff_client, sent, status):
    body = {"network": "fires", "links": sent}
    route = staff_client.post("/api/v1/studies/-/links/", body, "application/json")
    page = staff_client.post("/studies/-/links/", body | {"links": json.dumps(sent)})
    assert (route.status_code, page.status_code, Study.objects.count()) == (status, status, 0)


def test_a_script_sends_publishes_and_withdraws(fires, staff_client):
    body = {"network": "fires", "links": [{"cause": "Candles", "effect": "a fire"}]}
    made, again = (
        staff_client.post("/api/v1/studies/-/links/", body, "application/json") for _ in range(2)
    )
    assert (made.status_code, again.status_code) == (201, 200)
    route = f"/api/v1/studies/{made.json()['slug']}/assessment/"
    assert staff_client.post(route).status_code == 409
    judge(Study.objects.get(), "ynn")
    key = staff_client.post(route).json()["key"]
    assert staff_client.delete(route).status_code == 204
    assert said_of("candle") == []
    assert staff_client.post(route).json()["size"] == 1
    assert Client().delete(f"/api/v1/networks/fires/assessments/{key}/").status_code == 401
    assert Client().post(f"/networks/fires/assessments/{key}/withdraw/").url.startswith("/account")
    assert staff_client.delete(f"/api/v1/networks/fires/assessments/{key}/").status_code == 204
    assert figures() == []


def test_the_pages_set_the_judges_beside_the_text(fires, client, staff_client):
    def answers(lightning):
        return {"lightning": lightning, "candle": "nn?", "oxygen": "yyn"}

    study, _ = links.send_links(fires, [LIGHTNING, CANDLE, OXYGEN], description="<i>Mine</i>")
    judge(study, answers("yny"), answers("yny"), answers("n?n"))
    before = said_of("lightning")
    for _ in range(2):
        staff_client.post(f"{study.get_absolute_url()}assessment/")
    assert before == []
    assert "Krippendorff" in staff_client.get(f"{study.get_absolute_url()}findings/").text
    assert said_of("lightning") == [
        {
            "stated": ("yes", "yes", 2, 1, 0),
            "necessary": ("unclear", "no", 0, 2, 1),
            "sufficient": ("no", "yes", 2, 1, 0),
        }
    ]
    assert said_of("dry lightning") == []
    shown = page_at(client, "/explore/fires/links/candle/fire/").find("#judges").text
    assert "<b>A candle</b> caused a fire" in shown
    assert "Undecided" in shown
    assert figures() == [("lists", (2, 3), (1, 1), (0, 1))]
    text = page_at(client, "/networks/fires/").text
    for words in ("2 of 3; 95% interval", "no random sample", "<i>Mine</i>", "3 judges"):
        assert words in text
    assert "Secret" not in text + str(list(fires.assessments.values()))
    assert Network.objects.get().digest == fires.digest
    staff_client.post(f"{study.get_absolute_url()}assessment/", {"withdraw": ""})
    assert "Checked by people" not in page_at(client, "/networks/fires/").text


def test_only_people_who_count_are_counted_and_rulings_hold(fires, staff, staff_client):
    study = published(fires, [CANDLE], "yyy", "nyn", "nnn", "nnn", "nnn", "nnn")
    for number, field in enumerate(("excluded", "is_model", "is_expert"), 3):
        study.judges.filter(number=number).update(**{field: True})
    Judgment.objects.filter(judge__number=6).update(blind=False)
    key = study.dataset.items.get().key
    settle(study, key, answer="no", note="A note", user=staff, question="necessary")
    assert "Publish again" in staff_client.get(study.get_absolute_url()).text
    stored = links.publish(study)
    assert "Publish again" not in staff_client.get(study.get_absolute_url()).text
    assert (stored.judges, stored.judgments, stored.not_blind) == (2, 2, 1)
    [answers] = said_of("candle")
    assert answers["stated"][1:] == (None, 1, 1, 0)
    assert answers["necessary"][1:] == ("no", 2, 0, 0)
    assert figures() == [("lists", (0, 0), (0, 0), (0, 0))]
    Judgment.objects.update(blind=False)
    with pytest.raises(Conflict, match="leaves out 3 judgments"):
        links.publish(study)
    study.judges.update(is_model=True)
    with pytest.raises(Conflict, match="nothing to publish"):
        links.publish(study)


def test_a_link_that_is_judged_twice_counts_once_by_its_later_answers(fires):
    published(fires, [CANDLE, LIGHTNING], "nnn")
    published(fires, [LIGHTNING], "ynn")
    assert [study["stated"][1] for study in said_of("lightning")] == ["yes", "no"]
    assert figures() == [("lists", (1, 2), (0, 0), (1, 1))]


def test_answers_on_preventing_are_set_against_no_verdict(fires):
    published(fires, [ListedLink("rain", "prevents", "fire")], "yny")
    assert said_of("rain")[0]["sufficient"] == (None, "yes", 1, 0, 0)
    assert figures() == [("lists", (1, 1), None, None)]


@pytest.fixture
def sample(fires, staff, drain):
    start_claim_sample(network=fires, name="drawn", user=staff, relation="needed", size=4, seed=1)
    drain()
    return get_dataset("drawn")


def test_a_random_sample_is_kept_apart_from_lists_and_from_a_merge(fires, sample):
    links.publish(judge(create_study(new_study("s", sample, "claim")), "y"))
    published(fires, [CANDLE], "nnn")
    assert figures() == [("random", (4, 4), None, None), ("lists", (0, 1), (0, 0), (0, 0))]
    other = actions.store_network(network_with([claim("ash", "cough")], {}), "other")
    publish(actions.merge_networks([other, fires], "both"))
    assert [each[:2] for each in figures("both")] == [("part", (4, 4)), ("lists", (0, 1))]
    assert said_of("candle", "both") == said_of("candle")


def test_the_necessity_preset_answers_both_verdicts(fires, sample):
    study = create_study(new_study("s", sample, "necessity", reveal="never"))
    links.publish(judge(study, ("necessary",), ("both",), ("none",)))
    answers = said_of("oxygen")[0]
    assert answers == {
        "necessary": ("yes", "yes", 2, 1, 0),
        "sufficient": ("unclear", "no", 1, 2, 0),
    }


def test_other_items_have_no_network_to_publish_to(fires, staff_client):
    pairs = create_dataset("mine", [PairItem(key="1", cause="a", effect="b", sentence="A, so b.")])
    study = judge(create_study(new_study("s", pairs, "claim", network=fires)), "y")
    assert 'id="assessment"' not in staff_client.get(study.get_absolute_url()).text
    assert staff_client.post("/api/v1/studies/s/assessment/").status_code == 409


def test_answers_are_withheld_while_a_study_asks_about_their_link(fires, client, staff_client):
    published(fires, [CANDLE, OXYGEN], "ynn")
    pairs = create_dataset("mine", [PairItem(key="1", cause="A fire", effect="Candles")])
    other = create_study(new_study("other", pairs, reveal="never"))
    set_state(other, "open")
    assert (said_of("candle"), figures()) == (None, [])
    assert said_of("oxygen")
    assert said_of("candle", client=staff_client)
    for address in ("/networks/fires/", "/explore/fires/links/candle/fire/"):
        assert "withheld for now" in client.get(address).text
    set_state(other, "closed")
    assert said_of("candle")
    assert figures()


def test_a_figure_of_no_links_says_why_it_is_undefined(fires, client):
    published(fires, [CANDLE], "???")
    precision = page_at(client, "/networks/fires/").find_all("dd")
    assert "undefined no link counts Not counted: 1 that judges left undecided" in [
        each.text for each in precision
    ]


def test_a_result_goes_with_a_reopening_and_outlives_a_deletion(fires, staff_client):
    study = published(fires, [CANDLE], "ynn")
    page = staff_client.get(study.get_absolute_url())
    assert "That withdraws its result with the network fires." in page.text
    set_state(study, "open")
    assert not fires.assessments.exists()
    set_state(study, "closed")
    links.publish(study)
    archive = io.BytesIO(b"".join(exports.download(study, "archive.zip")))
    delete_study(study)
    assert len(said_of("candle")) == 1
    links.publish(import_study(archive, slug="copy"))
    assert len(said_of("candle")) == 1


def test_corrections_take_answers_off_pages_but_raise_no_precision(fires, staff):
    published(fires, [CANDLE, LIGHTNING], "nnn")
    why = {"reason": "Wrong", "user": staff}
    correct(fires, CorrectionKind.LINK, cause="lightning", effect="fire", **why)
    correct(fires, CorrectionKind.JOIN, concept="candle", read_as="spark", **why)
    assert (said_of("lightning"), len(said_of("spark"))) == ([], 1)
    number = fires.claim_set.get(sentence__contains="<b>").number
    correct(fires, CorrectionKind.CLAIM, claim=number, **why)
    assert (
        "struck out" in page_at(Client(), "/explore/fires/links/spark/fire/").find("#judges").text
    )
    assert figures()[0][1] == (0, 2)


def test_a_file_carries_results_and_keeps_the_hash(fires, client, tmp_path):
    published(fires, [CANDLE], "ynn")
    export_edges(fires, path := tmp_path / "fires.cwn")
    assert json.loads(zipfile.ZipFile(path).read("network.json"))["version"] == 3
    assert read_network(path).digest == fires.digest
    copy = publish(actions.import_network(path, "copy"))
    assert copy.assessments.get().portable == fires.assessments.get().portable
    assert (said_of("candle", "copy"), figures("copy")) == (said_of("candle"), figures())

    study = published(copy, [LIGHTNING], "ynn")
    assert study.dataset.items.get().content["sentence"] == "Lightning … causes … fire"
    assert "For 1 of these claims, judges saw only" in client.get("/networks/copy/").text
    assert fires.assessments.count() == 1


def test_a_malformed_result_stops_an_import(fires, tmp_path):
    export_edges(fires, plain := tmp_path / "plain.cwn")
    published(fires, [CANDLE], "ynn")
    good = fires.assessments.get().portable.as_record()
    [link] = good["links"]
    wrong = [None, -1, 1.5, [], "\0", {"stated": {"yes": "1"}}]
    bad = [good | {name: value} for name in good for value in wrong]
    bad += [good | {"links": [link | {name: value}]} for name in link for value in wrong]
    accepted = []
    for record in bad:
        with contextlib.suppress(InputError):
            accepted.append(assessments.Assessment.from_record(record).links[0].document_key)
    assert accepted == [-1]
    with zipfile.ZipFile(plain, "a") as archive:
        archive.writestr("assessments.json", json.dumps(bad[:1]))
    with pytest.raises(InputError, match="answers cannot be used"):
        actions.import_network(plain, "broken")
    assert Network.objects.count() == 1


def test_a_network_holds_only_so_many_answers(fires, monkeypatch):
    monkeypatch.setattr(assessments, "MAX_LINKS", 2)
    links.publish(published(fires, [CANDLE, OXYGEN], "ynn"))
    with pytest.raises(Conflict, match="at most 2 links"):
        published(fires, [LIGHTNING], "ynn")


def test_a_list_has_the_licence_of_its_public_corpus(db):
    source = {"name": "https://huggingface.co/datasets/wikimedia/wikipedia/resolve/a/b.parquet"}
    made = replace(network_with(CLAIMS, {}), recipe={"sources": [source]})
    study, _ = links.send_links(actions.store_network(made, "wiki"), [CANDLE])
    assert study.dataset.licence == "CC BY-SA 3.0 and GFDL"


def test_a_list_of_the_starter_credits_its_texts(db):
    starter = actions.store_network(network_with(CLAIMS, {}), "starter", said=CLAIMS)
    dataset = links.send_links(starter, [CANDLE])[0].dataset
    assert "CC BY-SA" in dataset.licence
    assert "Wikipedia" in dataset.credit
