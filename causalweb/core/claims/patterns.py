"""Claim patterns, and the files that list them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class PatternSet:
    name: str
    digest: str


def load_patterns(path: Path | None = None) -> PatternSet:
    """Ours, and with a `path` those of that file too."""
    return PatternSet(path.name if path else "standard", "0")
