"""Telling a line break that ends a passage from one that only wraps it."""

import re
from itertools import pairwise

from causalweb.core.text.sentences import ends_in_stop
from causalweb.core.text.wordlists import DETERMINERS, PREPOSITIONS

_WIDEST_WRAP = 200
_MOST_LINES_A_SENTENCE = 20
_ODD_SPACES = "\t\x1f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_UNFINISHED = DETERMINERS | PREPOSITIONS | {"and", "or", "but", "that", "because"}


def unwrap(text: str) -> str:
    """The text with single spaces, and with a line break only where a passage ends."""
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    lines = [" ".join(line.split()) if "  " in line else line.strip() for line in text.splitlines()]
    width = _width(lines)
    if width > _WIDEST_WRAP or not _is_wrapped(lines, width):
        return "\n".join(lines)
    return "".join(line + _joint(line, after, width) for line, after in pairwise([*lines, ""]))


def mended(sentence: str) -> str:
    """The sentence with any wrong decoding undone, as of "â€™" for an apostrophe."""
    from ftfy import fix_encoding  # slow to import

    return fix_encoding(sentence).replace("\0", " ")  # It reads "À€" as Java's NUL.


def _width(lines: list[str]) -> int:
    """The length of a full line, which a few long addresses or table rows do not change."""
    lengths = sorted(filter(None, map(len, lines)))
    return lengths[len(lengths) * 19 // 20] if lengths else 0


def _is_wrapped(lines: list[str], width: int) -> bool:
    """Whether lines that stop short of a full stop mostly run on into the next."""
    breaks = [pair for pair in pairwise(lines) if all(pair) and not ends_in_stop(pair[0])]
    if not breaks:
        return False
    stops = len(re.findall(r"[.!?](?!\w)", "\n".join(lines)))
    if stops * _MOST_LINES_A_SENTENCE < len(breaks):
        return False
    if _lacks_capitals(lines):
        return sum(_is_full(*pair, width) for pair in breaks) >= 0.9 * len(breaks)
    return sum(_runs_on(*pair) for pair in breaks) >= 0.5 * len(breaks)


def _lacks_capitals(lines: list[str]) -> bool:
    """Whether even new sentences start in lower case, which is then no sign of running on."""
    pairs = pairwise(["", *lines])
    starts = [after[0] for line, after in pairs if after and (not line or ends_in_stop(line))]
    return sum(map(str.islower, starts)) > len(starts) / 2


def _joint(line: str, after: str, width: int) -> str:
    if not (line and after and (_is_full(line, after, width) or _runs_on(line, after))):
        return "\n"
    # A line may be broken at a hyphen or a dash that has no space beside it.
    return "" if re.search(r"[^\s-]-+$", line[-4:]) or re.match(r"--[^\s-]", after) else " "


def _runs_on(line: str, after: str) -> bool:
    return after[0].islower() or line.endswith(",") or line.rpartition(" ")[2] in _UNFINISHED


def _is_full(line: str, after: str, width: int) -> bool:
    """Whether the next word would have had no room, give or take a ragged margin."""
    return len(line) + 1 + len(after.partition(" ")[0]) > 0.85 * width
