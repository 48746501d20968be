"""Every form that staff can reach is sent with wrong values, then as it should be, then again."""

import re
import shutil
from contextlib import contextmanager
from copy import deepcopy
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client

from annotate import exports
from annotate.queries import get_study
from causalweb.accounts.actions import ensure_admin
from causalweb.core.items import DirectionItem
from causalweb.core.network import write_network
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.queries import get_dataset
from causalweb.experiments.actions import count_verbs, train_classifier
from causalweb.web.setup import prepare
from tests import planted
from tests.claims import claim, network_with
from tests.conftest import REPOSITORY
from tests.furnishing import furnish
from tests.pages import parsed
from tests.web.crawling import TOKEN, Crawler, view_of

NOT_THE_USERS_WORDS = re.compile(
    r"Bad request|Ensure this|This field|[Aa] valid |submitted|non_field|\b\d+: |\b[a-z]+_[a-z_]+:"
)
# What a user would type, where "typed" or the field's own value will not do on so small a site.
TYPED = {
    **dict.fromkeys(("new_password1", "new_password2"), "a long enough password"),
    **{"read_as": "smoke", "size": "1", "controls": "0", "slug": "typed"},
}
WHERE_BLANK = {"cause": "rain", "effect": "flood", "q0-prompt": "Which?", "q0-options": "a\nb"}
# These appear only to a stranger, a judge or a large study, and have tests of their own.
NOT_REACHED = (
    "accounts/link.html",
    "accounts/signin.html",
    "annotate/exploring.html",
    "annotate/findings/_unscored.html",
    "annotate/judging/",
)


@pytest.fixture
def admin(db, new_starter, tmp_path):
    planted.need_pipeline()
    shutil.copy(REPOSITORY / "causalweb/networks/data/practice.txt", tmp_path)
    write_network(network_with([claim("rain", "flood")]), tmp_path / "starter.cwn")
    prepare()
    furnish(tmp_path, admin := ensure_admin())
    count_verbs([planted.saved(tmp_path, planted.verbs())])
    train_classifier(
        [planted.saved(tmp_path, planted.connectives())],
        name="trained",
        questions="practice-choice",
    )
    ends = [("rain", "flood"), ("mud", "rain")]
    create_dataset(
        "arrows",
        [
            DirectionItem(key=a, first=a, second=b, label="1", tags=("single-word",))
            for a, b in ends
        ],
    )
    return admin


def file_for(form):
    view = view_of(form.action)
    if view == "annotate:import":
        return "study.zip", exports.download(get_study("study"), "archive.zip").getvalue()
    if view == "evaluation:leaderboard":
        keys = get_dataset(form.action.split("/")[3]).items.values_list("key", flat=True)
        return "mine.csv", "".join(["id,answer\n", *(f"{key},1\n" for key in keys)]).encode()
    name, text = {
        "datasets:upload": ("items.csv", "cause,effect,label\nsun,heat,yes\nrain,joy,no\n"),
        "findings:upload": ("ratings.csv", "item,ann,bob\n1,1,1\n2,1,2\n3,2,2\n"),
        "networks:import": ("edges.tsv", "rain\tflood\t6\n"),
    }.get(view, ("text.txt", "The storm caused a flood."))
    return name, text.encode()


def filled_in(form):
    values = {name: [] for name in form.controls} | form.values()
    for name, [control, *others] in form.controls.items():
        attributes = control.attributes
        if attributes.get("type") == "file" and "required" in attributes:
            values[name] = [file_for(form)]
        elif attributes.get("type") in ("checkbox", "radio"):
            wanted = 2 if others and attributes["type"] == "checkbox" else "required" in attributes
            if len(values[name]) < wanted:
                values[name] = [
                    each.attributes.get("value", "on") for each in [control, *others][:wanted]
                ]
        elif control.tag == "select":
            if "required" in attributes and values[name] == [""]:
                values[name] = ["practice-choice"]
        elif name in TYPED:
            values[name] = [TYPED[name]]
        elif values[name] == [""] and (name in WHERE_BLANK or "required" in attributes):
            values[name] = [WHERE_BLANK.get(name, "typed")]
    return values


def wrong_values(form, controls):
    attributes = controls[0].attributes
    match attributes.get("type", controls[0].tag):
        case "file":
            return [[("empty.csv", b"")]]
        case "checkbox":
            return [[]] if len(controls) > 1 else []
        case "select" | "radio":
            return []
        case "number":
            return [["-7.5"], ["9" * 30]]
    longest = None if form.is_post else int(attributes.get("maxlength", 0)) or None
    return [[" "], [("<b>é /" * 1000)[:longest]]]


def stored():
    """For each table, a sum that any change to a row changes."""
    tables = {model._meta.db_table for model in apps.get_models()} - {"django_session"}
    sums = (f"(SELECT sum(hashtext(row::text)) FROM {table} row)" for table in sorted(tables))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(sums)}")
        return cursor.fetchone()


class User:
    """Sends forms as forms.js does, and notes what goes wrong."""

    def __init__(self, admin, uploads):
        self.client, self.uploads = Client(), uploads
        self.client.force_login(admin)
        self.crawler, self.faults = Crawler(self.client), []

    def try_all(self, forms):
        for form in list(forms):
            values = filled_in(form)
            for name, controls in form.controls.items():
                for wrong in wrong_values(form, controls):
                    with self.undone():
                        self.mistype(form, name, values | {name: wrong})
            with self.undone():
                self.use(form, values)

    def mistype(self, form, name, values):
        before, reply = stored(), self.send(form, values)
        if reply.status_code < 400:
            return
        page, where = parsed(reply.text), f"{form}, with {name}={str(values[name])[:20]}"
        refusals = page.having("data-error") or page.find_all(".error")
        said = " ".join(refusal.text for refusal in refusals)
        fields = {refusal.attributes.get("data-field") for refusal in refusals}
        if reply.status_code not in (400, 404, 409) or not said or NOT_THE_USERS_WORDS.search(said):
            self.faults.append(f"{where} gives {reply.status_code}: {said[:200]}")
        elif (
            form.is_post
            and "hx-post" not in form.element.attributes
            and not fields & set(form.controls)
        ):
            self.faults.append(f"{where} is refused beside no field: {said[:200]}")
        elif not form.is_post and not page.find("main").find_all("form"):
            self.faults.append(f"{where} leaves no form: {said[:200]}")
        if stored() != before:
            self.faults.append(f"{where} is refused, and stores something")

    def use(self, form, values):
        reply = self.send(form, values)
        if reply.status_code not in ((200, 204) if form.is_post else (200, 302, 404)):
            said = [refusal.text for refusal in parsed(reply.text).having("data-error")]
            self.faults.append(f"{form} is offered, and gives {reply.status_code}: {said}")
        elif form.is_post:
            self.follow(form, values, reply)
        elif reply.status_code != 404:
            self.try_all(self.crawler.new_forms(reply.wsgi_request.get_full_path()))

    def follow(self, form, values, reply):
        landing = urljoin(form.page, reply.get("Location", "")).partition("#")[0]
        shown = reply if reply.status_code == 200 else self.client.get(landing, follow=True)
        stays = reply.status_code == 204 and landing == form.page
        if stays and not parsed(shown.text).having("role", "status"):
            self.faults.append(f"{form} is not confirmed")
        if "_auth_user_id" not in self.client.session:
            return
        once = stored(), reply.get("Location"), reply.text
        again = self.send(form, values)
        if (stored(), again.get("Location"), again.text) != once:
            self.faults.append(f"{form} is done twice")
        if "/judge/" not in landing:
            self.try_all(self.crawler.new_forms(landing))

    def send(self, form, values):
        if not form.is_post:
            return self.client.get(form.action.partition("?")[0], values)
        sent = {
            name: [SimpleUploadedFile(*each) if isinstance(each, tuple) else each for each in given]
            for name, given in values.items()
        }
        return self.client.post(form.action, sent, headers={"Idempotency-Key": values[TOKEN][0]})

    @contextmanager
    def undone(self):
        cookies = deepcopy(self.client.cookies)
        kept = {path: path.read_bytes() for path in self.uploads.glob("*/*")}
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        for path, content in kept.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        self.client.cookies = cookies


def templates_with_forms():
    found = (
        path
        for app in ("annotate", "causalweb", "explorer")
        for path in (REPOSITORY / app).rglob("*.html")
    )
    names = (str(path).partition("/templates/")[2] for path in found if "<form" in path.read_text())
    return {name for name in names if not name.startswith(NOT_REACHED)}


def test_every_form_refuses_well_works_and_is_done_once(admin, tmp_path, monkeypatch):
    monkeypatch.setattr("causalweb.web.uploads._root", lambda: tmp_path / "uploads")
    user = User(admin, tmp_path / "uploads")
    user.try_all(user.crawler.new_forms("/"))
    assert not user.faults, "\n".join(user.faults)
    assert not templates_with_forms() - user.crawler.templates
