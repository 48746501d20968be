from collections.abc import Sequence
from functools import cache

import numpy as np

from causalweb.core.network.counts import Floats
from causalweb.core.pretrained.checkpoints import Pretrained, batches
from causalweb.core.progress import Progress, silent

_CHARACTERS_AT_ONCE = 3000


class Encoder(Pretrained):
    """Turns a text into the mean of its tokens' vectors, scaled to length 1."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "AutoModel")

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """A row for each text. Equal texts get the very same row, so that they tie."""
        distinct = list(dict.fromkeys(texts))
        vectors, done = np.zeros((len(distinct), self._model.config.hidden_size), np.float32), 0
        for batch in batches([len(text) for text in distinct], _CHARACTERS_AT_ONCE):
            progress("Embedding", done, len(distinct))
            tokens, output = self._run([distinct[place] for place in batch])
            vectors[batch] = (output.last_hidden_state * tokens.attention_mask[..., None]).sum(1)
            done += len(batch)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        places = {text: place for place, text in enumerate(distinct)}
        return vectors[[places[text] for text in texts]]


@cache
def load_encoder(name: str) -> Encoder:
    return Encoder(name)
