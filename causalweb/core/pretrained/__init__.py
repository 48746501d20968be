"""Pretrained models. They need the extra `models`, which is imported only when one is loaded."""

from causalweb.core.pretrained.checkpoints import Models, missing_extra, unfit_machine
from causalweb.core.pretrained.language import load_language_model
from causalweb.core.pretrained.space import TermSpace, load_encoder, prepare_space

__all__ = [
    "Models",
    "TermSpace",
    "load_encoder",
    "load_language_model",
    "missing_extra",
    "prepare_space",
    "unfit_machine",
]
