"""Simulated judges, and items for them."""

from datetime import timedelta

from django.db.models import F
from django.test import Client

from annotate.actions.judges import JudgeInvitation, issue_shared_link
from causalweb.core.items import ChoiceItem
from causalweb.datasets.actions import create_dataset

CODES = {
    **{"completion_code": "C0DE", "completion_url": "https://platform.example/?cc=C0DE"},
    **{"stopped_code": "ST0P", "stopped_url": "https://platform.example/?cc=ST0P"},
    **{"full_code": "FU11", "full_url": "https://platform.example/?cc=FU11"},
    **{"ended_code": "3NDED", "ended_url": "https://platform.example/?cc=3NDED"},
}


def choice(key, premise="A flood.", first="Rain.", second="A storm.", label="1", **more):
    return ChoiceItem(
        key=key, premise=premise, asks_for="cause", first=first, second=second, label=label, **more
    )


def quiz_of(size):
    return create_dataset(f"quiz-{size}", (choice(f"q{n}", f"Flood {n}.") for n in range(size)))


def as_typed(form, **changes):
    """What a browser sends for the form as it is shown."""
    values = {field.name: field.value() for field in form if not field.field.disabled} | changes
    sent = {
        name: value for name, value in values.items() if value is not None and value is not False
    }
    return {n: v.replace("\n", "\r\n") if isinstance(v, str) else v for n, v in sent.items()}


class Script:
    """A judge who uses the API, or with `page` and `press` the pages."""

    def __init__(self, invitation):
        self.judge, self.path, self.token = invitation.judge, invitation.path, invitation.token
        self.client = Client(headers={"Authorization": f"Token {self.token}"})
        self.root = f"/api/v1/studies/{self.judge.study.slug}"

    def get(self, route):
        return self.client.get(f"{self.root}/{route}/")

    def post(self, route, **body):
        return self.client.post(f"{self.root}/{route}/", body, content_type="application/json")

    def next(self):
        reply = self.get("next")
        assert reply.status_code in (200, 204), reply.content
        return reply.json() if reply.status_code == 200 else None

    def answer(self, sheet, answer="1", **more):
        return self.post("judgments", assignment=sheet["assignment"], answer=answer, **more)

    def skip(self, sheet):
        return self.post("skips", assignment=sheet["assignment"])

    def standing(self, *keys):
        me = self.get("me").json()
        return tuple(me[key] for key in keys or ("outcome", "code"))

    def answer_all(self, answer="1"):
        sheets = []
        while sheet := self.next():
            assert self.answer(sheet, answer).status_code == 201
            sheets.append(sheet)
        return sheets

    def page(self, suffix=""):
        return self.client.get(self.path + suffix, follow=True)

    def press(self, sheet, **fields):
        data = {"assignment": sheet["assignment"], **fields}
        return self.client.post(f"{self.path}{sheet['number']}/", data, follow=True)


class Crowd:
    """A study's shared link, and those who come by it."""

    def __init__(self, study):
        self.study, self.link = study, issue_shared_link(study)
        self.route = f"/api/v1/studies/{study.slug}/join/{self.link.split('/')[-2]}/"

    def ask(self, query="", **body):
        return Client().post(f"{self.route}?{query}", body, content_type="application/json")

    def join(self, pid):
        """A script for a new participant, or None if they are told that the study is full."""
        reply = self.ask(f"PROLIFIC_PID={pid}&STUDY_ID=study-1&SESSION_ID=of-{pid}", consent=True)
        if reply.json().get("outcome") == "full":
            return None
        assert reply.status_code == 201, reply.content
        judge = self.study.judges.get(number=reply.json()["number"])
        return Script(JudgeInvitation(judge, reply.json()["token"]))

    def wait(self, minutes):
        passed = timedelta(minutes=minutes)
        self.study.judges.update(held_until=F("held_until") - passed)
        self.study.assignments.update(served_at=F("served_at") - passed)
