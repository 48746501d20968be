"""What one request may ask for. Anyone can explore, so nothing here grows with a network."""

MAX_ROWS = 1000
MAX_CHAINS = 50
MAX_SUGGESTIONS = 50
MAX_WORD_LENGTH = 200
MAX_TEXT_LENGTH = 1000
MAX_PARAGRAPH_LENGTH = 5000

# A list of concepts or of verdicts opens with this many.
FIRST_ROWS = 8
# Of a concept page's six lists, only one may be longer than this.
MAX_ROWS_BESIDE = 128
# An edge that was never seen offers this many that were.
NEAREST_EDGES = 8
# A term's statements are counted only while its summed count is no higher than this.
MAX_COUNTED_TOTAL = 50_000


def longer(rows: int) -> int:
    """The length that "Show more" asks for."""
    return min(4 * rows, MAX_ROWS)
