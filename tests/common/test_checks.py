"""Checks of single arguments, and how names are matched and quoted."""

import math
from fractions import Fraction

import numpy as np
import pytest

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import flag, instance, label, number, several, whole
from neotroops.common.errors import InvalidValueError, UnknownNameError
from neotroops.common.names import choose, counted, normal, shown


def refused(call, *args):
    with pytest.raises(InvalidValueError) as caught:
        call(*args)
    return str(caught.value)


@pytest.mark.parametrize(("value", "checked"), [(0, 0), (6, 6), (np.int8(3), 3)])
def test_whole_numbers_include_their_bounds(value, checked):
    assert (whole("n", value, 0, 6), type(whole("n", value, 0, 6))) == (checked, int)


@pytest.mark.parametrize("value", [-1, 7, True, 2.0, "2", None, Fraction(2), np.True_, np.int8(7)])
def test_what_is_not_a_whole_number_in_range(value):
    assert refused(whole, "n", value, 0, 6) == f"n: must be a whole number from 0 to 6, not {value!r}"


def test_only_the_bounds_that_matter_are_named():
    assert refused(whole, "n", "x") == "n: must be a whole number, not 'x'"
    assert refused(whole, "n", 0, 1) == "n: must be a whole number of 1 or more, not 0"
    assert "from 1 to 1,000,000,000,000, not 10000000000000" in refused(whole, "n", 10**13, 1)
    assert len(refused(whole, "n", 10**5000)) < 200


def test_numbers():
    checked = [number("n", value, 0, 3) for value in (0, 3, 2.5, Fraction(1, 2), np.float32(1.5))]
    assert checked == [0, 3, 2.5, 0.5, 1.5]
    assert [type(value) for value in checked] == [int, int, float, float, float]


@pytest.mark.parametrize(
    "value", [-0.1, math.nan, math.inf, -math.inf, np.float32("nan"), 10**400, True, "1", None, 1j]
)
def test_what_is_not_a_finite_number_in_range(value):
    assert refused(number, "n", value, 0).startswith("n: must be a number")


def test_flags():
    assert (flag("aimed", True), flag("aimed", False)) == (True, False)
    for value in (0, 1, "true", None):
        assert refused(flag, "aimed", value) == f"aimed: must be true or false, not {value!r}"


@pytest.mark.parametrize("name", ["A1", "Äijä", "<script>", "x" * 200])
def test_names(name):
    assert label("name", name) == name


@pytest.mark.parametrize("name", ["", "  ", "x" * 201, "a\nb", "a\x00", "a\u2028", "\ud800", 5, None])
def test_what_is_not_a_name(name):
    assert refused(label, "name", name).startswith("name: must be a name of 1 to 200 printable characters, not ")


def test_instances():
    assert (instance("x", "a", str), several("x", ["a"], str)) == ("a", ("a",))
    assert refused(instance, "x", 1, str) == refused(several, "x", ["a", 1], str) == "x: must be text, not 1"
    assert refused(instance, "x", 1, Exception) == "x: must be an Exception, not 1"
    assert refused(several, "x", "ab", Catalog) == "x: must be a list of Catalog, not 'ab'"


@pytest.mark.parametrize("spelling", ["Épée Gun", "épée-gun", " ÉPÉE__GUN ", "e\u0301pe\u0301e\tgun"])
def test_any_spelling_of_a_name_matches(spelling):
    catalog = Catalog([("Épée gun", 0)])
    assert normal(spelling) == "épée gun"
    assert choose("weapon", spelling, ["club", "Épée gun"]) == "Épée gun"
    assert spelling in catalog
    assert catalog[spelling] == catalog.get(spelling, 1) == look_up("weapon", spelling, catalog) == 0


def test_an_unknown_name_gets_a_suggestion_or_the_choices():
    few, many = ["rail gun", "club"], [f"tool {number}" for number in range(60)]
    assert refused(choose, "weapon", "rial gun", few) == (
        "unknown weapon 'rial gun'; did you mean 'rail gun'? (choose from: rail gun, club)"
    )
    assert refused(choose, "weapon", 5, few) == "unknown weapon 5 (choose from: rail gun, club)"
    assert refused(choose, "weapon", "x", []) == "unknown weapon 'x'; there is none to choose from"
    assert refused(choose, "tool", "tol 59", many) == "unknown tool 'tol 59'; did you mean 'tool 59'?"
    assert refused(choose, "tool", "x", many).endswith("tool 47, ...)")


@pytest.mark.parametrize("value", ["x" * 10**6, list(range(10**4)), 10**4000, {"a": {"b": "c" * 999}}], ids=type)
def test_quoted_values_are_short(value):
    assert len(shown(value)) < 100


def test_counting_nouns():
    counts = [(1, "hit"), (0, "hit"), (1, "die"), (2.0, "die"), (2.5, "metre"), (1234567, "hit")]
    assert [counted(*each) for each in counts] == ["1 hit", "0 hits", "1 die", "2 dice", "2.5 metres", "1234567 hits"]


def test_a_catalog_is_a_frozen_mapping():
    catalog = Catalog([("Club", 1), ("rail gun", 2)])
    assert (list(catalog), len(catalog), repr(catalog)) == (["Club", "rail gun"], 2, "{'Club': 1, 'rail gun': 2}")
    assert catalog == {"Club": 1, "rail gun": 2}
    assert len({catalog, Catalog([("Rail-Gun", 2), ("club", 1)]), Catalog([("Club", 2), ("rail gun", 1)])}) == 2
    assert (5 in catalog, catalog.get(5), catalog.get("axe", 0)) == (False, None, 0)
    for name in ("axe", 5):
        with pytest.raises(UnknownNameError):
            catalog[name]
    assert "unknown weapon 'clob'; did you mean 'Club'?" in refused(look_up, "weapon", "clob", catalog)
    assert "given twice" in refused(Catalog, [("rail gun", 1), ("Rail_gun", 2)])
