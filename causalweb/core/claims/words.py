"""The word lists that claims are read with. A change to any is a new `ClaimExtractor.version`."""

from pathlib import Path

from causalweb.core.text.wordlists import word_set


def _from_wordnet() -> dict[str, frozenset[str]]:
    text = (Path(__file__).parent / "data" / "nouns.txt").read_text("utf-8")
    sections = (section.partition("]\n") for section in text.split("\n[")[1:])
    return {name: frozenset(entries.splitlines()) for name, _, entries in sections}


_NOUNS = _from_wordnet()

# Heads that only count or classify what follows "of": "a number of diseases" are diseases.
CONTAINERS = word_set("""
    one some most many much all any each both either several few half part percent percentage
    proportion majority minority number lot deal plenty host variety range series array multitude
    combination mixture couple handful dozen hundred thousand million billion type kind sort form
    class example subtype case instance episode bout spell period wave round spate day week month
    year hour decade century minute presence existence occurrence development onset appearance
    emergence incidence prevalence severity spread progression recurrence outbreak feeling sense
    state effect impact influence action process phenomenon problem issue act practice habit history
    sign symptom risk chance likelihood probability possibility odds %
""")
# These give way to what follows "of" unless modified, as in "the corrosive effect of wind".
WORKINGS = word_set("effect impact influence action process state")
# "Cancer risk" is read as "the risk of cancer" is.
RISKS = word_set("risk chance likelihood probability odds incidence prevalence")
# These too give way to what follows "of", unless they are said to be high or low.
AMOUNTS = word_set("""
    level amount quantity concentration dose dosage degree rate volume mg gram cup glass ton tonne
    inch lb kg
""")
# These give no claim alone, but can complete another noun: "a decline in population".
GENERIC = word_set("""
    people person game name population study research project procedure operation task stage
    resource species
""")
# Heads that mean nothing without a complement. A claim with one alone is dropped.
EMPTY = (CONTAINERS | AMOUNTS | GENERIC) - word_set("wave practice") | word_set("""
    thing factor cause reason result consequence outcome complication event situation circumstance
    matter way mean method mechanism aspect element feature item other fact time end term lack
    absence increase decrease reduction rise fall drop excess use consumption exposure intake
    imbalance access ability inability need step measure approach effort attempt something anything
    nothing everything agent trigger contributor source role point side area place idea question
    rest latter former following difference basis sake purpose order condition change activity
    substance compound material product behavior behaviour response reaction interaction incident
    decision work variation shift alteration production formation release function system
    alternative version creation decline
""")
# Heads that keep a complement with any of `LINKING`. All others keep one with "of".
RELATIONAL = EMPTY | word_set("""
    damage injury change mutation defect deficiency abnormality reaction response resistance
    sensitivity allergy contact infection decline variation shift disturbance blockage disruption
    pressure pain difficulty trouble alteration error failure addiction dependence demand
    improvement growth delay fluctuation trauma
""")
LINKING = word_set("of in to with on between for")

# Each takes a letter or a number: "type 2", "vitamin A".
BEFORE_LABELS = word_set("type vitamin stage hepatitis influenza")
# Modifiers that point or count, and so say nothing of what kind of thing is meant.
IDLE = word_set("""
    other such many several various certain numerous multiple same similar different specific
    particular possible potential likely probable subsequent resulting resultant ensuing consequent
    following previous recent current present further additional main primary principal chief
    common uncommon rare typical usual unusual characteristic so-called own latter former first
    second third last next only actual real very most few much whole entire overall general said
    known unknown underlying associated related apparent obvious eventual initial final ultimate
    important notable famous well-known aforementioned respective single occasional new later
    earlier even just about approximately estimated countless more enough sufficient adequate proper
    necessary relevant appropriate corresponding total
""")
# Modifiers of degree and duration. The concept keeps them, and a list looks past them.
DEGREES = word_set("""
    severe serious mild moderate slight minor major heavy intense extreme strong great big large
    huge massive enormous considerable significant substantial extensive widespread chronic acute
    persistent prolonged long-term short-term temporary permanent sudden rapid gradual progressive
    frequent recurrent repeated constant continuous continued ongoing regular sustained fatal
    deadly life-threatening catastrophic devastating disastrous torrential violent terrible bad
    worse worst dangerous harmful profound marked dramatic irreversible transient early premature
    immediate direct indirect complete partial local localized small untreated uncontrolled
    large-scale unexpected powerful painful sharp
""")
MORE = word_set("increased increasing higher high elevated raised rising growing greater")
LESS = word_set("less fewer lower reduced decreased diminished lowered decreasing lesser")
LOW = LESS | word_set("low falling declining")
RISES = word_set("increase rise elevation surge gain")
FALLS = word_set("decrease reduction drop fall decline")
LACKS = word_set("lack absence deficiency shortage scarcity deprivation deficit insufficiency")
LACKING = word_set("insufficient inadequate deficient")
EXCESSIVE = word_set("excess excessive")
DIRECTIONS = MORE | LOW | LACKING | EXCESSIVE | word_set("too much many little")
# Heads for taking a thing in: to a list, "alcohol consumption" is a form of "alcohol".
INTAKES = word_set("use usage consumption intake ingestion exposure")

# Concepts that are no answer by themselves, though "liver damage" and "heart disease" are.
VAGUE = word_set("""
    disease disorder illness syndrome chemical organism difficulty trouble policy treatment therapy
    abnormality defect loss failure damage harm force movement cell protein gene molecule body black
    white life nature environment growth disturbance disruption deficiency shortage energy motion
    control resource design
""")

# What an ailment is said to need. That is its cure, and no prerequisite.
REMEDIES = _NOUNS["remedy"] | word_set("""
    treatment attention care surgery therapy hospitalization intervention evaluation management
    medication monitoring repair
""")

# Verbs that only say that their subject is so: "combustion occurs" is combustion.
HAPPENING = word_set("""
    occur happen exist arise develop appear form result start begin proceed continue emerge ensue
""")
# These do so only of an outcome: a fire that burns is a fire, and wood that burns is more.
GOING_ON = word_set("burn work run operate last persist")
SUFFERING = word_set("have suffer experience develop get contract catch feel sustain undergo")
# Verbs whose object is the outcome: what is enough "to start a fire" is enough for fire.
STARTING = word_set("""
    cause trigger induce provoke produce start create initiate generate sustain maintain achieve
    ensure support
""")
NOUNS_OF_VERBS = dict(
    pair.split(":")
    for pair in word_set("""
        die:death kill:death grow:growth survive:survival live:life divide:division fail:failure
        contract:contraction expand:expansion collapse:collapse explode:explosion erupt:eruption
        evaporate:evaporation rupture:rupture close:closure cancel:cancellation delay:delay
        destroy:destruction damage:damage lose:loss move:movement spread:spread crash:crash
        germinate:germination reproduce:reproduction accumulate:accumulation decay:decay
        vibrate:vibration rotate:rotation dilate:dilation constrict:constriction erode:erosion
        condense:condensation decompose:decomposition ignite:ignition migrate:migration
        succeed:success function:function malfunction:malfunction evacuate:evacuation
        release:release block:blockage inflame:inflammation infect:infection injure:injury
        rust:rust flood:flooding relax:relaxation replicate:replication starve:starvation
    """)
)

# An ailment is an illness in one of its senses, as "stroke" and "eruption" are.
DISEASES = word_set("disease disorder illness syndrome")
AILMENTS, ILLNESSES = _NOUNS["ailment"] | DISEASES, _NOUNS["illness"] | DISEASES
HARMS = (
    AILMENTS
    | _NOUNS["trouble"]
    | word_set("""
    death mortality fatality casualty damage harm destruction devastation loss suffering distress
    stress anxiety fear anger sadness grief panic pollution contamination erosion flood flooding
    poverty crime violence unemployment inflation extinction famine drought accident fire explosion
    emission smoke noise fatigue discomfort addiction clot coma cavity overload controversy protest
    delay
""")
)
GAINS = word_set("profit gain benefit income revenue commission saving surplus wealth fortune")
PHENOMENA = _NOUNS["phenomenon"]
OUTCOMES = _NOUNS["outcome"] | PHENOMENA | HARMS | GAINS
PROCESSES = _NOUNS["process"].union(_NOUNS["bodily process"], NOUNS_OF_VERBS.values()) - ILLNESSES
ACTS = _NOUNS["act"] - ILLNESSES
EVENTS = OUTCOMES | PROCESSES | ACTS | _NOUNS["quality"] | _NOUNS["speech"] | RISES | FALLS | LACKS
# What a pattern may ask its cause or its effect to be.
KINDS = {
    "event": EVENTS | AMOUNTS,
    "outcome": OUTCOMES,
    "process": PROCESSES,
    "harm": HARMS,
    "gain": GAINS,
    "feeling": _NOUNS["feeling"],
    "phenomenon": PHENOMENA,
}

GERMS = word_set("virus bacteria bacterium parasite fungus gene mutation infection vaccine")
PERSONS = _NOUNS["person"] - OUTCOMES | word_set("people human")
AGENTS = PERSONS | _NOUNS["collective"] - OUTCOMES - PROCESSES - ACTS
ORGANS = _NOUNS["organ"] - OUTCOMES - GERMS
BODY_PARTS = _NOUNS["body part"] - OUTCOMES
# None of these comes about, so one that was read as an effect is only a part of its phrase.
THINGS = AGENTS | _NOUNS["thing"] - OUTCOMES
TIMES = _NOUNS["time"]
# Alone after "the" or "this", one of these only points at something that was said before.
ABSTRACTIONS = (_NOUNS["abstraction"] | TIMES) - EVENTS

COMPOUNDS = _NOUNS["compound"]
# In order, so that every process takes the same one for a word that has two.
SYNONYMS = dict(entry.split("=") for entry in sorted(_NOUNS["synonym"]))
