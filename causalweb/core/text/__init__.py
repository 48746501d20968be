"""From English text to terms and causal statements."""

from causalweb.core.text.cues import Cue, CueSet, load_cues
from causalweb.core.text.extractor import Dropped, Extractor, Statement
from causalweb.core.text.lexicon import Lexicon, Status, Word, default_lexicon
from causalweb.core.text.stance import Stance

__all__ = [
    "Cue",
    "CueSet",
    "Dropped",
    "Extractor",
    "Lexicon",
    "Stance",
    "Statement",
    "Status",
    "Word",
    "default_lexicon",
    "load_cues",
]
