import pycld2

_PIECES, _PIECE_LENGTH = 8, 500
# Scots is what the detector calls much old or odd English.
_MAY_BE_ENGLISH = ("en", "sco", "un")


def is_foreign(text: str) -> bool:
    """Whether the text is plainly in another language. Text too short to tell is not."""
    step = max(_PIECE_LENGTH, len(text) // _PIECES)
    sample = "".join(text[start : start + _PIECE_LENGTH] for start in range(0, len(text), step))
    if not (sample := " ".join(sample.split())).isprintable():
        sample = "".join(filter(str.isprintable, sample))  # It refuses control characters.
    reliable, size, languages = pycld2.detect(sample, isPlainText=True)
    english = sum(share for _, code, share, _ in languages if code in _MAY_BE_ENGLISH)
    foreign = sum(share for _, code, share, _ in languages if code not in _MAY_BE_ENGLISH)
    return english < 20 and foreign >= 50 and (reliable or size >= 200)
