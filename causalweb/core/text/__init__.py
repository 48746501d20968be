"""From English text to terms and causal statements."""

from causalweb.core.text.context import Stance
from causalweb.core.text.cues import CueSet, load_cues
from causalweb.core.text.documents import Document
from causalweb.core.text.extractor import Dropped, Extractor, Statement
from causalweb.core.text.lexicon import (
    Lexicon,
    Status,
    TermChoices,
    Word,
    chosen_lexicon,
    default_lexicon,
    lexicon_for,
)

__all__ = [
    "CueSet",
    "Document",
    "Dropped",
    "Extractor",
    "Lexicon",
    "Stance",
    "Statement",
    "Status",
    "TermChoices",
    "Word",
    "chosen_lexicon",
    "default_lexicon",
    "lexicon_for",
    "load_cues",
]
