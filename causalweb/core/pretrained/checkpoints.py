"""Finding a model, on Hugging Face or in a folder, and feeding it."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from causalweb.core.errors import InputError, quoted
from causalweb.core.network.counts import Integers

MAX_TOKENS = 256
# The tokens that mark a text's start and end cost about as much as this many characters.
_MARKS = 10

# transformers imports its parts on first use, which two threads cannot do at once.
_loading = Lock()


@dataclass(frozen=True, kw_only=True)
class Models:
    """The models in use, each a name on Hugging Face or a folder."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    lm: str = "facebook/bart-large-mnli"
    instruct: str = "google/flan-t5-large"


def unfit_machine() -> str:
    """Why the extra `models` cannot be installed here, or "" if nothing is known against it."""
    if (platform.system(), platform.machine()) != ("Darwin", "x86_64"):
        return ""
    return (
        "Pretrained models need PyTorch 2.6 or later, which is not built for Intel Macs, nor for "
        "an Intel Python on Apple silicon. The rest of causalweb works without them."
    )


@cache
def missing_extra() -> str:
    """How to install the extra `models`, or "" if it is installed."""
    if find_spec("torch") and find_spec("transformers"):
        return ""
    return unfit_machine() or (
        "Pretrained models are not installed. In causalweb's source folder, run “make models”, or "
        "“pip install '.[models]'” in an environment of your own, and start causalweb again."
    )


def short_name(name: str) -> str:
    """A model's name for pages, which must not show a folder's path."""
    return Path(name).name


def load_part(part: str, name: str, **options: Any) -> Any:
    """What one of transformers' `Auto` classes loads. No code that comes with a model is run."""
    if missing := missing_extra():
        raise InputError(f"The model {short_name(name)} cannot be loaded. {missing}")
    with _loading:
        import transformers
        from safetensors import SafetensorError

        transformers.logging.disable_progress_bar()
        load = partial(getattr(transformers, part).from_pretrained, name, trust_remote_code=False)
        try:
            if _is_fetched(name):
                with suppress(OSError):  # as when only some of the weights' files came
                    return load(local_files_only=True, **options)
            return load(**options)
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(
                f"The model {quoted(name, longest=200)} cannot be loaded. Give a folder that holds "
                "a model, or a name on Hugging Face, which must be in reach the first time. "
                f"The cause: {quoted(' '.join(str(error).split()), longest=300)}"
            ) from error


def _is_fetched(name: str) -> bool:
    """Whether the model is in Hugging Face's cache, so that nothing need be asked of the hub.

    The weights are fetched last. Without its files, a tokenizer would load with no vocabulary.
    """
    from huggingface_hub import try_to_load_from_cache

    return not Path(name).is_dir() and any(
        isinstance(try_to_load_from_cache(name, weights + index), str)
        for weights in ("model.safetensors", "pytorch_model.bin")
        for index in ("", ".index.json")
    )


def predicts_next_word(config: Any) -> bool:
    return any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in config.architectures or ())


class Pretrained:
    """A model with its tokenizer, on the CPU. Threads take turns at it, a batch at a time."""

    def __init__(self, name: str, part: str) -> None:
        self._tokenizer = load_part("AutoTokenizer", name)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._tokenizer.padding_side = "right"
        self._model = load_part(part, name, dtype="float32").eval()
        self._turn = Lock()

    def _run(self, *texts: Sequence[str], **options: Any) -> tuple[Any, Any]:
        """The tokens of the texts, or of the pairs of texts, and the model's output for them."""
        import torch

        with self._turn, torch.inference_mode():
            tokens = self._tokenizer(
                *map(list, texts),
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_tensors="pt",
                **options,
            )
            return tokens, self._model(**tokens)


def batches(lengths: Sequence[int], characters: int) -> Iterator[Integers]:
    """The places of texts of like length, so that little work goes into padding."""
    order, start = np.argsort(lengths, kind="stable")[::-1], 0
    while start < len(order):
        size = max(1, characters // (lengths[order[start]] + _MARKS))
        yield order[start : start + size]
        start += size
