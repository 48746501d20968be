"""What a reader sees on a page, and what the files that it links to hold."""

import csv
import io
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import zip_longest

from causalweb.core.tables.latex import escape_latex

_EMPTY_TAGS = {"br", "img", "input", "link", "meta"}
_MARK = re.compile(r"\\textsuperscript\{\w+\}")
_NUMBER = re.compile(r"(-?[\d,]+(?:\.(\d+))?)(?:e(-\d+))?(%?)")


@dataclass
class Element:
    tag: str = ""
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @property
    def text(self):
        parts = (child if isinstance(child, str) else child.text for child in self.children)
        return " ".join(" ".join(parts).split())

    @property
    def rows(self):
        """The text of each cell in the bodies of its tables."""
        return [
            [cell.text for cell in row.children if isinstance(cell, Element)]
            for body in self.find_all("tbody")
            for row in body.find_all("tr")
        ]

    @property
    def controls(self):
        found = (each for tag in ("input", "select", "textarea") for each in self.find_all(tag))
        return [e for e in found if "name" in e.attributes and "disabled" not in e.attributes]

    @property
    def sent(self):
        """What a browser sends for its controls as they are shown, as a list for each name."""
        values = {}
        for control in self.controls:
            for value in _values_of(control):
                values.setdefault(control.attributes["name"], []).append(value)
        return values

    def find_all(self, selector):
        """The elements with a tag, a .class or an #id."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                classes = (f".{name}" for name in child.attributes.get("class", "").split())
                if selector in (child.tag, f"#{child.attributes.get('id')}", *classes):
                    found.append(child)
                found += child.find_all(selector)
        return found

    def having(self, attribute, value=None):
        """The elements with an attribute, or with that value of it."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                if attribute in child.attributes and value in (None, child.attributes[attribute]):
                    found.append(child)
                found += child.having(attribute, value)
        return found

    def find(self, selector):
        [found] = self.find_all(selector)
        return found

    def link(self, text):
        [address] = [a.attributes["href"] for a in self.find_all("a") if a.text == text]
        return address


def _values_of(control):
    attributes = control.attributes
    if control.tag == "textarea":
        return ["".join(control.children).removeprefix("\n")]
    if control.tag == "select":
        options = control.find_all("option")
        chosen = [each for each in options if "selected" in each.attributes] or options[:1]
        return [each.attributes.get("value", each.text) for each in chosen]
    if attributes.get("type") in ("checkbox", "radio"):
        return [attributes.get("value", "on")] if "checked" in attributes else []
    return [] if attributes.get("type") == "file" else [attributes.get("value") or ""]


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element()]

    def handle_starttag(self, tag, attributes):
        self.open[-1].children.append(element := Element(tag, dict(attributes)))
        if tag not in _EMPTY_TAGS:
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def page_at(client, address, query=None, *, status=200):
    reply = client.get(address, query)
    assert reply.status_code == status, reply.text
    return parsed(reply.text)


def parsed(html):
    parser = _Parser()
    parser.feed(html)
    return parser.open[0]


def csv_at(client, address):
    return list(csv.DictReader(io.StringIO(client.get(address).getvalue().decode("utf-8-sig"))))


def latex_at(client, address):
    return read_latex(client.get(address).getvalue().decode())


def read_latex(latex):
    """Its rows from the titles on, with panels joined and notes in their cells; and its caption."""
    latex = latex.replace(r"\allowbreak{}", "").replace("~", " ")
    notes = dict(re.findall(r"^(\\textsuperscript\{\w+\}) (.*)\\par$", latex, re.M))
    rows = []
    for panel in re.findall(r"\\toprule\n(.*?)\\end\{(?:tabular|longtable)\}", latex, re.S):
        titles, body = panel.partition("\n")[0], re.split(r"\\midrule|\\endfoot", panel)[-1]
        lines = [line for line in (titles, *body.splitlines()) if line.endswith(r" \\")]
        noted = (_MARK.sub(lambda mark: f" [{notes[mark[0]]}]", line[:-3]) for line in lines)
        cells = [line.split(" & ") for line in noted]
        repeated = sum(title in rows[0] for title in cells[0][:2]) if rows else 0
        rows = [[*old, *new[repeated:]] for old, new in zip_longest(rows, cells, fillvalue=())]
    return rows, re.search(r"\\caption\{(.*)\}", latex)[1]


def in_latex(rows):
    return [[escape_latex(cell) for cell in row] for row in rows]


def assert_same_rows(shown, downloaded):
    """Cell by cell and in order: the same text, or a figure that rounds to the one shown."""
    assert len(shown) == len(downloaded) > 0
    for seen, row in zip(shown, downloaded, strict=True):
        assert len(seen) == len(row), (seen, row)
        assert all(map(_shows, seen, row)), (seen, row)


def _shows(seen, cell):
    if cell is None or cell == "":
        return seen in ("", "–", "undefined")
    if not (number := _NUMBER.fullmatch(seen)):
        return seen == cell
    digits, decimals, exponent, percent = number.groups("")
    scale = 10 ** int(exponent or 0) / (100 if percent else 1)
    slack = 0.5001 * 10 ** -len(decimals) * scale
    return abs(float(digits.replace(",", "")) * scale - float(cell)) <= slack
