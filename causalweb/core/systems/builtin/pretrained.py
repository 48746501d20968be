"""The base of systems that run a pretrained model, and the two that use no network."""

from collections.abc import Sequence

from causalweb.core.network import Weights
from causalweb.core.network.counts import Floats
from causalweb.core.pretrained import Models, load_encoder, load_language_model, missing_extra
from causalweb.core.pretrained.checkpoints import short_name
from causalweb.core.systems.protocol import Explanation, Resources, System, TextPair


class PretrainedSystem(System):
    """`runs` names the fields of `Models` that it uses."""

    is_slow = True
    runs: tuple[str, ...]

    def __init__(self, resources: Resources, weights: Weights) -> None:
        super().__init__(resources, weights)
        self.title = self.title_with(resources.models)

    @classmethod
    def title_with(cls, models: Models) -> str:
        """The title, which names any model but the usual ones."""
        chosen = [getattr(models, part) for part in cls.runs]
        others = [short_name(name) for name in chosen if name not in vars(Models()).values()]
        return f"{cls.title} ({', '.join(others)})" if others else cls.title

    @classmethod
    def missing(cls) -> str:
        return missing_extra()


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
