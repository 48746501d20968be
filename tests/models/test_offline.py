import socket

import pytest

from causalweb.core.pretrained import Models
from causalweb.core.pretrained.checkpoints import load_part

PARTS = ("AutoConfig", "AutoTokenizer", "AutoModel")


def test_a_model_that_has_been_fetched_loads_without_the_hub(monkeypatch):
    from huggingface_hub import close_session

    for part in PARTS:
        load_part(part, Models.encoder)
    close_session()  # whose open connection would need no look-up
    monkeypatch.setattr(socket, "getaddrinfo", lambda *where, **_: pytest.fail(f"Asked {where}"))
    config, tokenizer, model = (load_part(part, Models.encoder) for part in PARTS)
    assert len(tokenizer) == config.vocab_size == model.config.vocab_size
