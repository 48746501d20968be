import pytest

from annotate.actions.studies import create_study
from annotate.models import Judge, Judgment
from annotate.presets import new_questions, new_study
from annotate.rules import clean_answers
from causalweb.core.items import PairItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.factories import network_of
from tests.uploads import preview_of

ANSWERS = {"y": "yes", "n": "no", "N": "necessary", "S": "sufficient", "x": "none", "?": "unknown"}


def pairs(count, **fields):
    return [PairItem(key=str(n), cause="rain", effect="mud", **fields) for n in range(count)]


def judged_study(*answers, items=None, question="pair", **settings):
    """The study "s", from a string for each judge: a character an item, and "-" for no answer."""
    dataset = create_dataset("items", items or pairs(len(answers[0])))
    settings = {"per_item": None, "systems": [], **settings}
    settings = {"reveal": "never", "network": store_network(network_of(), "starter"), **settings}
    study = create_study(new_study("s", dataset, question, title="S", **settings))
    tasks = study.tasks.order_by("item__position")
    for number, given in enumerate(answers, 1):
        judge = Judge.objects.create(study=study, number=number, name=f"person {number}")
        Judgment.objects.bulk_create(
            Judgment(task=task, judge=judge, answer=ANSWERS.get(answer, answer), blind=True)
            for task, answer in zip(tasks, given, strict=True)
            if answer != "-"
        )
    return study


def asked(name, type, prompt="", *options, **settings):
    if options:
        settings["options"] = [o if isinstance(o, dict) else {"value": o} for o in options]
    return {"name": name, "type": type, "prompt": prompt or f"{name}?", "settings": settings}


def own_study(questions, items, *judges, **settings):
    """The study "s". A judge has, for each item, the answers to its questions in turn, or None."""
    settings = {"per_item": None, "systems": ["cs"], "reveal": "never", **settings}
    network = store_network(network_of(), "starter")
    study = new_study("s", create_dataset("items", items), network=network, **settings)
    study.questions = new_questions(questions)
    study = create_study(study)
    tasks = study.tasks.select_related("item").order_by("item__position")
    for number, given in enumerate(judges, 1):
        judge = Judge.objects.create(study=study, number=number, name=f"person {number}")
        Judgment.objects.bulk_create(
            _judgment(study, task, judge, answers)
            for task, answers in zip(tasks, given, strict=True)
            if answers is not None
        )
    return study


def _judgment(study, task, judge, answers):
    first, *others = answers if isinstance(answers, tuple) else (answers,)
    details = dict(zip((each.name for each in study.follow_ups), others, strict=False))
    answer, details = clean_answers(task, study, first, details)
    return Judgment(task=task, judge=judge, answer=answer, details=details, blind=True)


class Reader:
    """Reads the findings at one address, as pages and through the API."""

    def __init__(self, client, page_root, api_root):
        self.client, self.root, self.api_root = client, page_root, api_root

    def page(self, part="agreement", **options):
        response = self.client.get(f"{self.root}{part}/", options)
        assert response.status_code == 200
        return response.text.replace("&#x27;", "'")

    def rows(self, part, table, **options):
        response = self.client.get(f"{self.api_root}{part}/", options)
        return response.json()["tables"][table]["rows"]

    def text(self, part="agreement", **options):
        response = self.client.get(f"{self.api_root}{part}/", options)
        return " ".join(each["text"] for each in response.json()["texts"])

    def figures(self, **options):
        return self.rows("agreement", "agreement", **options)[0]

    def file(self, name, **options):
        return self.client.get(self.root + name, options).getvalue()


@pytest.fixture
def findings(staff_client):
    return Reader(staff_client, "/studies/s/findings/", "/api/v1/studies/s/findings/")


@pytest.fixture
def upload(staff_client):
    def send(text, name="ratings.csv"):
        root = preview_of(staff_client, "/ratings/", text, name).removesuffix("columns/")
        return Reader(staff_client, root, f"/api/v1{root}findings/")

    return send
