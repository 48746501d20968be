"""Harvesting a network, and the statements behind it, from files of text."""

from causalweb.core.corpus.harvesting import Harvest, Report, harvest
from causalweb.core.corpus.spool import SourcedStatement

__all__ = ["Harvest", "Report", "SourcedStatement", "harvest"]
