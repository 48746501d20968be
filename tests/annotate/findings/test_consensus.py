from dataclasses import replace

from annotate.models import Adjudication, Judgment
from causalweb.datasets.queries import get_dataset
from tests.annotate.findings.conftest import judged_study, pairs


def post(findings, action, query="", **data):
    return findings.client.post(f"{findings.root}{action}/{query}", data, follow=True)


def labels(name):
    return list(get_dataset(name).items.values_list("label", flat=True))


def test_ties_are_counted(findings):
    judged_study("yyyy", "yyn-", "yn--")
    page = findings.page("consensus")
    assert "unanimous on 1, split with a clear leader on 1, and tied on 1." in page
    assert "1 item had a single answer." in page


def test_dawid_skene_breaks_a_tie_against_the_careless_judge(findings):
    judged_study("ynynynyny", "ynynynyn-", "yynnyynnn")
    last = [
        findings.rows("consensus", "consensus", consensus=method)[-1]["consensus"]
        for method in ("majority", "dawid-skene")
    ]
    assert last == [None, "yes"]
    assert findings.rows("consensus", "reliability")[0]["judge"] == "J3"


def test_the_majority_stands_in_for_a_model_that_cannot_be_fitted(findings):
    judged_study("yn", "yn")
    page = findings.page("consensus", consensus="dawid-skene")
    assert "undefined: no item has three judges" in page
    assert "Going by the majority, 2 have a consensus." in page


def test_people_may_say_that_the_benchmark_is_wrong(findings):
    judged_study("ynny", "ynnn", "yyn-", items=pairs(4, label="yes"))
    assert [row["item"] for row in findings.rows("consensus", "dissent")] == ["2", "1"]
    assert "1 of 3 items, and says that it is wrong on 2. That leaves out 1 tied item." in (
        findings.page("consensus")
    )


def test_settling_changes_the_consensus_and_no_judgment(findings):
    judged_study("yyy", "ynn", "yy-")
    before, figures = list(Judgment.objects.values()), findings.figures()

    def queue(**options):
        reply = findings.client.get(f"{findings.api_root}queue/", options).json()
        return {dispute["item"]: dispute["adjudication"] for dispute in reply["results"]}

    assert list(queue()) == ["2", "1"]
    post(findings, "settle", item="2", answer="yes")
    post(findings, "settle", item="2", answer="no", note="See the manual")
    assert list(queue()) == ["1"]
    assert queue(settled=True)["2"].items() >= {"answer": "no", "settled_by": "researcher"}.items()
    assert findings.rows("consensus", "consensus")[2]["consensus"] == "no"
    assert (list(Judgment.objects.values()), findings.figures()) == (before, figures)
    post(findings, "settle", item="2", reopen="")
    assert list(queue()) == ["2", "1"]


def test_settling_through_the_api_takes_only_what_was_offered(findings):
    judged_study("y", "n")

    def send(action, **data):
        address = f"{findings.api_root}{action}/"
        return findings.client.post(address, data, content_type="application/json").status_code

    assert send("settle", item="0", answer="banana") == 400
    assert send("settle", item="9", answer="no") == 404
    assert not Adjudication.objects.exists()
    assert send("settle", item="0", answer="no") == 200
    assert send("reopen", item="0") == 204
    assert Adjudication.objects.get(is_current=True).answer == ""


def test_freezing_keeps_tags_and_votes_and_can_be_evaluated(findings, command):
    judged_study("yyyn-", "yynn-", "yn---", items=pairs(5, label="no", tags=("wet",)))
    assert "Froze 4 items, 3 with a label." in post(findings, "freeze", name="frozen").text
    frozen = get_dataset("frozen")
    assert labels("frozen") == ["yes", "yes", None, "no"]
    assert frozen.items.values("tags", "votes")[1] == {
        "tags": ["wet"],
        "votes": {"yes": 2, "no": 1},
    }
    assert "judged in the study s" in frozen.source
    assert command("evaluate", "frozen")["n"] == 3

    post(findings, "settle", item="2", answer="no")
    assert "is taken" in post(findings, "freeze", name="frozen").text
    assert findings.client.post(f"{findings.api_root}freeze/", {"name": "v2"}).status_code == 201
    assert (labels("frozen")[2], labels("v2")[2]) == (None, "no")


def test_freezing_follows_the_filters(findings):
    judged_study("yn", items=[replace(item, tags=(f"t{item.key}",)) for item in pairs(2)])
    post(findings, "freeze", "?tag=t1", name="frozen")
    assert labels("frozen") == ["no"]
    assert "no judgments to freeze" in post(findings, "freeze", "?tag=other", name="empty").text


def test_any_kind_of_cause_freezes_as_yes(findings):
    judged_study("NSx", question="necessity")
    post(findings, "freeze", name="frozen")
    assert labels("frozen") == ["yes", "yes", "no"]
