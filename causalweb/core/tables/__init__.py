"""Users' tables, read and written as CSV, TSV, XLSX or JSON Lines."""

from causalweb.core.tables.latex import latex_table
from causalweb.core.tables.reader import read_table
from causalweb.core.tables.table import Row, Table
from causalweb.core.tables.writer import ENDINGS, write_table

__all__ = ["ENDINGS", "Row", "Table", "latex_table", "read_table", "write_table"]
