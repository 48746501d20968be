"""Keeping text in CSV and TSV from running as a formula, in a way that can be undone."""

import re

# Apostrophes count too, so that text which starts with one of its own survives the way back.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text
