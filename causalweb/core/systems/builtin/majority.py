from collections import Counter
from collections.abc import Sequence

from causalweb.core.items import AnyItem
from causalweb.core.systems.protocol import ItemSystem, Scores, scores_for


class MajorityClass(ItemSystem):
    name = "majority"
    title = "Majority class"
    description = (
        "Always gives the commonest gold label of the very items that it is scored on: "
        "the best that one fixed answer can do."
    )
    uses_network = False
    is_control = True
    reads_labels = True
    threshold = 0.0

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        labels = Counter(item.label for item in items)
        return [scores_for(max(item.kind.answers, key=labels.__getitem__)) for item in items]
