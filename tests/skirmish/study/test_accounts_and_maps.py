"""The account and the map."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from skirmish.kit import GUARD, GUN, POST, TANK, armed, begun, blue, bomber, red, shoot, told, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order


def shapes(svg, tag):
    """Those of the map itself, without the key."""
    root = ElementTree.fromstring(svg)
    for group in root.findall("*[@class='key']"):
        root.remove(group)
    return list(root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def key(svg):
    return [group[-1].text for group in ElementTree.fromstring(svg).findall("*[@class='key']")]


def words(svg):
    return [text.text for text in shapes(svg, "text")]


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


def test_a_way_round_a_wall_is_one_line_of_the_account_and_two_on_the_map():
    battle = begun(red(), blue(), walls=[sk.Wall((3.25, -3.75), (3.25, 50))])
    after, log = told(battle, Order("R", "move", to=(20, -4)))
    assert sk.account(log).splitlines()[1] == "  R moves 10 m round walls to (8, -4)"
    assert sum("stroke-dasharray" in line.attrib for line in shapes(sk.draw(after, log=log), "line")) == 2


def test_a_map_is_to_scale_with_north_up():
    units = red(bomber(nt.Explosion(5, 8))), blue(POST, (40, 0)), blue(POST, (0, 20), "C")
    after, log = told(begun(*units), Order("R", "attack", "bomb", at=(20, 0)), faces=[4])
    cloud, *tokens = shapes(sk.draw(after, log=log), "circle")
    (x, y), (east, _), (_, north) = ((float(it.get("cx")), float(it.get("cy"))) for it in tokens)
    metre = (east - x) / 40
    drawn = y - north, float(cloud.get("cx")) - x, float(cloud.get("r"))
    assert drawn == pytest.approx((20 * metre, 20 * metre, 4 * metre), abs=0.2)
    assert len(shapes(sk.draw(after), "circle")) == 3


def test_notebooks_show_maps():
    battle = begun(red(), blue())
    assert battle._repr_svg_() == sk.draw(battle.scenario)._repr_svg_() == sk.draw(battle)
    scenario = sk.Scenario([red(), blue(arrives=sk.Arrival(turn=3))], name="<b>")
    assert words(scenario._repr_svg_())[:3] == ["<b>", "R", "B"] and "<b>" not in scenario._repr_svg_()
    assert key(scenario._repr_svg_()) == ["unit", "to come"]


def test_the_key_explains_what_is_drawn_and_no_more():
    units = red(varan()), red(TANK, (0, 9), "T"), blue(POST.with_condition(hit_points=0)), blue(name="C", at=(90, 9))
    after, log = told(begun(*units), Order("T", "move", to=(0, 12)))
    assert key(sk.draw(after, log=log)) == ["varan", "vehicle", "unit", "hidden", "out of action", "move"]


def test_labels_in_a_crowd_keep_apart_and_on_the_page():
    crowd = sk.squad("Guard", "red", GUARD, (0, 0), count=9)
    labels = [it for it in shapes(sk.draw(sk.Scenario([*crowd, blue(at=(150, 40))])), "text") if "Guard" in it.text]
    places = [(float(label.get("x")), float(label.get("y"))) for label in labels]
    # "Guard 1" is about 44 pixels by 11.
    assert len(places) == 9 and min(x for x, _ in places) >= 22
    assert all(abs(a[0] - b[0]) >= 44 or abs(a[1] - b[1]) >= 11 for a, b in combinations(places, 2))


@pytest.mark.parametrize("name", ["<script>", "=1+1", '"/><script>alert(1)</script>', "{x} &amp; ]]>"])
def test_a_name_stays_text(name):
    scenario = sk.Scenario(
        [sk.Unit(name, name, GUARD, (0, 0)), blue(POST)],
        name=name,
        zones={name: sk.Zone((0, 0), 9)},
        objectives=[sk.Objective(name, "hold", name)],
    )
    dice = nt.RecordingDice(nt.Dice(1))
    svg = sk.draw(sk.play(scenario, dice=dice), log=dice.log)
    assert not shapes(svg, "script") and "<script" not in svg
    assert {f"{name}: after turn 1", f"Won by {name} on turn 1: objectives met", name} <= set(words(svg))
    assert f"Objective met by {name}: hold {name}" in sk.account(dice.log)


@pytest.mark.parametrize("count", [7, 20])
def test_every_side_is_told_apart_and_in_the_legend(count):
    names = [f"The long-named side no {n:02}"[-24:] for n in range(count)]
    svg = sk.draw(sk.Scenario([sk.Unit(f"U{n}", side, POST, (9 * n, n % 3)) for n, side in enumerate(names)]))
    legend = [text for text in shapes(svg, "text") if text.text.endswith("1 of 1 in action")]
    assert [text.text[3:27] for text in legend] == names
    assert [text.get("fill") for text in legend] == [token.get("fill") for token in shapes(svg, "circle")]
    assert len({text.get("fill") for text in legend}) == len({text.text[0] for text in legend}) == count
    height = float(ElementTree.fromstring(svg).get("height"))
    assert all(float(text.get("x")) + 6.2 * len(text.text) < 900 and float(text.get("y")) < height for text in legend)


def test_a_side_named_for_a_colour_has_it():
    units = [sk.Unit("G", "guards", POST, (0, 9)), red(), blue()]
    fills = [bytes.fromhex(token.get("fill")[1:]) for token in shapes(sk.draw(sk.Scenario(units)), "circle")]
    assert [fill.index(max(fill)) for fill in fills] == [1, 0, 2]


def tips(svg, tag):
    return [shape[0].text for shape in shapes(svg, tag) if len(shape)]


def test_doors_are_drawn_by_their_state_and_walls_by_their_height():
    states = {"a": {}, "b": {"locked": True}, "c": {"open": True}, "d": {"blown": True}}
    doors = {name: sk.Door((x, 5), (x + 2, 5), **states[name]) for name, x in zip(states, (0, 5, 10, 15), strict=True)}
    walls = [sk.Wall((5, -y), (9, -y), height) for y, height in ((2, None), (4, 1.4), (6, 1.5))]
    battle = begun(red(at=(1, 4)), blue(), doors=doors, walls=walls, bounds=((-10, -10), (90, 10)))
    svg = sk.draw(battle)
    assert tips(svg, "line") == ["1.4 m high", "1.5 m high", "a, shut", "b, locked", "c, open", "d, blown"]
    assert key(svg)[1:] == [
        *("wall", "high wall", "low wall"),
        *("open door", "shut door", "locked door", "blown door", "bounds"),
    ]
    looks = {tuple(it.get(f"stroke{end}") for end in ("", "-width", "-dasharray")) for it in shapes(svg, "line")}
    assert len(looks) == 8
    # The bounds are 100 m wide, and fill the 810 pixels between the margins.
    assert {float(line.get("x1")) for line in shapes(svg, "line")[:4]} == {45, 855}
    assert "a, open" in tips(sk.draw(told(battle, Order("R", "open", door="a"))[0]), "line")


SCREEN = sk.Wall((20, -30), (20, 30))


def test_a_side_is_shown_the_same_wherever_hidden_enemies_stand():
    def drawn(behind, cloaked, due, *more, **settings):
        hidden = blue(at=behind, name="Behind"), blue(varan(), cloaked, "Cloaked")
        hidden += (blue(at=due, name="Due", arrives=sk.Arrival(turn=9)), *more)
        return sk.draw(begun(red(), blue(at=(9, 9)), *hidden, walls=[SCREEN], **settings), side="RED")

    for settings in ({}, {"bounds": ((-500, -500), (500, 500))}):
        svg = drawn((25, 0), (0, 25), (5, 5), **settings)
        assert svg == drawn((400, 9), (-300, 0), (0, -450), blue(at=(30, 0), name="More"), **settings)
        assert words(svg)[:5] == [
            "Skirmish: the start, as known to red",
            "B",
            "R",
            "red: 1 of 1 in action",
            "blue: 1 in view",
        ]
        assert "varan" not in key(svg) and not any(name in svg for name in ("Behind", "Cloaked", "Due"))


def test_a_side_is_not_shown_that_a_hidden_enemy_watches_it():
    battle = begun(red(varan()), blue(varan(), (50, 0)))
    watched = battle.updated(units=[battle.units[0].updated(seen_by=["blue"]), battle.units[1]])
    assert sk.draw(watched, side="red") == sk.draw(battle, side="red") and sk.draw(watched) != sk.draw(battle)


def test_a_side_is_shown_doors_as_it_last_saw_them():
    battle = begun(red(), blue(at=(30, 1)), walls=[SCREEN], doors={"far": sk.Door((31, 0), (31, 2))})
    after, _ = told(battle, Order("B", "open", door="far"))
    assert [tips(sk.draw(after, side=side), "line") for side in ("red", "blue")] == [["far, shut"], ["far, open"]]


def test_an_enemy_who_leaves_sight_is_a_lead_and_its_way_is_not_shown():
    battle = begun(red(), blue(at=(19, 31)), walls=[SCREEN])
    after, log = told(battle, Order("B", "move", to=(22, 26)))
    assert key(sk.draw(after, log=log, side="red")) == ["unit", "lead", "wall"]
    assert key(sk.draw(after, log=log, side="blue")) == ["unit", "lead", "wall", "move"]
    assert sk.account(log, side="red") == sk.account(sk.witnessed(log, "red")) == "Turn 1\n  B is lost from sight"
    assert "lost from sight" not in sk.account(log) and "B moves" in sk.account(log)


def test_a_side_is_shown_only_its_own_strikes():
    battle = begun(red(), blue())
    battle = battle.updated(pending=[sk.Strike(3, "red", (0, 0), (10, 0), blast=nt.Explosion(5, 4))])
    assert ["about to strike" in key(sk.draw(battle, side=side)) for side in ("red", "blue", None)] == [1, 0, 1]


def test_a_side_is_shown_whom_it_has_just_felled():
    after, log = told(begun(red(), blue(), blue(POST, (0, 9), "C")), shoot(), faces=[6, 1])
    assert key(sk.draw(after, log=log, side="red")) == ["unit", "out of action", "shot"]


def test_a_paused_turn_shows_the_moves_of_all_but_the_varans():
    battle = begun(red(varan()), blue(), bounds=((0, -9), (81, 9)))
    turn = sk.declare(battle, [Order("R", "move", to=(9, 0)), Order("B", "move", to=(40, 0))])
    for side in (None, "red"):
        svg = sk.draw(turn, side=side)
        # A metre is ten pixels, after a margin of 45.
        assert [token.get("cx") for token in shapes(svg, "circle")] == ["445.0"]
        assert shapes(svg, "path")[0].get("d").startswith("M45.0") and "turn 1, paused" in words(svg)[0]
    with pytest.raises(nt.InvalidValueError, match="log: has nothing of a paused turn"):
        sk.draw(turn, log=nt.Log())


def test_an_unknown_side_is_refused():
    after, log = told(begun(red(), blue()))
    for call in (lambda: sk.draw(after, side="green"), lambda: sk.account(log, side="green")):
        with pytest.raises(nt.InvalidValueError, match="unknown side 'green'"):
            call()
