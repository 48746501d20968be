"""Reading a corpus, mapping work over it, and harvesting a network from it."""

from causalweb.core.corpus.extraction import SourcedStatement
from causalweb.core.corpus.harvests import Harvest, Report, harvest
from causalweb.core.corpus.readers import Text
from causalweb.core.corpus.shards import Mapped, Options, map_corpus

__all__ = [
    "Harvest",
    "Mapped",
    "Options",
    "Report",
    "SourcedStatement",
    "Text",
    "harvest",
    "map_corpus",
]
