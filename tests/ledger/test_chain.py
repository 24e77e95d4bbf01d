import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger import chain

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.slow
@given(st.dictionaries(st.text(), values, max_size=4))
def test_the_hash_is_what_the_standard_library_gives_for_the_documented_recipe(data):
    fields = {"stream": "s", "version": 7, "type": "t", "at": "2027-01-08T19:00:00.000000Z", "data": data}
    text = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    expected = hashlib.sha256(f"abc{text}".encode()).hexdigest()
    assert chain.digest("abc", "s", 7, "t", fields["at"], chain.canonical(data)) == expected
