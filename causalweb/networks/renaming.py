"""Keeps runs with their network when its name changes, and may pass to another.

Rows of other apps point to a network by its id. A run's JSON has it under the key `network`, by
id or by name, and in the `url`s that its result links to.
"""

import re
from typing import Any

from django.db.models import Q
from django.urls import reverse

from causalweb.networks.models import Network
from causalweb.runs.models import Run


def rename_in_runs(network: Network, new: str) -> None:
    old = network.name
    named = Q(arguments__network=old) | Q(arguments__windows__contains=[old])
    for run in Run.objects.filter(named | Q(arguments__network=network.pk)).defer("log"):
        changed = {key: _renamed(getattr(run, key), old, new) for key in ("arguments", "result")}
        # A run that ends meanwhile keeps the result that it has just written.
        Run.objects.filter(pk=run.pk, state=run.state).update(**changed)


def _renamed(value: Any, old: str, new: str, key: str = "") -> Any:
    match key, value:
        case "network" | "windows", str() if value == old:
            return new
        case "network", {"name": name} if name == old:
            return value | {"name": new}
        case "url", str():
            return _moved(value, old, new)
        case _, dict():
            return {key: _renamed(inner, old, new, key) for key, inner in value.items()}
        case _, list():
            return [_renamed(inner, old, new, key) for inner in value]
    return value


def _moved(url: str, old: str, new: str) -> str:
    for page in ("networks:detail", "explorer:network"):
        if url.startswith(start := reverse(page, args=[old])):
            return reverse(page, args=[new]) + url.removeprefix(start)
    return re.sub(rf"(?<=[?&]network=){re.escape(old)}(?=&|$)", new, url)
