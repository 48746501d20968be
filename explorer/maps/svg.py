"""A map as SVG. Its attributes hold a whole light theme, which a page's style sheet overrides."""

import math
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from causalweb.core.claims import Relation
from explorer.maps.graph import Arrow
from explorer.maps.layout import MARGIN, Box, Layout, Point, lay_out

_FONT, _LINE, _PADDING = 14, 17, 10
_LINE_LENGTH = 14
_INK, _MUTED, _PAPER = "#1d2125", "#5b6168", "#fff"
_HEAD = 11
# In ems, as DejaVu Sans has them: the widest font that a system is likely to choose.
_LETTERS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789", 0.64),
    **dict.fromkeys("ijl .'/", 0.33),
    **dict.fromkeys("frt-", 0.42),
}
_WIDEST_LETTER = 1.05


class ArrowStyle(NamedTuple):
    """`head` is a path that points right, from (-11, 0) to (0, 0)."""

    colour: str
    dashes: str
    head: str
    is_hollow: bool = False


STYLES = {
    Relation.CAUSES: ArrowStyle(_MUTED, "none", "M-11-5L-1 0-11 5Z"),
    Relation.PREVENTS: ArrowStyle("#ab2730", "7 5", "M-11 0H-5M-5-4.5H-3.5V4.5H-5Z"),
    Relation.NEEDED: ArrowStyle(
        "#1560ac", "2 3", "M-11 0a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0Z", True
    ),
    Relation.ENOUGH: ArrowStyle("#a84a00", "12 3 2 3", "M-11 0L-6-5-1 0-6 5Z"),
}


def picture(
    concepts: Sequence[str],
    arrows: Sequence[Arrow],
    *,
    selected: str,
    node_address: Callable[[str], str],
    arrow_address: Callable[[Arrow], str],
) -> str:
    """The map within a page. The keyboard skips its arrows, which the page also lists."""
    layout = layout_of(concepts, arrows)
    svg = _svg(layout.width, layout.height)
    svg.attrib |= {"role": "group", "style": f"--width: {layout.width:.0f}px"}
    for arrow, shape in _arrows(layout, arrows):
        shape.tag = "a"
        shape.attrib |= {"href": arrow_address(arrow), "tabindex": "-1"}
        shape.attrib |= {"data-cause": arrow.cause, "data-effect": arrow.effect}
        svg.append(shape)
    for concept, shape in _nodes(layout):
        shape.tag = "a"
        shape.attrib |= {"href": node_address(concept), "aria-label": concept}
        shape.attrib |= {"data-concept": concept, "aria-current": str(concept == selected).lower()}
        svg.append(shape)
    return tostring(svg, encoding="unicode")


def document(concepts: Sequence[str], arrows: Sequence[Arrow], *, title: str, note: str) -> str:
    """A file that needs no other, with a legend and a note under the map."""
    layout = layout_of(concepts, arrows)
    width = max(layout.width, 2 * MARGIN + 150 * len(STYLES))
    lines = _wrapped(note, int(width / 9))
    height = layout.height + 2 * MARGIN + _LINE * (len(lines) + 1)
    svg = _svg(width, height)
    svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "font-family": "Inter, Arial, sans-serif"}
    _add(svg, "title", title)
    _add(svg, "rect", width="100%", height="100%", fill=_PAPER)
    svg.extend(shape for _, shape in (*_arrows(layout, arrows), *_nodes(layout)))
    under = _add(svg, "g", transform=f"translate({MARGIN} {layout.height + MARGIN:.0f})")
    under.attrib |= {"font-size": "12", "fill": _MUTED}
    for place, relation in enumerate(Relation):
        under.append(_stroke(relation, [(150 * place, -4), (150 * place + 44, -4)], 2))
        _add(under, "text", relation.verb, x=150 * place + 52)
    for number, line in enumerate(lines):
        _add(under, "text", line, y=_LINE * (number + 1.5))
    return tostring(svg, encoding="unicode")


def sample(relation: Relation) -> str:
    """A short arrow, for a legend."""
    svg = _svg(44, 14)
    svg.set("aria-hidden", "true")
    svg.append(_stroke(relation, [(0, 7), (44, 7)], 2))
    return tostring(svg, encoding="unicode")


def layout_of(concepts: Sequence[str], arrows: Sequence[Arrow]) -> Layout:
    sizes = {concept: _size(_wrapped(concept, _LINE_LENGTH)) for concept in concepts}
    return lay_out(sizes, [(arrow.cause, arrow.effect) for arrow in arrows])


def thickness(documents: int) -> float:
    return round(min(1.1 + 0.8 * math.log(documents), 5.5), 1)


def _wrapped(text: str, length: int) -> list[str]:
    return textwrap.wrap(text, length, break_long_words=False, break_on_hyphens=False)


def _size(lines: list[str]) -> Point:
    plain = ((unicodedata.normalize("NFD", letter)[0] for letter in line) for line in lines)
    ems = max(sum(_LETTERS.get(letter, _WIDEST_LETTER) for letter in line) for line in plain)
    return math.ceil(ems * _FONT) + 2 * _PADDING, _LINE * len(lines) + 2 * _PADDING


def _svg(width: float, height: float) -> Element:
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    return Element("svg", size, viewBox=f"0 0 {width:.0f} {height:.0f}")


def _add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    child = SubElement(parent, tag)
    child.text = text
    for name, value in attributes.items():
        written = value if isinstance(value, str) else f"{round(value, 1):g}"
        child.set(name.replace("_", "-"), written)
    return child


def _nodes(layout: Layout) -> Iterator[tuple[str, Element]]:
    """Column by column, which is the order in which the keyboard meets them."""
    for concept, (left, top, width, height) in sorted(layout.boxes.items(), key=lambda i: i[1]):
        node = Element("g", {"class": "node", "transform": f"translate({left:.1f} {top:.1f})"})
        _add(node, "rect", width=width, height=height, rx=9, fill="#faf9f6", stroke="#8c8a82")
        label = _add(node, "text", fill=_INK, font_size=_FONT, text_anchor="middle")
        lines = _wrapped(concept, _LINE_LENGTH)
        for number, line in enumerate(lines):
            y = height / 2 + _LINE * (number - (len(lines) - 1) / 2) + _FONT / 3
            _add(label, "tspan", line, x=width / 2, y=y)
        yield concept, node


def _arrows(layout: Layout, arrows: Sequence[Arrow]) -> Iterator[tuple[Arrow, Element]]:
    """The lines, and then their counts, so that no line lies over a count."""
    lines: list[tuple[Arrow, Element]] = []
    tallies: list[tuple[Arrow, Element]] = []
    taken: list[Box] = []
    for arrow, way in zip(arrows, layout.ways, strict=True):
        lines.append((arrow, _stroke(arrow.relation, way, thickness(arrow.documents))))
        if box := _free_place(way, 8 + 7 * len(str(arrow.documents)), taken):
            taken.append(box)
            tallies.append((arrow, _tally(arrow, box)))
    for arrow, shape in lines + tallies:
        documents = f"{arrow.documents:,} document{'s' * (arrow.documents != 1)}"
        _add(shape, "title", f"{arrow.cause} {arrow.verb} {arrow.effect}: {documents}")
        yield arrow, shape


def _tally(arrow: Arrow, box: Box) -> Element:
    (left, top, width, height), colour = box, STYLES[arrow.relation].colour
    shape = Element("g", {"class": f"arrow tally {arrow.relation}"}, color=colour)
    _add(shape, "rect", x=left, y=top, width=width, height=height, rx=7, fill=_PAPER)
    number = _add(shape, "text", str(arrow.documents), x=left + width / 2, y=top + 11)
    number.attrib |= {"fill": "currentColor", "font-size": "11", "text-anchor": "middle"}
    return shape


def _stroke(relation: Relation, way: list[Point], width: float) -> Element:
    style = STYLES[relation]
    shape = Element("g", {"class": f"arrow {relation}", "color": style.colour})
    line = _path(_up_to_head(way))
    (x, y), facing = way[-1], _facing(way)
    ink: dict[str, str] = {"stroke": "currentColor"}
    # A thin line is hard to point at, so a wide one that is not seen lies under it.
    _add(shape, "path", d=line, fill="none", stroke="#000", stroke_opacity=0, stroke_width=10)
    _add(
        shape, "path", d=line, fill="none", stroke_width=width, stroke_dasharray=style.dashes, **ink
    )
    fill = "none" if style.is_hollow else "currentColor"
    place = f"translate({x:.1f} {y:.1f}) scale({facing} 1)"
    _add(shape, "path", d=style.head, transform=place, fill=fill, stroke_width=1.6, **ink)
    return shape


def _facing(way: list[Point]) -> int:
    return 1 if way[-1][0] > way[0][0] else -1


def _up_to_head(way: list[Point]) -> list[Point]:
    x, y = way[-1]
    return [*way[:-1], (x - _facing(way) * _HEAD, y)]


def _path(way: list[Point]) -> str:
    """An SVG path that runs level through each column, and bends only in the gaps."""
    parts = []
    for (x, y), (to_x, to_y) in zip(way[::2], way[1::2], strict=True):
        middle = (x + to_x) / 2
        parts.append(f"{x:.1f} {y:.1f}C{middle:.1f} {y:.1f} {middle:.1f} {to_y:.1f} ")
        parts[-1] += f"{to_x:.1f} {to_y:.1f}"
    return "M" + "L".join(parts)


def _free_place(way: list[Point], width: float, taken: list[Box]) -> Box | None:
    """Where on a way its count covers no other count."""
    height, points = 14, _up_to_head(way)
    for (x, y), (to_x, to_y) in zip(points[::2], points[1::2], strict=True):
        for t in (0.5, 0.62, 0.38, 0.72, 0.28):
            across, down = t**3 + 1.5 * t * (1 - t), t * t * (3 - 2 * t)
            left, top = x + (to_x - x) * across - width / 2, y + (to_y - y) * down - height / 2
            if not any(
                abs(top - box.top) < height and -width < left - box.left < box.width
                for box in taken
            ):
                return Box(left, top, width, height)
    return None
