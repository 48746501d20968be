from dataclasses import replace

from causalweb.core.network import merge_networks
from causalweb.core.text import lexicon_for
from causalweb.core.text.lexicon import TermChoices
from tests.factories import network_of


def harvested(edges, **choices):
    lists = {name: frozenset(words) for name, words in choices.items()}
    return replace(network_of(edges), recipe=TermChoices(**lists).recipe())


def test_a_text_finds_the_terms_that_any_part_chose():
    merged = merge_networks(
        [
            harvested({("covid", "fever"): 1}, terms=["covid"], stop_words=["rain", "patient"]),
            harvested({("rain", "flood"): 1}, terms=["microplastic"], stop_words=["patient"]),
        ]
    )
    assert TermChoices.from_recipe(merged.recipe) == TermChoices(
        terms=frozenset({"covid", "microplastic"}), stop_words=frozenset({"patient"})
    )
    lexicon = lexicon_for(merged.recipe, merged.vocabulary)
    assert set(lexicon.terms("The patient caught covid in the rain")) >= {"covid", "rain"}
