import pytest

from causalweb.core.corpus import harvest
from causalweb.core.corpus.readers.language import is_foreign

ENGLISH = [
    "Candida albicans causes vaginitis.",
    "Helicobacter pylori causes gastritis.",
    "Trauma causes hematoma.",
    "Giardia lamblia causes diarrhoea.",
    "Plasmodium vivax causes malaria.",
    "Hypoxia causes cyanosis.",
]
QUOTING = [
    'Black piedra is a form of piedra caused by "Piedraia hortae".',
    "It is approx 1.5 inch (3 cm to 4.5 cm) long.",
    "The crème brûlée at the café caused a déjà vu.",
]
FOREIGN = [
    "La pluie cause des retards sur toutes les lignes.",
    "Der starke Regen hat die Straßen überschwemmt.",
    "La lluvia causa inundaciones en toda la ciudad.",
    "Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae.",
    "Сильный дождь вызвал наводнение в нашем городе.",
    "大雨のせいで町は水浸しになりました。",
]


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_told_at_any_length(text):
    assert is_foreign(text)
    assert is_foreign(f"{text} " * 100)


def test_short_rows_of_medical_english_are_kept_and_foreign_ones_counted(write):
    rows = "".join(f'"{text}"\n' for text in ENGLISH + FOREIGN)
    with harvest([write("a.csv", f"text\n{rows}")]) as result:
        assert [found.sentence for found in result.statements()] == ENGLISH
        assert (result.report.documents, result.report.other_language) == (12, 6)


@pytest.mark.parametrize("text", QUOTING)
def test_english_with_foreign_words_and_units_is_kept(text):
    assert not is_foreign(text)
