"""The explorer's figures. Whatever a click on one opens is also a link in a table beside it."""

from explorer.charts.heat import heat_maps
from explorer.charts.lean import ranking_map, term_map

__all__ = ["heat_maps", "ranking_map", "term_map"]
