"""Systems: anything that scores (cause text, effect text) in batches and can say why."""

from causalweb.core.systems.prediction import Prediction, predict
from causalweb.core.systems.protocol import Explanation, Resources, System, TermPair
from causalweb.core.systems.registry import create_system, system_classes

__all__ = [
    "Explanation",
    "Prediction",
    "Resources",
    "System",
    "TermPair",
    "create_system",
    "predict",
    "system_classes",
]
