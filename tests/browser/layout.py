"""Measures of a page as Chromium has laid it out."""

from playwright.sync_api import expect

# A word cut short by an ellipsis has a second rectangle on the same line, and is not broken.
_BROKEN_WORDS = r"""() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("svg") || !node.parentElement.checkVisibility()) continue;
    for (const { 0: word, index } of node.data.matchAll(/[\p{L}\p{N}]{2,}/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word);
    }
  }
  return broken;
}"""

_CUT_LABELS = r"""() => {
  const SLACK = 1;
  const clipOf = (part) => {
    const id = part.getAttribute("clip-path").match(/#([^"')]+)/)[1];
    const { x, y, width, height } = document.getElementById(id).firstElementChild.getBBox();
    const corner = (x, y) => new DOMPoint(x, y).matrixTransform(part.getScreenCTM());
    const [from, to] = [corner(x, y), corner(x + width, y + height)];
    return { left: from.x, top: from.y, right: to.x, bottom: to.y };
  };
  const isCut = (label) => {
    const box = label.getBoundingClientRect();
    const frames = [label.ownerSVGElement.getBoundingClientRect()];
    for (let part = label; part.ownerSVGElement; part = part.parentElement) {
      if (part.hasAttribute("clip-path")) frames.push(clipOf(part));
    }
    const overhang = ({ left, top, right, bottom }) =>
      Math.max(left - box.left, top - box.top, box.right - right, box.bottom - bottom);
    return label.textContent.endsWith("…") || frames.some((frame) => overhang(frame) > SLACK);
  };
  return [...document.querySelectorAll("main svg text")]
    .filter((label) => label.textContent && label.checkVisibility() && isCut(label))
    .map((label) => label.textContent);
}"""


def wait_for_charts(page):
    expect(page.locator(".chart:not([data-drawn])")).to_have_count(0)


def assert_words_whole(page):
    """No word runs over two lines, and the page is no wider than the window for it."""
    broken = page.evaluate(_BROKEN_WORDS)
    assert not broken, f"{page.url} breaks {broken}"
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"{page.url} is {width} px wide"


def assert_labels_whole(page):
    """Every text of an SVG lies inside it and inside what clips it, and ends in no ellipsis."""
    wait_for_charts(page)
    cut = page.evaluate(_CUT_LABELS)
    assert not cut, f"{page.url} cuts {cut}"
