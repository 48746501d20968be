"""Words for nationalities and for ethnic and religious groups."""


def names_a_people(phrase: str) -> bool:
    return not {"asian", "jew"}.isdisjoint(phrase.split())
