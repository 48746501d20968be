import pytest
from django.urls import get_resolver
from rest_framework.parsers import JSONParser

from causalweb.accounts.actions import create_api_token
from causalweb.web.rates import Allowances


def test_an_allowance_is_spent_at_once_and_earned_back_evenly():
    allowances = Allowances()
    assert not any(allowances.spend("a", 7, now=100) for _ in range(7))
    assert allowances.spend("a", 7, now=100) == pytest.approx(60 / 7)
    assert not allowances.spend("b", 7, now=100)
    assert not allowances.spend("a", 7, now=109)
    assert allowances.spend("a", 7, now=109)


def test_a_caller_past_the_rate_is_told_the_limit(client, db, settings):
    settings.RATE_LIMIT = 2
    *allowed, refused = (client.get("/api/v1/networks/") for _ in range(3))
    assert [reply.status_code for reply in allowed] == [200, 200]
    assert refused.status_code == 429
    assert "2 requests a minute (CAUSALWEB_RATE_LIMIT)" in refused.json()["detail"]
    assert 1 <= int(refused["Retry-After"]) <= 30
    assert client.get("/networks/", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_holders_of_tokens_behind_one_address_share_no_limit(client, staff, settings):
    settings.RATE_LIMIT = 1
    for _ in range(3):
        headers = {"Authorization": f"Token {create_api_token(staff, 'script')}"}
        replies = [client.get("/api/v1/runs/", headers=headers) for _ in range(2)]
        assert [reply.status_code for reply in replies] == [200, 429]


def test_a_made_up_token_buys_no_answer(client, db, settings):
    settings.RATE_LIMIT = 1
    client.get("/networks/")
    assert client.get("/networks/", HTTP_AUTHORIZATION="Token a").status_code == 429
    assert client.get("/api/v1/networks/", HTTP_AUTHORIZATION="Token b").status_code == 401


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("[" * 20 + "]" * 20, "Expected a dictionary"),
        ("[" * 21 + "]" * 21, "limit of 20 levels"),
        ('{"a":' * 100_000, "limit of 20 levels"),
        (" " * 3_000_000, "limit of 2,621,440 bytes"),
        (r'{"a": {"\u0000": 1}}', "NUL"),
        (r'{"a": ["\ud800"]}', "surrogate"),
    ],
    ids=["deepest", "too deep", "far too deep", "too long", "NUL", "surrogate"],
)
def test_json_past_a_limit_is_refused_by_name(staff_client, body, problem, caplog):
    reply = staff_client.post("/api/v1/staff/", body, content_type="application/json")
    assert reply.status_code == 400
    assert problem in reply.json()["detail"]
    assert "Traceback" not in caplog.text


def views(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from views(pattern.url_patterns)
        else:
            yield pattern.callback


def test_no_route_reads_json_without_the_limits():
    routes = [view for view in views(get_resolver().url_patterns) if hasattr(view, "cls")]
    assert routes
    for route in routes:
        parsers = route.initkwargs.get("parser_classes", route.cls.parser_classes)
        assert JSONParser not in parsers, f"Give {route.cls} web.bodies.BoundedJSONParser."
