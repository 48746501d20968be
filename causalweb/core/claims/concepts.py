"""Concepts: normalised phrases, known by their names alone."""


def concept_named(text: str) -> str:
    """The concept that a typed or imported phrase stands for."""
    return " ".join(text.lower().replace("_", " ").split())


def head_of(concept: str) -> str:
    """What a concept shares with all that fall under it."""
    return concept.rpartition(" ")[2]


def falls_under(concept: str, broader: str) -> bool:
    return concept == broader or concept.endswith(f" {broader}")
