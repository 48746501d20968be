import pytest

from causalweb.core.claims import ClaimExtractor, load_patterns
from tests.planted import need_pipeline


@pytest.fixture(scope="session")
def read():
    """A text's claims, each as "cause relation effect", with its stance unless it is asserted."""
    need_pipeline()
    standard = ClaimExtractor(load_patterns())

    def read(text, title="", extractor=standard):
        [claims] = extractor.claims_in([(text, title)])
        stances = [f" ({c.stance})" * (c.stance != "asserted") for c in claims]
        return {
            f"{c.cause} {c.relation.upper()} {c.effect}{stance}"
            for c, stance in zip(claims, stances, strict=True)
        }

    return read
