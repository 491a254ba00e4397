"""Errors share a base, say where each fault lies, and cross between processes."""

import pickle

import pytest

from neotroops.common.errors import (
    Fault,
    Faults,
    FileError,
    IllegalActionError,
    InvalidValueError,
    LimitError,
    NeedDice,
    NeoTroopsError,
    OddsError,
    UnknownNameError,
)


@pytest.mark.parametrize(
    ("error", "base", "text"),
    [
        (InvalidValueError("is bad"), ValueError, "is bad"),
        (InvalidValueError(["a", Fault(("x",), "b")], "Hit"), ValueError, "2 faults:\n  Hit: a\n  Hit: x: b"),
        (UnknownNameError("unknown gun"), KeyError, "unknown gun"),
        (FileError(Fault(("x",), "is bad"), "house.toml"), InvalidValueError, "house.toml: x: is bad"),
        (IllegalActionError("no ammo"), ValueError, "no ammo"),
        (LimitError("too many"), ValueError, "too many"),
        (OddsError("impure"), Exception, "impure"),
        (NeedDice(2, 6, "a save"), Exception, "the script needs 2d6 more for a save"),
    ],
)
def test_errors_read_the_same_after_pickling(error, base, text):
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(error, NeoTroopsError)
    assert isinstance(error, base)
    assert (type(copy), vars(copy), str(copy), str(error)) == (type(error), vars(error), text, text)


def test_a_path_is_spelled_as_in_a_file():
    fault = Fault(("chain gun", "boost-ups", 2), "is bad").under("weapons")
    assert str(fault) == 'weapons."chain gun".boost-ups[2]: is bad'


def test_faults_are_gathered_under_their_keys():
    faults = Faults()
    faults.raise_any()
    with faults.at("units", 0):
        raise InvalidValueError([Fault(("side",), "a"), "b"])
    faults.add("c", "name")
    with pytest.raises(InvalidValueError) as caught:
        faults.raise_any("raid")
    assert [str(fault) for fault in caught.value.faults] == ["units[0].side: a", "units[0]: b", "name: c"]
    assert caught.value.subject == "raid"


def test_one_gathering_inside_another_keeps_the_outer_keys():
    faults = Faults()
    with faults.at("outer"):
        with faults.at("inner"):
            pass
        raise InvalidValueError("is bad")
    assert faults == [Fault(("outer",), "is bad")]


def test_other_errors_are_not_gathered():
    with pytest.raises(ZeroDivisionError), Faults().at("x"):
        divmod(1, 0)
