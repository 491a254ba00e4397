"""A caller's own modifiers."""

import pytest

from neotroops.chance import Modifier
from neotroops.chance.modifiers import modifier_of, situational
from neotroops.common.errors import InvalidValueError


def test_they_become_pairs_in_the_order_given():
    assert situational({"smoke": -1_000, "scope": 1_000}) == [(-1_000, "smoke"), (1_000, "scope")]
    assert situational(None) == []
    assert modifier_of(-2, "smoke") == Modifier(-2, "smoke")


def test_a_list_is_refused_with_an_example():
    with pytest.raises(
        InvalidValueError, match=r'^modifiers: must be a mapping of .* such as \{"smoke": -1\}, not \[3\]'
    ):
        situational([3])


def test_every_bad_one_is_named():
    with pytest.raises(InvalidValueError) as caught:
        situational({"smoke": -1_001, "scope": 1_001, "fine": 1, 7: 1})
    assert [it.path for it in caught.value.faults] == [("modifiers", it) for it in ("smoke", "scope", "reason")]
