import pytest
from django.urls import get_resolver
from rest_framework.parsers import JSONParser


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
        assert JSONParser not in parsers, f"Give {route.cls} web.parameters.BoundedJSONParser."
