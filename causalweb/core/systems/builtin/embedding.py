from collections.abc import Sequence

from causalweb.core.network.counts import Floats
from causalweb.core.pretrained import load_encoder
from causalweb.core.systems.pretrained import PretrainedSystem
from causalweb.core.systems.protocol import Explanation, TextPair


class Embedding(PretrainedSystem):
    name = "embedding"
    title = "Sentence similarity"
    description = "How alike a sentence encoder finds the texts. It knows nothing of causation."
    uses_network = False
    is_control = True
    runs = ("encoder",)

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        encoder = load_encoder(self.resources.models.encoder)
        vectors = encoder.encode([text for pair in pairs for text in pair])
        return (vectors[::2] * vectors[1::2]).sum(axis=1).astype(float)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [
            Explanation(note=f"The texts have a cosine of {score:.3f}, whichever is the cause.")
            for score in self.score(pairs)
        ]
