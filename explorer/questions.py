"""What a search asks: about one thing, or about the link between two."""

import re
from dataclasses import dataclass
from typing import Self

_CAUSE = (
    "(?:cause[sd]?|trigger(?:s|ed)?|produce[sd]?|affect(?:s|ed)?|result(?:s|ed)? in"
    "|(?:leads?|led|contribute[sd]?) to|(?:raise|increase)[sd]?(?: the risk of)?)"
)
_PREVENT = (
    "(?:prevent(?:s|ed)?|protect(?:s|ed)? (?:against|from)|stop(?:s|ped)?"
    "|(?:lower(?:s|ed)?|reduce[sd]?)(?: the risk of)?)"
)
_REALLY = "(?:(?:really|actually|always|ever|help) )?"
_NEED = "(?:needs?|requires?)"
_NEEDED = "(?:needed|necessary|required|essential)"
_CONDITION = f"(?:{_NEEDED} (?:and|or) )?(?:{_NEEDED}|enough|sufficient)"
_DOES = "(?:does|do|did|can|could|will|may|might)"
_IS = "(?:is|are|was|were)"
_WHAT_IS = f"(?:what {_IS}|what's)"
_THE = f"(?:{_WHAT_IS} )?(?:the |an? )?(?:(?:main|most common|common|leading|major) )?"
_ONE, _FROM, _TO = "(?P<one>.+?)", "(?P<cause>.+?)", "(?P<effect>.+?)"

# By the list that answers it, or "" for a whole page. The first form that fits wins.
_FORMS = [
    ("", rf"{_FROM} ?(?:-+>|→) ?{_TO}"),
    ("causes", f"what (?:{_DOES} )?{_CAUSE} {_ONE}"),
    ("causes", f"{_THE}(?:causes?|reasons?|risk factors?) (?:of|for) {_ONE}"),
    ("causes", f"(?:what|how) {_IS} {_ONE} caused(?: by)?"),
    ("causes", f"why {_DOES} (?:i|we|you|people) (?:get|have|feel) {_ONE}"),
    ("preventers", f"what (?:{_DOES} )?{_PREVENT} {_ONE}"),
    ("preventers", f"how (?:to|{_DOES} (?:i|we|you|one)) (?:{_PREVENT}|avoid) {_ONE}"),
    ("preventers", f"how (?:{_IS}|can) {_ONE} (?:be )?prevented"),
    ("prerequisites", f"{_WHAT_IS} {_NEEDED} for {_ONE}"),
    ("prerequisites", f"what {_DOES} {_ONE} {_NEED}"),
    ("causes", f"{_WHAT_IS} (?:enough|sufficient) (?:for|to cause) {_ONE}"),
    ("causes", f"how {_DOES} {_ONE} (?:happen|occur|form|start)"),
    ("effects", f"what {_DOES} {_ONE} (?:{_CAUSE}|do)"),
    (
        "effects",
        f"{_THE}(?:side )?(?:effects?|consequences?|results?|symptoms?|complications?) of {_ONE}",
    ),
    ("prevented", f"what {_DOES} {_ONE} {_PREVENT}"),
    ("dependents", f"what {_IS} {_ONE} {_NEEDED} for"),
    ("", f"(?:{_IS} )?{_TO} (?:{_IS} )?(?:caused by|prevented by|due to) {_FROM}"),
    ("", f"{_IS} {_FROM} an? (?:\\w+ )?(?:cause of|risk factor for|condition for) {_TO}"),
    ("", f"(?:{_IS} )?{_FROM} (?:{_IS} )?{_CONDITION} (?:for|to cause) {_TO}"),
    ("", f"(?:{_DOES} )?{_TO} {_NEED} {_FROM}"),
    ("", f"(?:(?:why |how )?{_DOES} )?{_FROM} (?:{_DOES} )?{_REALLY}(?:{_CAUSE}|{_PREVENT}) {_TO}"),
    ("causes", f"why (?:{_DOES} |{_IS} there )?{_ONE}(?: happens?| occurs?)?"),
    ("", f"{_WHAT_IS} {_ONE}"),
    ("", f"{_FROM} and {_TO}"),
]


@dataclass(frozen=True)
class Question:
    """`places` say where the one or two phrases stand in `text`, the cause first. `aspect` names
    the list that was asked for, if any."""

    text: str
    places: tuple[tuple[int, int], ...]
    aspect: str = ""

    @classmethod
    def about(cls, phrase: str) -> Self:
        return cls(phrase, ((0, len(phrase)),))

    @classmethod
    def between(cls, cause: str, effect: str) -> Self:
        text = f"{cause} -> {effect}"
        return cls(text, ((0, len(cause)), (len(text) - len(effect), len(text))))

    @property
    def phrases(self) -> list[str]:
        return [self.text[start:end] for start, end in self.places]

    def reworded(self, phrases: list[str]) -> str:
        """The same question about other phrases."""
        text = self.text
        for (start, end), phrase in sorted(zip(self.places, phrases, strict=True), reverse=True):
            text = text[:start] + phrase + text[end:]
        return text


def read_question(typed: str) -> Question:
    """Anything that is no question is a phrase."""
    text = " ".join(typed.replace("’", "'").split())
    for aspect, form in _FORMS:
        if match := re.fullmatch(f"{form}[ ?!.]*", text, re.IGNORECASE):
            names = ["one"] if "one" in match.re.groupindex else ["cause", "effect"]
            return Question(text, tuple(map(match.span, names)), aspect)
    return Question.about(text)
