from collections.abc import Sequence

from causalweb.core.network.counts import Floats
from causalweb.core.pretrained import load_language_model
from causalweb.core.pretrained.checkpoints import short_name
from causalweb.core.systems.pretrained import PretrainedSystem
from causalweb.core.systems.protocol import Explanation, TextPair


class LanguageModelSystem(PretrainedSystem):
    name = "lm"
    title = "Language model"
    description = "Asks a pretrained model whether the effect follows from the cause."
    uses_network = False
    runs = ("lm",)

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return load_language_model(self.resources.models.lm).score(pairs)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        name = self.resources.models.lm
        return [
            Explanation(note=f"{short_name(name)} {load_language_model(name).in_words(score)}.")
            for score in self.score(pairs)
        ]
