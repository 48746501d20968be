"""Simulated judges, and items for them."""

from django.test import Client

from causalweb.core.items import ChoiceItem
from causalweb.datasets.actions import create_dataset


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
