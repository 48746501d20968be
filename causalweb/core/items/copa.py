"""COPA's XML, which Balanced COPA uses too."""

import re
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from causalweb.core.errors import InputError, located
from causalweb.core.files import read_lines
from causalweb.core.items.kinds import ChoiceItem, Records


def recognises(head: list[str]) -> bool:
    return bool(re.match(r"\s*<[?!\w]", head[0]))


def read(path: Path) -> Records:
    for line, element in _item_elements(path):
        with located(path, line):
            yield line, _item(element)


def _item_elements(path: Path) -> list[tuple[int, Element]]:
    lines = read_lines(path)
    head = list(islice(lines, 100))
    if not any("copa-corpus" in line or "asks-for" in line for _, line in head):
        problem = "this is XML or HTML, but not COPA's. Was a web page saved in place of the file?"
        raise InputError(problem, path=path)
    found = []

    def note_line(tag: str, attributes: dict[str, str]) -> Element:
        element = Element(tag.rpartition("}")[2], attributes)
        if element.tag == "item":
            found.append((parser.parser.CurrentLineNumber, element))
        return element

    parser = DefusedXMLParser(target=TreeBuilder(note_line))
    try:
        for _, line in chain(head, lines):
            parser.feed(line)
        parser.close()
    except ParseError as error:
        problem = f"the XML is broken or cut off ({ErrorString(error.code)})."
        raise InputError(problem, path=path, line=error.position[0]) from error
    except DefusedXmlException as error:
        problem = "the XML declares entities, which COPA does not use. Write them out."
        raise InputError(problem, path=path) from error
    return found


def _item(element: Element) -> ChoiceItem:
    asks_for: Any = element.get("asks-for", "").strip().lower()  # the item checks it
    return ChoiceItem(
        key=element.get("id", "").strip(),
        premise=_text(element, "p"),
        asks_for=asks_for,
        first=_text(element, "a1"),
        second=_text(element, "a2"),
        label=element.get("most-plausible-alternative", "").strip() or None,
    )


def _text(element: Element, tag: str) -> str:
    if len(children := element.findall(tag)) != 1:
        raise InputError(f"the item has {len(children)} <{tag}> elements, but needs one.")
    return " ".join("".join(children[0].itertext()).split())
