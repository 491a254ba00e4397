"""The account and the map."""

import math
from itertools import combinations

import pytest
from skirmish.kit import GUARD, GUN, POST, TANK, armed, begun, blue, bomber, red, shoot, told, varan
from skirmish.study.reading import Map

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order


def test_an_account_tells_each_turn():
    battle = begun(red(), blue(at=(30, 40)), walls=[sk.Wall((30.25, 40.25), (60, 40.25))])
    dice = nt.RecordingDice(nt.ScriptedDice([5, 2]))
    sk.step(sk.step(battle, [Order("R", "move", to=(6, 8))], dice=dice), [shoot()], dice=dice)
    assert sk.account(dice.log, rolls=False).splitlines() == [
        "Turn 1",
        "  R moves 10 m to (6, 8)",
        "",
        "Turn 2",
        "  R attacks B with the Gun at 40 m",
        "      R rolls 1d6 for the attack against 4: 5 -> 1 success",
        "  B loses 1 hit point (0 left)",
        "  B dies",
        "",
        "Won by red on turn 2: last side in action",
    ]
    assert "B rolls 1d6 for an armor save" in sk.account(dice.log)


def test_a_brief_account_says_what_became_of_a_hit():
    def last_line(battle, order, *faces):
        return sk.account(told(battle, order, faces=faces)[1], rolls=False).splitlines()[-1]

    assert last_line(begun(red(), blue(POST)), shoot(), 4, 4) == "  B is hit, and takes no harm"
    assert last_line(begun(red(), blue(POST)), shoot(), 4, 3) == "  B loses 1 hit point (99 left)"
    assert last_line(begun(red(armed(GUN.updated(slow=True))), blue()), shoot(), 4, 6) == "  B dodges 1 hit"
    assert "no harm" not in sk.account(told(begun(red(), blue(POST)), shoot(), faces=[4, 4])[1])


def test_a_saved_hit_is_told_before_what_its_victim_does_next():
    mission = {"zones": {"z": sk.Zone((30, 0), 1)}, "objectives": [sk.Objective("blue", "extract", "z")]}
    _, log = told(begun(red(), blue(), **mission), shoot(), Order("B", "extract"), faces=[4, 4])
    assert "  B is hit, and takes no harm\n  B is extracted" in sk.account(log, rolls=False)


def test_a_turn_in_which_a_side_notices_nothing_says_so():
    _, log = told(
        begun(red(), blue(), walls=[sk.Wall((20, -30), (20, 30))], max_turns=1), Order("B", "move", to=(35, 0))
    )
    assert sk.account(log, side="red").splitlines() == [
        "Turn 1",
        "  All is quiet",
        "",
        "A draw on turn 1: time ran out",
    ]


def test_an_account_goes_by_the_purpose_of_a_roll_and_not_by_its_words():
    _, log = told(begun(red(), blue(POST)), shoot(), faces=[4, 4])
    reworded = nt.Log([it.updated(reason="un jet") if it.kind == "roll" else it for it in log])
    assert sk.account(reworded, rolls=False) == sk.account(log, rolls=False).replace("the attack", "un jet")


def test_an_account_tells_the_gamemaster_of_triggers_and_a_side_of_its_messages():
    trigger = sk.Trigger("gas", when={"turn": 1}, do=[{"say": "It hisses.", "to": "red"}, {"say": "A siren {wails}."}])
    _, log = told(begun(red(), blue(), triggers=[trigger]))
    lines = ["  The trigger gas fires", "  Message to red: It hisses.", "  Message: A siren {wails}."]
    accounts = [sk.account(log, side=side).splitlines()[1:] for side in (None, "red", "blue")]
    assert accounts == [lines, lines[1:], lines[2:]]


def test_a_way_round_a_wall_is_one_line_of_the_account_and_two_on_the_map():
    battle = begun(red(), blue(), walls=[sk.Wall((3.25, -3.75), (3.25, 50))])
    after, log = told(battle, Order("R", "move", to=(20, -4)))
    assert sk.account(log).splitlines()[1].startswith("  R moves 10 m round walls to (")
    assert len(Map(sk.draw(after, log=log)).layer("tracks")) == sum(it.kind == "leg" for it in log) > 1


def test_the_grid_gives_every_place_in_metres_with_north_up():
    units = red(bomber(nt.Explosion(5, 8))), blue(POST, (40, 0)), blue(POST, (-7, 20), "C")
    after, log = told(begun(*units), Order("R", "attack", "bomb", at=(20, 0)), faces=[4])
    drawn = Map(sk.draw(after, log=log))
    assert drawn.places("units") == [(0, 0), (40, 0), (-7, 20)]
    assert drawn.area("blasts").bounds == pytest.approx((16, -4, 24, 4), abs=0.02)
    assert "5 m" in drawn.words and not Map(sk.draw(after)).layer("blasts")


def test_a_wall_cuts_off_a_blast_and_a_window_or_a_low_wall_does_not():
    def reached(**kind):
        battle = begun(red(bomber(nt.Explosion(5, 8))), blue(POST, (0, 9)), walls=[sk.Wall((22, -9), (22, 9), **kind)])
        after, log = told(battle, Order("R", "attack", "bomb", at=(20, 0)), faces=[4])
        return [Map(sk.draw(after, log=log, side=side)).area("blasts").bounds[2] for side in (None, "red")]

    assert reached() == pytest.approx([22, 22], abs=0.03)
    assert reached(window=True) == reached(height=1) == pytest.approx([24, 24], abs=0.03)


def test_notebooks_show_maps():
    battle = begun(red(), blue())
    assert battle._repr_svg_() == sk.draw(battle.scenario)._repr_svg_() == sk.draw(battle)
    svg = sk.Scenario([red(), blue(arrives=sk.Arrival(turn=3))], name="<b>")._repr_svg_()
    assert {"<b>", "R", "B"} <= set(Map(svg).words) and "<b>" not in svg and Map(svg).key == ["unit", "to come"]


def test_the_key_explains_what_is_drawn_and_no_more():
    units = red(varan()), red(TANK, (0, 9), "T"), blue(POST.with_condition(hit_points=0)), blue(name="C", at=(90, 9))
    after, log = told(begun(*units), Order("T", "move", to=(0, 12)))
    assert Map(sk.draw(after, log=log)).key == ["varan", "vehicle", "unit", "hidden", "out of action", "move"]


def test_captives_and_neutrals_are_marked():
    units = red(), red(at=(9, 0), name="Doctor", captive=True), blue(), sk.Unit("Clerk", "town", POST, (5, 5))
    for side in (None, "red", "blue"):
        drawn = Map(sk.draw(begun(*units, neutral=["town"]), side=side))
        assert drawn.key == ["unit", "neutral", "captive"] and {"Doctor", "Clerk"} <= set(drawn.words)


def test_labels_in_a_crowd_keep_apart_and_on_the_page():
    crowd = sk.squad("Guard", "red", GUARD, (0, 0), count=16)
    drawn = Map(sk.draw(sk.Scenario([*crowd, blue(at=(150, 40))])))
    places = [(float(it.get("x")), float(it.get("y"))) for it in drawn.layer("labels") if "Guard" in (it.text or "")]
    # "Guard 10" is about 50 pixels by 11.
    assert len(places) == 16 and min(x for x, _ in places) >= 25
    assert all(abs(a[0] - b[0]) >= 44 or abs(a[1] - b[1]) >= 11 for a, b in combinations(places, 2))


@pytest.mark.parametrize("count", [2, 60])
def test_units_on_one_spot_are_all_shown(count):
    pile = [red(name=f"R{n}", at=(20, 20)) for n in range(count)]
    drawn = Map(sk.draw(sk.Scenario([*pile, blue(at=(0, 0))], bounds=((0, 0), (40, 40)))))
    spots = [(float(it.get("cx")), float(it.get("cy"))) for it in drawn.layer("units")]
    # A token is 11 pixels wide.
    assert len(spots) == count + 1 and min(math.dist(*pair) for pair in combinations(spots, 2)) >= 10
    assert [line[0] for line in drawn.lines("pointers")] == [(20, 20)] * (count - 1)


def test_a_token_that_makes_room_stays_on_its_side_of_a_wall():
    pile = [red(name=f"R{n}", at=(19.7, 20)) for n in range(4)]
    drawn = Map(sk.draw(sk.Scenario([*pile, blue(at=(0, 0))], walls=[sk.Wall((20, 0), (20, 40))])))
    assert all(x < 20 for x, _ in drawn.places("units"))


@pytest.mark.parametrize("count", [7, 20])
def test_every_side_is_told_apart_and_in_the_legend(count):
    names = [f"The long-named side no {n:02}"[-24:] for n in range(count)]
    drawn = Map(sk.draw(sk.Scenario([sk.Unit(f"U{n}", side, POST, (9 * n, n % 3)) for n, side in enumerate(names)])))
    legend = [text for text in drawn.all("text") if text.text.endswith("1 of 1 in action")]
    assert [text.text[3:27] for text in legend] == names
    assert [text.get("fill") for text in legend] == [it.get("fill") for it in drawn.layer("units")[::2]]
    assert len({text.get("fill") for text in legend}) == len({text.text[0] for text in legend}) == count
    assert all(float(text.get("y")) < float(drawn.root.get("height")) for text in legend)


def test_a_side_named_for_a_colour_has_it():
    drawn = Map(sk.draw(sk.Scenario([sk.Unit("G", "guards", POST, (0, 9)), red(), blue()])))
    fills = [bytes.fromhex(token.get("fill")[1:]) for token in drawn.layer("units")]
    assert [fill.index(max(fill)) for fill in fills] == [1, 0, 2]


def test_doors_are_drawn_by_their_state_and_walls_by_their_height():
    states = {"a": {}, "b": {"locked": True}, "c": {"open": True}, "d": {"blown": True}}
    doors = {name: sk.Door((x, 5), (x + 2, 5), **states[name]) for name, x in zip(states, (0, 5, 10, 15), strict=True)}
    walls = [sk.Wall((5, -y), (9, -y), height) for y, height in ((2, None), (4, 1.4), (6, 1.5))]
    battle = begun(red(at=(1, 4)), blue(), doors=doors, walls=walls, bounds=((-10, -10), (90, 10)))
    drawn = Map(sk.draw(battle))
    assert drawn.tips("doors") == ["a, shut", "b, locked", "c, open", "d, blown"]
    assert (drawn.tips("low-wall"), drawn.tips("high-wall")) == (["1.4 m high"], ["1.5 m high"])
    assert drawn.key[1:] == [
        *("wall", "high wall", "low wall"),
        *("open door", "shut door", "locked door", "blown door", "bounds"),
    ]
    assert len({tuple(it.get(f"stroke{end}") for end in ("", "-width")) for it in drawn.layer("doors")}) == 4
    assert "a, open" in Map(sk.draw(told(battle, Order("R", "open", door="a"))[0])).tips("doors")


def test_a_bare_field_with_a_walled_polygon_a_window_and_a_secret_door():
    corners = [(0, 0), (12, 0), (12, 5), (0, 9)]
    field = sk.Field(
        walls=[sk.Wall((2, 0), (4, 0), window=True)],
        zones={"lab": sk.Zone(corners=corners, walled=True, secret=True)},
        doors={"stash": sk.Door((12, 1), (12, 2), secret=True)},
    )
    drawn = Map(sk.draw(field))
    assert drawn.key == ["wall", "window", "shut door", "secret door", "zone", "secret zone"]
    assert drawn.lines("zones")[0] == corners and drawn.lines("window") == [[(2, 0), (4, 0)]]
    assert drawn.lines("wall") == [[(2, 0), (0, 0), (0, 9), (12, 5), (12, 2)], [(4, 0), (12, 0), (12, 1)]]
    assert {"lab", "stash"} <= set(drawn.words) and Map(sk.draw(sk.Field())).key == []
    with pytest.raises(nt.InvalidValueError, match="a Field has no sides"):
        sk.draw(field, side="red")


def test_each_of_300_doors_is_named():
    spots = [(6 * (n % 20), 6 * (n // 20)) for n in range(300)]
    doors = {f"door {n}": sk.Door((x, y), (x + 1.5, y)) for n, (x, y) in enumerate(spots)}
    assert set(doors) <= set(Map(sk.draw(sk.Field(doors=doors))).words)


def test_a_paused_turn_shows_the_moves_of_all_but_the_varans():
    turn = sk.declare(begun(red(varan()), blue()), [Order("R", "move", to=(9, 0)), Order("B", "move", to=(40, 0))])
    for side in (None, "red"):
        drawn = Map(sk.draw(turn, side=side))
        (x, y), soldier = drawn.places("units")
        assert (x, soldier) == (0, (40, 0)) and abs(y) < 0.5 and "turn 1, paused" in drawn.words[0]
    with pytest.raises(nt.InvalidValueError, match="log: has nothing of a paused turn"):
        sk.draw(turn, log=nt.Log())


def test_an_unknown_side_is_refused():
    after, log = told(begun(red(), blue()))
    for call in (lambda: sk.draw(after, side="green"), lambda: sk.account(log, side="green")):
        with pytest.raises(nt.InvalidValueError, match="unknown side 'green'"):
            call()
