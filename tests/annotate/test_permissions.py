"""Every page and route of studies, asked for by everyone. A new one is for staff until listed."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotate.actions.judges import issue_shared_link

FOR_ANYONE = {"annotate:index", "annotate:practise", "api:joining-practise"}
FOR_THE_SHARED_LINK = {"annotate:join", "api:joining-join"}
FOR_THE_JUDGES_LINK = {"annotate:judge", "annotate:assignment", "annotate:review"}
FOR_THE_JUDGES_TOKEN = ("api:judging-", "api:joining-finish")


def routes(patterns=None, prefix="/", namespace=""):
    """The name, address pattern and methods of each route under studies/."""
    for each in patterns or get_resolver().url_patterns:
        address = prefix + str(each.pattern).strip("^$")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, address, each.namespace or namespace)
        elif each.callback.__module__.startswith(("annotate.views", "annotate.api")):
            methods = set(getattr(each.callback, "actions", ["get", "post"])) - {"head"}
            yield f"{namespace}:{each.name}", address, sorted(methods)


def filled(address, **values):
    address = re.sub(r"\(\?P<name>.*\)", "long.csv", address)
    address = re.sub(r"\\.\(\?P<ending>.*\)", ".csv", address)
    return re.sub(
        r"(?:\(\?P<(\w+)>[^)]*\))|<(?:\w+:)?(\w+)>", lambda m: values[m[1] or m[2]], address
    )


def is_let_in(client, methods, address):
    """Whether any method gets as far as the view, which may then refuse an empty request."""
    for method in methods:
        with transaction.atomic():
            reply = getattr(client, method)(address, content_type="application/json")
            transaction.set_rollback(True)
        assert reply.status_code < 500
        to_sign_in = "?next=" in reply.get("Location", "")
        if not (to_sign_in or reply.status_code in (401, 403, 404, 405)):
            return True
    return False


def test_the_routes_are_found():
    assert len(list(routes())) > 40


@pytest.mark.parametrize("who", ["stranger", "judge", "outsider", "staff"])
def test_every_route_admits_only_whom_it_is_for(open_study, staff_client, who):
    study, judge = open_study(judges=1, is_practice=True)
    _, outsider = open_study(judges=1, slug="other")
    judge.next()
    shared = issue_shared_link(study).split("/")[-2]
    client, token = {
        "stranger": (Client(), "cw_guess"),
        "judge": (judge.client, judge.token),
        "outsider": (outsider.client, outsider.token),
        "staff": (staff_client, "cw_guess"),
    }[who]
    wrong = []
    for name, pattern, methods in routes():
        if name in FOR_ANYONE:
            expected = who in ("stranger", "staff") or not name.startswith("api:")
        elif name in FOR_THE_SHARED_LINK:
            expected = False
            right = filled(pattern, slug="pilot", token=shared)
            assert is_let_in(Client(), methods, right)
        elif name in FOR_THE_JUDGES_LINK or name.startswith(FOR_THE_JUDGES_TOKEN):
            expected = who == "judge"
        else:
            expected = who == "staff"
        address = filled(pattern, slug="pilot", token=token, number="1")
        if is_let_in(client, methods, address) != expected:
            wrong.append(name)
    assert not wrong


def test_a_visitor_learns_nothing_of_studies_that_are_not_for_practice(open_study, client):
    open_study(slug="hidden")
    assert "hidden" not in client.get("/studies/").text.replace("visually-hidden", "")
    assert client.post("/studies/hidden/practise/").status_code == 404
    assert client.post("/api/v1/studies/hidden/practise/").status_code == 404
