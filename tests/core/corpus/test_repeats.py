import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.corpus.merge import Sieve

hashes = st.sampled_from([-(2**63), -1, 0, 1, 2**62, 2**63 - 1]) | st.integers(-(2**63), 2**63 - 1)


@settings(max_examples=60)
@given(st.lists(st.lists(st.tuples(hashes, st.integers(0, 3))), min_size=1, max_size=5))
def test_exactly_the_first_of_each_hash_in_its_best_rank_is_kept(tmp_path_factory, parts):
    sieve = Sieve(tmp_path_factory.mktemp("sieve"), len(parts))
    for number, part in enumerate(parts):
        hashes, ranks = np.array(part, dtype=np.int64).reshape(-1, 2).T
        sieve.sort_part(number, [(hashes, ranks.astype(np.int8))])
    for number in range(len(parts)):
        sieve.sift_range(number)
    kept = [part[row] for number, part in enumerate(parts) for row in sieve.firsts_in(number)]
    found = [entry for part in parts for entry in part]
    best = dict(sorted(found, reverse=True))
    assert kept == list(dict.fromkeys(entry for entry in found if entry in best.items()))
