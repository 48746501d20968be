from causalweb.core.errors import NotFound, quoted
from causalweb.core.network.strength import DEFAULT_WEIGHTS, Weights
from causalweb.core.systems.causal_strength import CausalStrength
from causalweb.core.systems.pmi import PointwiseMutualInformation
from causalweb.core.systems.protocol import Resources, System


def system_classes() -> dict[str, type[System]]:
    classes: list[type[System]] = [CausalStrength, PointwiseMutualInformation]
    return {system.name: system for system in classes}


def create_system(name: str, resources: Resources, weights: Weights = DEFAULT_WEIGHTS) -> System:
    classes = system_classes()
    if name not in classes:
        raise NotFound(f"No system is called {quoted(name)}. Choose from {', '.join(classes)}.")
    return classes[name](resources, weights)
