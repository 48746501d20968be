"""Systems: anything that scores (cause text, effect text) in batches and can say why."""

from causalweb.core.systems.prediction import Prediction, default_weights, predict
from causalweb.core.systems.protocol import Explanation, ItemSystem, Resources, System, TermPair
from causalweb.core.systems.registry import create_system, system_classes, text_systems

__all__ = [
    "Explanation",
    "ItemSystem",
    "Prediction",
    "Resources",
    "System",
    "TermPair",
    "create_system",
    "default_weights",
    "predict",
    "system_classes",
    "text_systems",
]
