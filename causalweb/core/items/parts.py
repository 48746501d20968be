"""A fixed split of a dataset that has none, such as e-CARE's training file."""

import hashlib
import re

from causalweb.core.items.kinds import AnyItem

_ONE_IN = 5


def is_development(item: AnyItem) -> bool:
    """Whether the item is in the fifth that systems may be tuned on.

    e-CARE often asks for both the cause and the effect of one pair. The split goes by the words
    of the true pair, so such questions stay together.
    """
    true_pair = item.pairs()[item.label == "2"]
    words = sorted(" ".join(re.findall(r"\w+", text.casefold())) for text in true_pair)
    return int.from_bytes(hashlib.sha256("\n".join(words).encode()).digest()) % _ONE_IN == 0
