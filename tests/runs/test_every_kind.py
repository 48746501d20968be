"""Whatever the kind and however it ended, each link and button of a run's page works."""

from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions.studies import create_study, delete_study
from annotate.findings.actions import score_judged_items
from annotate.presets import new_study
from annotate.scores import SCORING
from causalweb.core.items import PairItem
from causalweb.core.network import Weights
from causalweb.datasets import imports
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.actions import add_answers
from causalweb.networks.actions import store_network
from causalweb.networks.runs import start_preparing
from causalweb.runs.actions import enqueue
from causalweb.runs.holds import referred_to
from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from causalweb.systems import trials
from causalweb.systems.actions import add_chat_model
from causalweb.systems.queries import configure
from causalweb.web import uploads
from tests.claims import claim, network_with
from tests.endpoint import endpoint, waits
from tests.evaluation.conftest import CHOICES
from tests.factories import WEATHER, network_of
from tests.pages import page_at
from tests.uploads import send

__all__ = ["endpoint", "waits"]


def posting(page, **form):
    return lambda site: site.client.post(page, form)


def uploading(page, field, text="Rain causes mud.", **form):
    def start(site):
        send(site.client, page, {field: SimpleUploadedFile("a.txt", text.encode()), **form})

    return start


def import_items(site):
    key = uploads.keep([SimpleUploadedFile("a.csv", b"cause,effect\nrain,mud\n")])
    enqueue(imports.IMPORT, "Import", {"upload": key, "name": "made"})


def try_text(site):
    item = PairItem(key="1", cause="Rain.", effect="Mud.").to_json()
    asked = {"system": "cs", "network": site.network.pk, "item": item, "weights": {}}
    asked["digest"] = configure("cs", site.network, Weights(), scope="texts").digest
    enqueue(trials.TRY, "Try", asked, uses=[site.network])


def try_chat(site):
    added = add_chat_model("lab", by=None, model="tiny", endpoint=site.endpoint.url)
    trials.start_chat_trial(added, site.quiz, user=site.staff)


def score_study(site):
    study = create_study(new_study("pilot", site.quiz))
    enqueue(SCORING, "Score", {"study": study.slug}, uses=[study])


def score_judged(site):
    score_judged_items(create_study(new_study("pilot", site.quiz)), user=site.staff)


def find_disagreements(site):
    (path := site.folder / "first.txt").write_text("".join(f"{i.key} 1 0\n" for i in CHOICES))
    add_answers(site.quiz, path)
    form = SAMPLE | {"dataset": "quiz", "systems": ["cs", "first"]}
    site.client.post("/evaluations/disagreements/", form)


SAMPLE = {"network": "said", "name": "made"}
QUICK = {
    "harvest": uploading("/networks/-/harvest/", "files", name="made", claims="false"),
    "import_network": uploading("/networks/-/import/", "file", "rain\tmud\t3", name="made"),
    "merge_networks": posting("/networks/-/merge/", name="made", networks=["said", "starter"]),
    "import_items": import_items,
    "evaluate": posting("/evaluations/start/", datasets="quiz", systems="cs", networks="said"),
    "find_disagreements": find_disagreements,
    "sample_edges": posting("/evaluations/edge-sample/", size=5, min_count=1, **SAMPLE),
    "sample_claims": posting("/evaluations/claim-sample/", size=1, **SAMPLE),
    "try_chat": try_chat,
    "score_study": score_study,
    "score_judged": score_judged,
}
# Their work needs a model, a parser or a benchmark, so it is queued here but not done.
COSTLY = {
    "prepare_network": lambda site: start_preparing(site.network),
    "verb_pairs": uploading("/experiments/verb-pairs/", "files"),
    "train_classifier": uploading("/experiments/classifiers/", "files", name="made"),
    "sample_implicit": uploading("/experiments/implicit-cases/", "files", name="made"),
    "evaluate_benchmark": posting("/evaluations/benchmarks/copa-dev/"),
    "reproduce_paper": posting("/evaluations/paper/", network="said", questions="quiz"),
    "try_text": try_text,
}
STARTS = QUICK | COSTLY


@pytest.fixture
def start(db, staff, staff_client, endpoint, tmp_path):
    store_network(network_of(), "starter")
    claims = [claim("rain", "flood")]
    site = SimpleNamespace(
        client=staff_client,
        staff=staff,
        folder=tmp_path,
        endpoint=endpoint,
        quiz=create_dataset("quiz", CHOICES),
        network=store_network(network_with(claims, WEATHER), "said", said=claims),
    )

    def run_of(kind):
        STARTS[kind](site)
        return Run.objects.get(kind=kind)

    return run_of


def offers_again(client, run):
    """Whether its page has the button. It opens each of the page's links too."""
    page = page_at(client, run.get_absolute_url()).find("#run")
    for link in page.find_all("a"):
        assert client.get(link.attributes["href"], follow=True).status_code == 200, link.text
    return "Run again" in [button.text for button in page.find_all("button")]


def test_every_kind_is_tried_or_differs_from_one_only_in_its_queue():
    def jobs(names):
        return {(k.work, k.result_url, k.form_url, k.check) for k in map(KINDS.get, names)}

    assert jobs(KINDS) == jobs(STARTS)


@pytest.mark.parametrize("kind", STARTS)
def test_a_stopped_run_is_offered_again_until_what_it_read_is_gone(start, staff_client, kind):
    run = start(kind)
    for state in ("failed", "lost", "cancelled"):
        Run.objects.update(state=state)
        assert offers_again(staff_client, run) or state == "failed"
    assert staff_client.post(f"/runs/{run.pk}/again/").status_code == 302
    assert Run.objects.first().arguments == run.arguments
    Run.objects.update(state="cancelled")

    used = referred_to(run)[:1]
    for thing in used:
        (delete_study if thing._meta.model_name == "study" else type(thing).delete)(thing)
    staff_client.post(f"/runs/{run.pk}/discard/")
    can_work = not used and "upload" not in run.arguments
    assert offers_again(staff_client, run) == can_work
    assert staff_client.post(f"/runs/{run.pk}/again/").status_code == (302 if can_work else 409)


@pytest.mark.parametrize("kind", QUICK)
def test_a_finished_run_is_offered_again_only_if_that_works(start, staff_client, drain, kind):
    run = start(kind)
    assert drain().error == ""
    is_offered = offers_again(staff_client, run)
    assert staff_client.post(f"/runs/{run.pk}/again/").status_code == (302 if is_offered else 409)
    drain()
    assert [each.state for each in Run.objects.all()] == ["done"] * (1 + is_offered)
