"""Frozen values, checked by their annotations."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Bonus, Count, Measure, Name
from neotroops.common.errors import InvalidValueError, UnknownNameError
from neotroops.common.value import Record, Value, frozen, unchecked_copy, using_earlier


@frozen
class Shell(Value):
    power: Annotated[int, Between(1, 6)]


def full_by_default(loaded, gun):
    return gun.ammo if loaded is None else loaded


def in_order(marks):
    if len(set(marks)) < len(marks):
        raise InvalidValueError("repeats a mark")
    return tuple(sorted(marks))


@frozen
class Gun(Value):
    name: Name
    ammo: Count = 10
    loaded: Count | None = attrs.field(default=None, converter=using_earlier(full_by_default))
    reach: Measure = 50
    mount: Literal["hand", "left arm"] = "hand"
    silent: bool = False
    at: tuple[float, float] = (0, 0)
    shells: Sequence[Shell] = ()
    bonuses: Mapping[str, Bonus] = attrs.field(default=Catalog())
    damage: Count | Name = 1
    marks: Sequence[Name] = attrs.field(default=(), converter=in_order)

    def _faults(self):
        if self.loaded is not None and self.loaded > self.ammo:
            yield "holds more than its ammo"


@frozen
class Shot(Record):
    hits: int
    jammed: bool = False


def faults(**fields):
    with pytest.raises(InvalidValueError) as caught:
        Gun(**{"name": "Gun", **fields})
    assert caught.value.subject == "Gun"
    return [str(fault) for fault in caught.value.faults]


def test_fields_are_frozen_in_their_canonical_form():
    gun = Gun("Gun", mount="Left_Arm", at=[1, 2.5], shells=[Shell(1)], bonuses={"Far Off": -1}, damage="1d6")
    assert (gun.mount, gun.at, gun.shells, gun.bonuses["far-off"]) == ("left arm", (1, 2.5), (Shell(1),), -1)
    assert {gun, copy.deepcopy(gun), eval(repr(gun))} == {gun}
    with pytest.raises(AttributeError):
        gun.ammo = 3


def test_zero_is_kept_and_a_missing_value_is_settled():
    assert (Gun("Gun", loaded=0).loaded, Gun("Gun", ammo=4).loaded) == (0, 4)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"ammo": True}, "ammo: must be a whole number from 0 to 10,000, not True"),
        ({"ammo": 10.0}, "ammo: must be a whole number from 0 to 10,000, not 10.0"),
        ({"ammo": None}, "ammo: must be a whole number from 0 to 10,000, not None"),
        ({"loaded": "none"}, "loaded: must be a whole number from 0 to 10,000, not 'none'"),
        ({"loaded": 11}, "holds more than its ammo"),
        ({"reach": float("nan")}, "reach: must be a number of 0 or more, not nan"),
        ({"mount": "hnad"}, "mount: unknown value 'hnad'; did you mean 'hand'? (choose from: hand, left arm)"),
        ({"silent": 0}, "silent: must be true or false, not 0"),
        ({"at": [1]}, "at: must be a list of 2, not [1]"),
        ({"at": [1, "2"]}, "at[1]: must be a number, not '2'"),
        ({"shells": "ab"}, "shells: must be a list, not 'ab'"),
        ({"shells": [Shell(1), 2]}, "shells[1]: must be a Shell, not 2"),
        ({"bonuses": [1]}, "bonuses: must be a table of names and values, not [1]"),
        ({"bonuses": {"far": 2.5}}, "bonuses.far: must be a whole number from -1,000 to 1,000, not 2.5"),
        ({"bonuses": {1: 1}}, "bonuses.key: must be a name of 1 to 200 printable characters, not 1"),
        ({"bonuses": {"a": 1, "A": 1}}, "bonuses.A: is given twice (letter case, hyphens and spaces do not count)"),
        ({"damage": ""}, "damage: must be a name of 1 to 200 printable characters, not ''"),
    ],
)
def test_a_fault_names_its_field(fields, fault):
    assert faults(**fields) == [fault]


def test_a_converter_is_given_only_what_passed_its_check():
    assert Gun("Gun", marks=["b", "a"]).marks == ("a", "b")
    assert faults(marks=["a", 1]) == ["marks[1]: must be a name of 1 to 200 printable characters, not 1"]
    assert faults(silent=0, marks=["a", "a"]) == ["silent: must be true or false, not 0", "marks: repeats a mark"]


def test_every_fault_is_listed_at_once():
    listed = faults(name="", ammo=-1, loaded=5, shells=[1, 2])
    assert [fault.split(":")[0] for fault in listed] == ["name", "ammo", "shells[0]", "shells[1]"]


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2) | st.none(), inner, max_size=2),
    max_leaves=3,
)


@given(ANYTHING)
def test_anything_gives_a_hashable_value_or_our_error(anything):
    for name in attrs.fields_dict(Gun):
        try:
            gun = Gun("Gun").updated(**{name: anything})
        except InvalidValueError:
            continue
        assert {gun} == {gun.updated()}


def test_updated_is_checked():
    gun = Gun("Gun")
    assert (gun.updated(reach=0), gun.reach) == (Gun("Gun", reach=0), 50)
    with pytest.raises(InvalidValueError, match="reach: must be"):
        gun.updated(reach=-1)
    with pytest.raises(UnknownNameError, match="unknown Gun field 'amo'; did you mean 'ammo'"):
        gun.updated(amo=1)


def test_changed_is_unchecked_and_forgets_the_hash():
    shell = Shell(1)
    assert {shell, unchecked_copy(shell, power=2), Shell(2)} == {Shell(1), Shell(2)}
    assert (unchecked_copy(shell, power=9).power, shell.power) == (9, 1)


def test_a_cached_hash_does_not_travel():
    shot = Shot(2)
    hash(shot)
    assert vars(copy.copy(shot)) == {"hits": 2, "jammed": False}


def test_a_repr_leaves_out_defaults():
    assert (repr(Shot(0)), repr(Shot(1, True))) == ("Shot(hits=0)", "Shot(hits=1, jammed=True)")


@frozen
class Line(Value):
    start: Count = attrs.field(alias="from_")
    end: Count = attrs.field(default=9, alias="to")

    @cached_property
    def length(self):
        return self.end - self.start


def test_an_unchecked_copy_keeps_a_cached_property_only_if_it_is_passed():
    line = Line(2)
    assert (line.length, unchecked_copy(line, end=3).length, unchecked_copy(line, length="kept").length) == (
        7,
        1,
        "kept",
    )


def test_a_field_with_two_names_is_read_and_updated_by_either():
    line = Line(2)
    assert (line.from_, line.to) == (line.start, line.end) == (2, 9)
    assert line.updated(start=1, to=5) == line.updated(from_=1, end=5) == Line(1, 5)
    with pytest.raises(InvalidValueError, match="`end` and `to` are the same field"):
        line.updated(end=1, to=2)
