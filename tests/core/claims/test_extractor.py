"""All sentences here are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.claims import ClaimExtractor, load_patterns
from causalweb.core.claims.concepts import concept_named
from causalweb.core.claims.extractor import MOST_PHRASES
from causalweb.core.claims.phrases import MOST_WORDS


def cases(table):
    """Lines of "sentence | claim | claim"."""
    rows = [line.strip().split(" | ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "claims"), [(row[0], set(row[1:])) for row in rows])


@cases("""
    Frost damages roads.
    Frost causes potholes in spring. | frost CAUSES pothole
    The flooding was caused by heavy rain. | heavy rain CAUSES flooding
    The flooding was due to heavy rain. | heavy rain CAUSES flooding
    Scurvy results from a lack of vitamin C. | lack of vitamin c CAUSES scurvy
    Gout is a common cause of joint pain. | gout CAUSES joint pain
    One of the main causes of erosion is overgrazing. | overgrazing CAUSES erosion
    Smoking is a risk factor for stroke. | smoking CAUSES stroke
    Noise raises the risk of deafness. | noise CAUSES deafness
    Exhaust fumes contribute to air pollution. | exhaust fume CAUSES air pollution
    Earthquakes generate tsunamis. | earthquake CAUSES tsunami
    The pain from shingles can last. | shingles CAUSES pain
    Drug-induced lupus is rare. | drug CAUSES lupus
    The flight was cancelled because of fog. | fog CAUSES flight cancellation
    Insecticides prevent malaria. | insecticide PREVENTS malaria
    Sunscreen protects the skin from sunburn. | sunscreen PREVENTS sunburn
    Vaccines protect children against measles. | vaccine PREVENTS measles
    Warfarin keeps blood from clotting. | warfarin PREVENTS blood clotting
    Doctors use warfarin to prevent strokes. | warfarin PREVENTS stroke
    Walking lowers the risk of heart disease. | walking PREVENTS heart disease
    Penicillin inhibits bacterial growth. | penicillin PREVENTS bacterial growth
    Yeast is required for fermentation. | yeast NEEDED fermentation
    HIV is necessary for AIDS. | hiv NEEDED aids
    Fermentation requires sugar. | sugar NEEDED fermentation
    Heat is needed for evaporation to take place. | heat NEEDED evaporation
    Plants cannot grow without light. | light NEEDED plant growth
    Plants need water to grow. | water NEEDED plant growth
    Without fuel, there can be no fire. | fuel NEEDED fire
    Corrosion occurs only if moisture is present. | moisture NEEDED corrosion
    A single spark is enough to start a fire. | spark ENOUGH fire
    All it takes to start a fire is a spark. | spark ENOUGH fire
    Rabies always causes death. | rabies ENOUGH death
    Malaria is always caused by a parasite. | parasite NEEDED malaria
    Fuel is necessary but not sufficient for fire. | fuel NEEDED fire | fuel ENOUGH fire (denied)
""")
def test_relations(read, text, claims):
    assert read(text) == claims


@cases("""
    Wind and rain cause erosion. | wind CAUSES erosion | rain CAUSES erosion
    Insulin deficiency results in diabetes. | insulin deficiency CAUSES diabetes
    Soot causes lung and throat cancer. | soot CAUSES lung cancer | soot CAUSES throat cancer
    Causes of gout include obesity and alcohol. | obesity CAUSES gout | alcohol CAUSES gout
    Factors such as drought can trigger famine. | drought CAUSES famine
    Mumps, a disease caused by a virus, is rare. | virus CAUSES mumps | virus CAUSES disease
    Rain leads to flooding, which causes damage. | rain CAUSES flooding | flooding CAUSES damage
    The storm hit the coast, causing floods. | storm CAUSES flood
    Drinking alcohol causes liver disease. | drinking alcohol CAUSES liver disease
    Radon is known to cause cancer. | radon CAUSES cancer
    They saw an inflammation of the eye caused by dust. | dust CAUSES inflammation of eye
    The dam burst, causing floods. | dam bursting CAUSES flood
    The damage that floods cause is enormous. | flood CAUSES damage
    We want less pollution from ships.
    That vaccines cause autism is a lie.
    The cause of lupus is unknown.
    The road leads to Rome.
    She is old enough to vote.
    They got a complaint from the family.
    Fat is not turned into energy, which causes fatigue.
""")
def test_constructions(read, text, claims):
    assert read(text) == claims


@cases("""
    Inactivity causes type 2 diabetes. | inactivity CAUSES type 2 diabetes
    Vitamin D deficiency causes rickets. | vitamin d deficiency CAUSES rickets
    Parkinson's disease causes tremors. | parkinson's disease CAUSES tremor
    Mutations cause Barth syndrome. | mutation CAUSES barth syndrome
    Genes are responsible for the disorder.
    Further studies are needed to settle the dosage.
    Too much iron causes liver damage. | too much iron CAUSES liver damage
    Not getting enough sleep can cause headaches. | lack of sleep CAUSES headache
    Less stress leads to better sleep. | less stress CAUSES better sleep
    Gardening leads to less stress. | gardening PREVENTS stress
    The drug prevents the cell from dividing. | drug PREVENTS cell division
    The presence of mould causes several types of allergy. | mould CAUSES allergy
    The Krakatoa eruption caused a tsunami. | eruption CAUSES tsunami
    Hurricane Hugo caused severe flooding in Charleston. | hurricane CAUSES severe flooding
    The alliance led to World War II. | alliance CAUSES war
    Vitamin A deficiency causes blindness. | vitamin a deficiency CAUSES blindness
    Not enough iron causes anaemia. | lack of iron CAUSES anaemia
    Smoking causes lower lobe pneumonia. | smoking CAUSES lower lobe pneumonia
    Diesel causes less pollution than coal.
    A diet without vitamin C causes scurvy.
    Frost causes plants not to flower.
    Antibiotics are needed for severe infections.
    Several factors cause this condition.
    An imbalance causes dizziness.
    A migraine requires medical attention.
""")
def test_concepts_are_whole_and_general(read, text, claims):
    assert read(text) == claims


@cases("""
    Vaccines do not cause autism. | vaccine CAUSES autism (denied)
    The toxin causes no fever. | toxin CAUSES fever (denied)
    Neither tea nor milk causes gout. | tea CAUSES gout (denied) | milk CAUSES gout (denied)
    There is no evidence that sugar causes acne. | sugar CAUSES acne (denied)
    Aspirin failed to prevent stroke. | aspirin PREVENTS stroke (denied)
    Smoking does not always cause cancer. | smoking ENOUGH cancer (denied)
    Smoking not only causes cancer, it is costly. | smoking CAUSES cancer
    Asthma is caused by allergens, not by stress. | allergen CAUSES asthma
    Vaccines simply do not cause autism. | vaccine CAUSES autism (denied)
    Gout is caused not by tea but by beer. | tea CAUSES gout (denied) | beer CAUSES gout
    Studies failed to show that sugar causes acne. | sugar CAUSES acne (denied)
    No one has proved that phones cause cancer. | phone CAUSES cancer (denied)
    There is no doubt that radon causes cancer. | radon CAUSES cancer
    Vaccines cause autism, according to activists. | vaccine CAUSES autism (reported)
    Coffee doesnâ€™t cause gout. | coffee CAUSES gout (denied)
    Does coffee cause cancer? | coffee CAUSES cancer (asked)
    We asked whether coffee causes cancer. | coffee CAUSES cancer (asked)
    It is a myth that sugar causes acne. | sugar CAUSES acne (reported)
    It was once believed that bad air caused malaria. | bad air CAUSES malaria (reported)
    He blamed the drought for the famine. | drought CAUSES famine (reported)
    According to legend, dragons cause eclipses. | dragon CAUSES eclipse (reported)
    Studies show that radon causes cancer. | radon CAUSES cancer
""")
def test_stances(read, text, claims):
    assert read(text) == claims


@pytest.mark.usefixtures("read")
@pytest.mark.parametrize(
    ("text", "hedged"),
    [
        ("Stress triggers migraines.", False),
        ("Stress can trigger migraines.", True),
        ("Stress may trigger migraines.", True),
        ("Stress sometimes triggers migraines.", True),
        ("Stress is thought to trigger migraines.", True),
    ],
)
def test_hedges(text, hedged):
    [[claim]] = ClaimExtractor(load_patterns()).claims_in([(text, "")])
    assert (claim.stance, claim.hedged) == ("asserted", hedged)


@pytest.mark.parametrize(
    "text",
    ["It is caused by a virus.", "The disease is caused by a virus.", "Causes include viruses."],
)
def test_a_title_that_names_a_harm_stands_for_what_is_left_unsaid(read, text):
    assert "virus CAUSES hepatitis" in read(text, "Hepatitis")
    assert not any("venice" in claim for claim in read(text, "Venice"))


@pytest.mark.usefixtures("read")
def test_a_claim_keeps_its_sentences_own_words():
    text = "It was dry. Then the Floods were triggered by torrential rains."
    [[claim]] = ClaimExtractor(load_patterns()).claims_in([(text, "")])
    assert claim.sentence == text.removeprefix("It was dry. ")
    assert (claim.effect_phrase, claim.cue) == ("Floods", "triggered by")
    assert (claim.cause_phrase, claim.cause_first) == ("torrential rains", False)


def test_long_lists_and_deep_phrases_give_a_bounded_number_of_claims(read):
    harms = "pain fever nausea gout acne asthma cancer fatigue anxiety anemia arthritis diarrhea"
    harms += " insomnia dizziness blindness deafness paralysis infertility"
    assert len(read(f"Smoking causes {', '.join(harms.split())} and death.")) == MOST_PHRASES
    assert len(read("Smoking causes " + "red or blue loss of " * 28 + "tissue.")) <= MOST_PHRASES


def test_only_sentences_with_a_cue_are_parsed():
    text = "We came from Rome. Lead is heavy. Rain leads to floods. " + "x causes " * 100 + "y."
    assert list(ClaimExtractor(load_patterns()).sentences(text)) == ["Rain leads to floods."]


PIECES = """rain floods causes cause caused by due to leads prevents from is not no of and , - such
    as which the it needed for without only if enough risk lower Smith II 's ( ) ? 2 % é lack
    more type"""


@pytest.mark.usefixtures("read")
@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=12), min_size=20, max_size=20))
def test_any_words_give_well_formed_claims(sentences):
    texts = [(" ".join(words), "Fever") for words in sentences]
    readings = list(ClaimExtractor(load_patterns()).claims_in(texts))
    assert len(readings) == len(texts)
    for claim in (claim for claims in readings for claim in claims):
        assert claim.cue in claim.sentence
        assert claim.cause != claim.effect
        for concept in claim.cause, claim.effect:
            assert 0 < len(concept.split()) <= MOST_WORDS
            assert concept_named(concept) == concept
