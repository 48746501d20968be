"""Finds the site's forms by following its links, and fills them in as a browser would."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin, urlsplit

from django.urls import resolve

from tests.pages import Element, parsed

TOKEN = "csrfmiddlewaretoken"
PAGES_OF_A_VIEW = 6


@dataclass(frozen=True)
class Form:
    """A form, and the button that is pressed."""

    page: str
    element: Element
    button: Element

    def __str__(self):
        return f"{self.button.text!r} on {self.page}"

    @property
    def is_post(self):
        return self.element.attributes.get("method") == "post"

    @property
    def action(self):
        given = self.button.attributes.get("formaction") or self.element.attributes.get("action")
        return urldefrag(urljoin(self.page, given or "")).url

    @property
    def controls(self):
        """Those that a user can change, by name."""
        found = {}
        for control in self.element.controls:
            if control.attributes.get("type") != "hidden":
                found.setdefault(control.attributes["name"], []).append(control)
        return found

    @property
    def kind(self):
        """What it shares with the same form about another thing."""
        pressed = self.button.attributes.get("name"), self.button.text.partition(" ")[0]
        return view_of(self.action), self.is_post, pressed, frozenset(self.controls)

    def values(self):
        """What is sent if nothing is touched."""
        values = self.element.sent
        if name := self.button.attributes.get("name"):
            values.setdefault(name, []).append(self.button.attributes.get("value") or "")
        return values


def view_of(address):
    return resolve(urlsplit(address).path).view_name


class Crawler:
    def __init__(self, client):
        self.client = client
        self.templates, self._kinds, self._seen, self._views = set(), set(), set(), Counter()

    def new_forms(self, *addresses):
        """The kinds of form not met before, on these pages and on those that they lead to."""
        forms, waiting = [], list(addresses)
        for address in waiting:
            reply = self.client.get(address)
            if reply.status_code == 404 and view_of(address).startswith("explorer:"):
                continue  # the same page in another network, which may lack its words
            assert reply.status_code < 400, f"{address} is linked to, and gives {reply.status_code}"
            if reply.status_code == 302:
                waiting += self._unseen(address, [reply["Location"]])
            elif reply["Content-Type"].startswith("text/html") and not reply.streaming:
                self.templates |= {template.name for template in reply.templates}
                page = parsed(reply.text)
                forms += self.forms_on(address, page)
                waiting += self._unseen(address, (a.attributes["href"] for a in page.find_all("a")))
        return forms

    def forms_on(self, address, page):
        for element in page.find_all("form"):
            buttons = [
                b for b in element.find_all("button") if b.attributes.get("type") != "button"
            ]
            is_sent_on_change = "data-submit-on-change" in element.attributes
            for button in buttons or [Element("button")] * is_sent_on_change:
                form = Form(address, element, button)
                if "disabled" not in button.attributes and form.kind not in self._kinds:
                    self._kinds.add(form.kind)
                    yield form

    def _unseen(self, address, links):
        """A few pages for each view and set of parameters. Files and other sites have no forms."""
        for link in links:
            link = urldefrag(urljoin(address, link)).url
            parts = urlsplit(link)
            if parts.netloc or not parts.path.endswith("/") or link in self._seen:
                continue
            if parts.path.startswith(("/api/", "/admin/", "/account/signin/")):
                continue
            view = view_of(link), frozenset(p.partition("=")[0] for p in parts.query.split("&"))
            if self._views[view] < (1 if parts.query else PAGES_OF_A_VIEW):
                self._seen.add(link)
                self._views[view] += 1
                yield link
