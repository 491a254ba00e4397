"""Universal VTT files."""

import json
import math
from itertools import pairwise

import pytest

import neotroops as nt
from neotroops.skirmish import load_map


def places(line):
    return [{"x": x, "y": y} for x, y in line]


def exported(walls=(), doors=(), origin=(0, 0), size=(10, 10), **more):
    resolution = {"map_origin": places([origin])[0], "map_size": places([size])[0], "pixels_per_grid": 70}
    portals = [{"bounds": places(ends), "closed": True, "freestanding": False} for ends in doors]
    data = {"format": 0.3, "resolution": resolution, "line_of_sight": [*map(places, walls)], "portals": portals}
    return json.dumps(data | more | {"image": "iVBORw0KGgo+/="})


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "floor.dd2vtt").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_map(tmp_path / "floor.dd2vtt", **options)

    return load


def ends(barriers):
    return sorted(tuple(sorted((it.start, it.end))) for it in barriers)


def test_squares_become_metres_from_the_bottom_left_of_the_picture(load):
    text = exported([[(3, 2), (6, 2), (6, 4)]], [[(6, 4), (6, 5)]], origin=(2, 1), size=(8, 6))
    field = load(text)
    assert field.bounds == ((0, 0), (12, 9))
    assert ends(field.walls) == [((1.5, 7.5), (6, 7.5)), ((6, 4.5), (6, 7.5))]
    assert ends([field.doors["door 1"]]) == [((6, 3), (6, 4.5))] and field.doors["door 1"].state == "shut"
    assert load(text, square=2).bounds == ((0, 0), (16, 12))
    assert load(text.replace("true", "false")).doors["door 1"].state == "open"


def test_pillars_are_walls_and_unknown_keys_are_ignored(load):
    pillar = places([(1, 1), (2, 1), (2, 2), (1, 2), (1, 1)])
    field = load(exported(objects_line_of_sight=[pillar], format=9, lights=[{}], novelty=1), square=1)
    assert len(field.walls) == 4 and not field.in_sight((0, 8.5), (5, 8.5))


def test_a_map_may_have_no_walls(load):
    bare = {"resolution": json.loads(exported())["resolution"]}
    for text in (exported(), exported([[], [(1, 1)], [(2, 2), (2, 2)]]), exported(portals=None), json.dumps(bare)):
        field = load(text)
        assert (field.walls, len(field.doors), field.bounds) == ((), 0, ((0, 0), (15, 15)))
    assert len(load(exported(doors=[[(1, 1), (2, 1)]])).doors) == 1


def test_repeated_points_specks_and_lines_that_double_back(load):
    line = [(1, 1), (1, 1), (1.002, 1), (3, 1), (5, 1), (3, 1)]
    assert ends(load(exported([line, line, [(8, 8), (8.004, 8)]]), square=1).walls) == [((1, 9), (5, 9))]
    assert not load(exported([[(1, 1), (5, 1), (2, 1)]]), square=1).in_sight((4.9, 8), (4.9, 10))


@pytest.mark.parametrize("in_pieces", [False, True])
def test_a_curve_is_simplified_by_3_cm_and_stays_closed(load, in_pieces):
    ring = [(5 + 4 * math.cos(n * math.tau / 2500), 5 + 4 * math.sin(n * math.tau / 2500)) for n in [*range(2500), 0]]
    field = load(exported(pairwise(ring) if in_pieces else [ring]), square=1)
    # A chord that strays 3 cm from a circle of 4 m spans 1/26 of it.
    assert 26 <= len(field.walls) <= 52
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in ends(field.walls)]
    assert all(math.dist(it, (5, 5)) > 3.968 for it in middles)
    assert not any(field.in_sight((5, 5), (5 + 5 * math.cos(n), 5 + 5 * math.sin(n))) for n in range(200))


def test_what_lies_outside_the_picture_is_dropped_and_doors_keep_their_numbers(load):
    walls = [[(-5, 2), (4, 2)], [(20, 0), (20, 30)], [(0, 10), (10, 10)], [(10, 5), (12, 5)]]
    text = exported(walls, [[(15, 1), (15, 2)], [(4, 2), (5, 2)], [(7, 7), (7, 7)], [(9, 8), (11, 8)]])
    field = load(text, square=1)
    assert ends(field.walls) == [((0, 0), (10, 0)), ((0, 8), (4, 8))]
    assert list(field.doors) == ["door 2", "door 4"] and ends([field.doors["door 4"]]) == [((9, 2), (10, 2))]
    whole = load(text, square=1, crop=False)
    assert (len(whole.walls), list(whole.doors)) == (4, ["door 1", "door 2", "door 4"])
    assert whole.bounds == ((-5, -20), (20, 10)) and whole.doors["door 2"] == field.doors["door 2"]


@pytest.mark.parametrize(
    ("walls", "doors"),
    [
        ([[(0, 5), (4, 5)], [(5, 5), (10, 5)]], [[(4.04, 5), (4.96, 5.02)]]),
        ([[(0, 5), (4, 5)], [(6, 5), (10, 5)]], [[(4, 5), (4.98, 5)], [(5.02, 5), (6, 5)]]),
        ([[(0, 5), (4, 5)], [(4.04, 5), (10, 5)]], []),
        ([[(0, 5), (4, 5)], [(4.04, 4.9), (4.04, 5.1)], [(4.04, 5.1), (10, 5)]], []),
    ],
)
def test_nobody_sees_through_a_slip_of_the_hand(load, walls, doors):
    field = load(exported(walls, doors))
    assert not any(field.in_sight((cm / 100, 1), (cm / 100, 14)) for cm in range(590, 910))


def test_an_arrow_slit_stays_open(load):
    assert load(exported([[(0, 5), (4, 5)], [(4.1, 5), (10, 5)]])).in_sight((6.07, 1), (6.07, 14))


def test_a_file_as_windows_saves_it(load):
    text = exported([[(1, 1), (2, 3)]])
    assert load(json.dumps(json.loads(text), indent=2).replace("\n", "\r\n").encode("utf-8-sig")) == load(text)


BAD = {
    "cut short": exported()[:-9],
    "cut short, or is not valid JSON: Expecting": exported()[:15],
    "it is empty": "",
    "is not a Universal VTT map (JSON)": b"\x89PNG\r\n\x1a\n\x00",
    "has no `resolution`": "[1, 2]",
    "nested too deeply": "[" * 200_000,
    "resolution.map_size: must be at least 1 m": exported(size=(0, 4)),
    "line_of_sight: must be a list": exported(line_of_sight=3),
    "line_of_sight[0][1]: must be two numbers": exported([[(0, 0), ("1", 2)]]),
    "line_of_sight[0][0]: must be two numbers": exported([[(math.nan, 0), (1e300, 2)]]),
    "portals[0]: must be a door with two ends": exported(doors=[[(0, 0)]]),
    "portals[0].closed: must be true or false": exported(doors=[[(0, 0), (1, 0)]]).replace("true", '"no"'),
    "has 2,001 walls after simplifying": exported([[(n / 5, 0), (n / 5, 1)] for n in range(2001)], size=(500, 2)),
    "has 200,001 points in its walls": exported(line_of_sight=[[0] * 200_001]),
    "has 301 doors, and the limit is 300": exported(doors=[[(n, 0), (n, 1)] for n in range(301)], size=(500, 2)),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_named_with_the_cause(load, message):
    with pytest.raises(nt.FileError, match=r"floor\.dd2vtt: ") as caught:
        load(BAD[message])
    assert message in str(caught.value)


def test_only_what_is_kept_counts_towards_the_limits(load):
    lines = [[(n / 5, 0), (n / 5, 1)] for n in range(3000)]
    field = load(exported(lines, [[(n * 10, 1.5), (n * 10 + 1, 1.5)] for n in range(400)], size=(399.9, 2)))
    assert (len(field.walls), len(field.doors)) == (2000, 40)


def test_the_limits_on_size(load, tmp_path):
    assert load(exported().replace("iVBOR", "A" * 21_000_000)).bounds
    with pytest.raises(nt.FileError, match="over 20 MB besides its picture"):
        load(exported() + " " * 21_000_000)
    with open(tmp_path / "vast.uvtt", "wb") as file:
        file.truncate(300_000_001)
    with pytest.raises(nt.FileError, match=r"vast\.uvtt: is larger than the limit of 300 MB"):
        load_map(tmp_path / "vast.uvtt")


def test_bad_arguments(load, tmp_path):
    with pytest.raises(nt.FileError, match=r"gone\.uvtt: cannot be read"):
        load_map(tmp_path / "gone.uvtt")
    for options in ({"square": 0}, {"square": "2"}, {"crop": "no"}):
        with pytest.raises(nt.InvalidValueError, match=f"^{next(iter(options))}: must be"):
            load(exported(), **options)
