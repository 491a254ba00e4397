"""Roll tables."""

import pickle
import re
from dataclasses import dataclass, field

import pytest
from chance.samples import WOUNDS

from neotroops.chance import Table
from neotroops.common.checks import Count
from neotroops.common.errors import InvalidValueError, UnknownNameError
from neotroops.common.value import Value, frozen


def faults(build, *args, **options):
    with pytest.raises(InvalidValueError) as caught:
        build(*args, **options)
    return [str(fault) for fault in caught.value.faults]


def test_rows_may_be_spelled_in_any_way_and_order():
    table = Table({"6": "critical", " 2 \u2013 5 ": "hit", range(1, 2): "miss"})
    assert table == WOUNDS
    assert hash(table) == hash(WOUNDS)
    assert list(table.rows.items()) == [("1", "miss"), ("2-5", "hit"), ("6", "critical")]
    assert [table.result(face) for face in range(1, 7)] == ["miss", "hit", "hit", "hit", "hit", "critical"]
    assert (table.sides, table.origin) == (6, "user")


def test_a_table_survives_repr_and_pickle():
    table = Table({range(1, 20): None, 20: (1, "a")}, sides=20, origin="House")
    assert repr(table) == "Table({'1-19': None, '20': (1, 'a')}, sides=20, origin='house')"
    assert pickle.loads(pickle.dumps(table)) == table


def test_tables_differ_in_anything_that_a_rule_could_see():
    @dataclass(frozen=True)
    class Tagged:
        tag: int = field(compare=False, repr=False)

    results = [1, True, 1.0, (1,), (True,), 0.0, -0.0, Tagged(1), Tagged(2)]
    tables = [Table({"1-6": result}) for result in results] + [Table({"1-6": 1}, origin="house")]
    assert len(set(tables)) == len(tables)
    assert WOUNDS.rows != WOUNDS


@pytest.mark.parametrize(
    ("keys", "messages"),
    [
        (["1-3", "3-6"], ["rows 1-3 and 3-6 overlap on 3"]),
        (["1-2", "4-6"], ["there is a gap: no row for 3"]),
        (["3-4"], ["there is a gap: no row for 1-2", "there is a gap: no row for 5-6"]),
        (["1-6", "2-3", "6"], ["rows 1-6 and 2-3 overlap on 2-3", "rows 1-6 and 6 overlap on 6"]),
        (["1-6", "4-6", "5"], ["rows 1-6 and 4-6 overlap on 4-6", "rows 1-6 and 5 overlap on 5"]),
        ([1, "1", "2-6"], ["rows 1 and 1 overlap on 1"]),
        ([], ["there is a gap: no row for 1-6"]),
    ],
)
def test_gaps_and_overlaps_are_named(keys, messages):
    assert faults(Table, {key: object() for key in keys}) == messages


@pytest.mark.parametrize("key", [0, 7, "5-2", "1-7", "two", "", True, 1.0, range(1, 7, 2), range(3, 3), None])
def test_bad_keys(key):
    message = f"Table: row {key!r} must be a face or a span such as 2-4, from 1 to 6 (set `sides` for another die)"
    with pytest.raises(InvalidValueError, match=f"^{re.escape(message)}$"):
        Table({"1-6": "a", key: "b"})


def test_other_bad_input():
    assert faults(Table, {"1-3": [1], "4-6": ([],)}) == [
        "row '1-3' must have a hashable result, not [1]",
        "row '4-6' must have a hashable result, not ([],)",
    ]
    assert faults(Table, ["a"]) == ["rows: must be a mapping of faces to results, not ['a']"]
    assert faults(Table, {}, sides=10_001) == ["sides: must be a whole number from 1 to 10,000, not 10001"]
    assert faults(WOUNDS.result, 0) == ["face: must be a whole number from 1 to 6, not 0"]
    with pytest.raises(UnknownNameError, match="unknown origin 'hous'; did you mean 'house'"):
        Table({"1-6": 1}, origin="hous")


@frozen
class Trap(Value):
    damage: Table[Count]


def test_a_field_takes_a_table_or_its_rows():
    table = Table({"1-7": 0, 8: 2}, sides=8, origin="house")
    assert Trap({"Sides": 8, "1-7": 0, "origin": "house", 8: 2}).damage == Trap(table).damage == table


def test_a_field_lists_every_fault_of_its_table():
    assert faults(Trap, {"1-2": -1, "4-6": 1}) == [
        'damage."1-2": must be a whole number from 0 to 10,000, not -1',
        "damage: there is a gap: no row for 3",
    ]
    assert len(faults(Trap, WOUNDS)) == 3
    assert faults(Trap, 3) == ["damage: must be a table of faces and results, not 3"]
