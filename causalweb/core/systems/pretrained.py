"""The base of systems that run a pretrained model."""

from causalweb.core.network import Weights
from causalweb.core.pretrained import Models, missing_extra
from causalweb.core.pretrained.checkpoints import short_name
from causalweb.core.systems.protocol import Resources, System


class PretrainedSystem(System):
    """`runs` names the fields of `Models` that it uses."""

    is_slow = True
    runs: tuple[str, ...]

    def __init__(self, resources: Resources, weights: Weights) -> None:
        super().__init__(resources, weights)
        # Results go by their title, which must tell them from those of the usual models.
        chosen = [getattr(resources.models, part) for part in self.runs]
        if others := [short_name(name) for name in chosen if name not in vars(Models()).values()]:
            self.title = f"{self.title} ({', '.join(others)})"

    @classmethod
    def missing(cls) -> str:
        return missing_extra()
