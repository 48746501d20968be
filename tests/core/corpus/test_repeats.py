import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.corpus.repeats import Sieve

hashes = st.sampled_from([-(2**63), -1, 0, 1, 2**62, 2**63 - 1]) | st.integers(-(2**63), 2**63 - 1)


@settings(max_examples=60)
@given(st.lists(st.lists(hashes), min_size=1, max_size=5))
def test_exactly_the_first_of_each_hash_is_kept(tmp_path_factory, parts):
    sieve = Sieve(tmp_path_factory.mktemp("sieve"), len(parts))
    for number, part in enumerate(parts):
        sieve.sort_part(number, [np.array(part, dtype=np.int64)])
    for number in range(len(parts)):
        sieve.sift_range(number)
    kept = [part[row] for number, part in enumerate(parts) for row in sieve.firsts_in(number)]
    assert kept == list(dict.fromkeys(value for part in parts for value in part))
