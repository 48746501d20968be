"""The lexicon's own word lists. A change to any of them is a new lexicon version."""

from pathlib import Path


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def listed_words(path: Path) -> frozenset[str]:
    lines = path.read_text("utf-8").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))


DETERMINERS = word_set("a an the my your his her its our their thy whose no any every another")
PREPOSITIONS = word_set("""
    aboard about above according across after against along alongside amid amidst among amongst
    around as at atop before behind below beneath beside besides between beyond by despite down
    during except for from in inside into of off on onto out outside over per since than through
    throughout till to toward towards under underneath unlike until unto up upon versus via with
    within without
""")
AUXILIARIES = word_set("""
    am is are was were has have had do does did can cannot could may might must ought shall should
    will would
""")
PRONOUNS = word_set("i you he she it we they there this these those")

STOP_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | AUXILIARIES
    | PRONOUNS
    # Other forms of the auxiliaries, and what is left of a contraction.
    | word_set("""
        be been being having doing done hath hast doth dost shalt let lets 's 'd 'm 'll 're 've
        aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent
        wont wouldnt hes shes im ive thats theres theyre whats youre gonna gotta
    """)
    # Other pronouns.
    | word_set("""
        me him us them thee thou ye mine yours hers ours theirs thine myself yourself himself
        herself itself oneself ourselves yourselves themselves that who whom what which whoever
        whatever whichever anybody anyone anything everybody everyone everything nobody none
        nothing somebody someone something other others
    """)
    # Quantifiers and cardinal numbers.
    | word_set("""
        all both each either neither enough few fewer less least many more most much same several
        some such own one two three four five six seven eight nine ten eleven twelve thirteen
        fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty
        seventy eighty ninety hundred thousand million billion
    """)
    # Conjunctions and linking adverbs.
    | word_set("""
        and or but nor yet so if unless whether because although though while whilst whereas lest
        like when whenever where wherever whereby wherein whence why how however also hence thus
        therefore thereby therein thereof consequently accordingly furthermore moreover
        nevertheless nonetheless otherwise instead inasmuch else etc
    """)
    # Adverbs of negation, degree, frequency, likelihood, focus and pointing.
    | word_set("""
        not non never ever very too quite rather somewhat almost only just even still already again
        once here now then always often sometimes perhaps maybe indeed anywhere everywhere nowhere
        somewhere somehow yes oh please usually probably possibly really actually especially mainly
        mostly partly largely chiefly primarily merely eventually ultimately generally typically
        commonly apparently presumably potentially
    """)
)

# WordNet lists every letter and hundreds of two-letter symbols. Only these are read as words.
SHORT_TERMS = word_set("ad ax go iq ox pc ph tv uv")

# WordNet lists these too, but in running text they are titles, numerals and scraps of citations.
NOT_TERMS = word_set("mrs messrs sir iii vii viii xii xiii xiv www http html com ibid viz")

# People and places say little about what causes what, and crowd the top of a term's lists.
NAMES = listed_words(Path(__file__).parent / "data" / "names.txt") - word_set("""
    sunday venus mars jupiter saturn uranus neptune pluto parkinson huntington hodgkin crohn cushing
    doppler
""")

# Names that are also words, and are read as names when they have a capital.
GIVEN_NAMES = word_set("""
    anna barker ben benedict benjamin berg berlin betty billy bob bobby caroline carter chad
    charlotte chuck clement collins cooper daisy dale dick dickens dolly finn fisher ford frank
    franklin gilbert graham harry henry homer ida jack jane jean jenny jerry jimmy john johnny
    jonathan ken kirk lee lucy mac maria marshall martin matt max maxwell meg michael mike miller
    molly nan napoleon nelson nina noel oscar peggy perry peter rand ruth sally sam sami smith ted
    thatcher tom tommy tony trump turner warner warren wright york
""")

# Words for which the rules choose a lemma that readers would not.
LEMMAS = {
    word: word
    for word in word_set("""
        abode bit bore born cleft clove dove drunk gilt ground lent rent rung slew stove wound
        species news physics mechanics ethics optics statistics genetics politics graphics
        aesthetics athletics gymnastics diabetes goods odds shingles hives aids riches customs mars
        wales alps modest molten hinder tired united kent
    """)
} | {
    "men": "man",
    "teeth": "tooth",
    "oxen": "ox",
    "elves": "elf",
    "fungi": "fungus",
    "coming": "come",
    "getting": "get",
    "giving": "give",
    "going": "go",
    "making": "make",
    "saying": "say",
    "taking": "take",
    "using": "use",
}
