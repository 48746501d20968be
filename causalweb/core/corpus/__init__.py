"""Reading a corpus, mapping work over it, and harvesting a network from it."""

from causalweb.core.corpus.extraction import SourcedStatement
from causalweb.core.corpus.harvests import Harvest, Report, harvest
from causalweb.core.corpus.readers import Text
from causalweb.core.corpus.shards import Job, Mapped, Options, Shard, map_corpus

__all__ = [
    "Harvest",
    "Job",
    "Mapped",
    "Options",
    "Report",
    "Shard",
    "SourcedStatement",
    "Text",
    "harvest",
    "map_corpus",
]
