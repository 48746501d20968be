"""These tests need the extra `models`, and fetch the default encoder, which is 91 MB."""

import shutil

import pytest

from causalweb.core.pretrained import Models, missing_extra
from causalweb.networks.actions import store_network
from tests.conftest import skip_outside_ci
from tests.factories import WEATHER, network_of

EDGES = WEATHER | {("virus", "fever"): 8, ("joke", "laughter"): 6, ("hurricane", "fear"): 1}


@pytest.fixture(scope="session", autouse=True)
def extra():
    if missing := missing_extra():
        skip_outside_ci(missing)


@pytest.fixture(scope="session")
def tiny_models(extra, tmp_path_factory):
    """Folders with untrained models of both kinds, since the real ones take a gigabyte."""
    import transformers

    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(Models.encoder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    shared = {"vocab_size": len(tokenizer), "initializer_range": 0.5, **sizes}
    labels = dict(enumerate(["neutral", "ENTAILMENT", "contradiction"]))
    models = {
        "entails": transformers.BertForSequenceClassification(
            transformers.BertConfig(id2label=labels, **shared)
        ),
        "continues": transformers.GPT2LMHeadModel(
            transformers.GPT2Config(bos_token_id=None, eos_token_id=None, **shared)
        ),
    }
    folder = tmp_path_factory.mktemp("models")
    for name, model in models.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture
def network(db, settings, tiny_models):
    """A published network of counts only, in a home where nothing is prepared."""
    shutil.rmtree(settings.HOME / "prepared", ignore_errors=True)
    settings.LM = str(tiny_models / "entails")
    stored = store_network(network_of(EDGES), "starter")
    stored.published = True
    stored.save()
    return stored
