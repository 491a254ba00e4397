"""A side's map and replay hold what it knows, and nothing else."""

import math
import random

import pytest
import shapely
from skirmish.kit import GUARD, POST, begun, blue, red, shoot, stepped, told, varan
from skirmish.study.reading import Map

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SCREEN = sk.Wall((20, -30), (20, 30))


def house(*units, **settings):
    """A hall from x = 10 to 20 and a vault from 20 to 30, with R outside the front door."""
    zones = {
        "hall": sk.Zone(corners=[(10, -5), (20, 5)], walled=True),
        "vault": sk.Zone(corners=[(20, -5), (30, 5)], walled=True),
        "ambush": sk.Zone((15, 3), 1),
        "safe": sk.Zone((28, 0), 1),
        "mines": sk.Zone((5, 8), 1, secret=True),
    }
    doors = {
        "front": sk.Door((10, -1), (10, 1)),
        "inner": sk.Door((20, -1), (20, 1), locked=True),
        "bolthole": sk.Door((24, 5), (26, 5), secret=True),
    }
    goals = [sk.Objective("red", "reach", "safe"), sk.Objective("blue", "reach", "ambush")]
    return begun(red(at=(9, 0)), blue(at=(25, 0)), *units, zones=zones, doors=doors, objectives=goals, **settings)


def test_from_outside_a_side_sees_the_outer_walls_and_its_own_objective():
    svg = sk.draw(house(), side="red")
    drawn = Map(svg)
    assert drawn.lines("wall") == [[(10, -1), (10, -5), (30, -5), (30, 5), (10, 5), (10, 1)]]
    assert drawn.tips("doors") == ["front, shut"] and set(drawn.tips("zones")) == {"safe"}
    assert drawn.area("unexplored").bounds == pytest.approx((10, -5, 30, 5), abs=0.06)
    assert "red: 1 in action. Objectives: reach safe" in drawn.words
    assert not any(word in svg for word in ("hall", "vault", "ambush", "mines", "inner", "bolthole", "blue", "secret"))
    assert not any(word in svg for word in ("display", "visibility", "clip", "mask"))


def test_a_room_stays_on_the_map_once_it_has_been_seen_into():
    opened = stepped(house(), Order("R", "open", door="front"))
    for battle in (opened, stepped(opened, Order("R", "shut", door="front"))):
        drawn = Map(sk.draw(battle, side="red"))
        assert drawn.tips("doors")[1:] == ["inner, shut"] and set(drawn.tips("zones")) == {"hall", "ambush", "safe"}
        assert drawn.area("unexplored").bounds == pytest.approx((20, -5, 30, 5), abs=0.06)


def test_a_room_is_seen_through_a_window():
    drawn = Map(sk.draw(house(walls=[sk.Wall((10, -4), (10, -2), window=True)]), side="red"))
    assert "hall" in drawn.tips("zones") and drawn.lines("window") == [[(10, -4), (10, -2)]]


def test_the_plan_has_every_room_and_no_secret():
    svg = sk.draw(house(), side="red", plan=True)
    assert Map(svg).tips("doors") == ["front, shut", "inner, shut"] and not Map(svg).layer("unexplored")
    assert "vault" in svg and not any(word in svg for word in ("mines", "bolthole", "secret", "blue"))
    scenario = house().scenario
    plain = scenario.updated(doors={name: it for name, it in scenario.doors.items() if not it.secret})
    assert svg == sk.draw(plain, side="red", plan=True)


def test_a_gap_beside_a_door_shows_nothing_of_the_room_behind_it():
    walls = [sk.Wall((10, -9), (10, -1.06)), sk.Wall((10, 1), (10, 9)), sk.Wall((10, 4), (19, 4))]
    battle = begun(
        red(), blue(at=(15, 8)), walls=walls, doors={"d": sk.Door((10, -1), (10, 1))}, bounds=((0, -9), (20, 9))
    )
    drawn = Map(sk.draw(battle, side="red"))
    assert {x for line in drawn.lines("wall") for x, _ in line} == {10}
    assert drawn.area("unexplored").covers(shapely.box(10.4, -8.9, 15, 8.9))


def story(seen, hidden):
    """Red enters the first room of a building. The `hidden` generator alone decides what the second room holds."""
    angle, bounded = seen.choice([0, seen.uniform(0, math.tau)]), seen.random() < 0.5
    middle, far = seen.uniform(16, 22), seen.uniform(30, 40)

    def at(x, y):
        return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)

    def inside():
        return at(hidden.uniform(middle + 1, far - 1), hidden.uniform(-7, 7))

    def on_a_wall():
        x, y = hidden.uniform(middle + 1, far - 1), hidden.uniform(-7, 7)
        return at(*hidden.choice([(x, 8), (x, -8), (far, y), (middle, y)]))

    zones = {"all": sk.Zone(corners=[at(10, -8), at(far, -8), at(far, 8), at(10, 8)], walled=True, secret=True)}
    zones |= {f"zone {hidden.random()}": sk.Zone(inside(), 0.5, cover=1) for _ in range(hidden.randrange(3))}
    walls = [sk.Wall(at(middle, -8), at(middle, 8))]
    walls += [sk.Wall(on_a_wall(), inside(), hidden.choice([None, None, 1, 2])) for _ in range(hidden.randrange(5))]
    doors = {"front": sk.Door(at(10, -1), at(10, 1))}
    doors["inner"] = sk.Door(at(middle, 2), at(middle, 4), locked=hidden.random() < 0.5)
    doors |= {f"door {n}": sk.Door(inside(), inside()) for n in range(hidden.randrange(3))}
    if x := hidden.choice([0, hidden.uniform(11, far - 3)]):
        doors["bolthole"] = sk.Door(at(x, 8), at(x + 1, 8), secret=True)
    field = sk.Field(walls, zones, doors)
    places = [place for place in (inside() for _ in range(hidden.randint(3, 12))) if field.can_stand(place)]
    lurkers = [sk.Unit(f"L{hidden.random()}", f"gang {hidden.randrange(9)}", POST, it) for it in places]
    units = [*lurkers, sk.Unit("R", "raiders", GUARD, at(9, 0)), sk.Unit("B", "staff", POST, at(14, 0))]
    battles = [begun(*units, walls=walls, zones=zones, doors=doors, bounds=((-50, -50), (50, 50)) if bounded else None)]
    dice = nt.RecordingDice(nt.ScriptedDice([6, 1]))
    for order in (Order("R", "open", door="front"), shoot(), Order("R", "move", to=at(13, 0))):
        battles.append(sk.step(battles[-1], [order], dice=dice))
    return battles, dice.log


@pytest.mark.parametrize("seed", [*range(5), 186, 191, 228, 268, 560, 1103])
def test_battles_that_differ_only_in_unseen_rooms_and_units_look_the_same(seed):
    (one, log), (other, other_log) = (story(random.Random(seed), random.Random(f"{seed} {n}")) for n in (1, 2))
    assert sk.draw(one[-1]) != sk.draw(other[-1])
    for first, second in zip(one, other, strict=True):
        assert sk.draw(first, log=log, side="raiders") == sk.draw(second, log=other_log, side="raiders")
    assert sk.replay(one, log=log, side="raiders") == sk.replay(other, log=other_log, side="raiders")


def test_a_side_that_has_seen_one_room_of_a_large_field_is_shown_it_large():
    cell = {"cell": sk.Zone(corners=[(-3, -3), (3, 3)], walled=True)}
    drawn = Map(sk.draw(begun(red(), blue(), zones=cell, bounds=((-200, -200), (200, 200))), side="red"))
    assert 8 <= drawn.area("unexplored").bounds[3] < 10


def test_a_side_that_has_yet_to_arrive_has_seen_nothing():
    drawn = Map(sk.draw(house(sk.Unit("G", "green", POST, (0, 0), arrives=sk.Arrival(turn=2))), side="green"))
    assert drawn.key == ["unexplored"]


def test_a_side_is_shown_the_same_wherever_hidden_enemies_stand():
    def drawn(behind, cloaked, due, *more, **settings):
        hidden = blue(at=behind, name="Behind"), blue(varan(), cloaked, "Cloaked")
        hidden += (blue(at=due, name="Due", arrives=sk.Arrival(turn=9)), *more)
        return sk.draw(begun(red(), blue(at=(9, 9)), *hidden, walls=[SCREEN], **settings), side="RED")

    for settings in ({}, {"bounds": ((-500, -500), (500, 500))}):
        svg = drawn((25, 0), (0, 25), (5, 5), **settings)
        assert svg == drawn((400, 9), (-300, 0), (0, -450), blue(at=(30, 0), name="More"), **settings)
        assert {"Skirmish: the start, as known to red", "B", "red: 1 in action", "blue: 1 in view"} < {*Map(svg).words}
        assert "varan" not in svg and not any(name in svg for name in ("Behind", "Cloaked", "Due"))


def test_a_side_is_not_shown_that_a_hidden_enemy_watches_it():
    battle = begun(red(varan()), blue(varan(), (50, 0)))
    watched = battle.updated(units=[battle.units[0].updated(seen_by=["blue"]), battle.units[1]])
    assert sk.draw(watched, side="red") == sk.draw(battle, side="red") and sk.draw(watched) != sk.draw(battle)


def test_a_side_is_shown_doors_as_it_last_saw_them():
    battle = begun(red(), blue(at=(30, 1)), walls=[SCREEN], doors={"far": sk.Door((31, 0), (31, 2))})
    after, _ = told(battle, Order("B", "open", door="far"))
    assert [Map(sk.draw(after, side=it)).tips("doors") for it in ("red", "blue")] == [["far, shut"], ["far, open"]]


def test_an_enemy_who_leaves_sight_is_a_lead_and_its_way_is_not_shown():
    battle = begun(red(), blue(at=(19, 31)), walls=[SCREEN])
    after, log = told(battle, Order("B", "move", to=(22, 26)))
    assert Map(sk.draw(after, log=log, side="red")).key == ["unit", "lead", "wall"]
    assert Map(sk.draw(after, log=log, side="blue")).key == ["unit", "lead", "wall", "move"]
    assert sk.account(log, side="red") == sk.account(sk.witnessed(log, "red")) == "Turn 1\n  B is lost from sight"
    assert "lost from sight" not in sk.account(log) and "B moves" in sk.account(log)


def test_a_side_is_shown_only_its_own_strikes():
    battle = begun(red(), blue()).updated(pending=[sk.Strike(3, "red", (0, 0), (10, 0), blast=nt.Explosion(5, 4))])
    assert ["about to strike" in sk.draw(battle, side=side) for side in ("red", "blue", None)] == [True, False, True]


def test_a_wreck_stays_on_the_map_in_sight_and_out_of_it():
    battle = begun(red(at=(19, 31)), blue(at=(21, 31)), blue(POST, (90, 0), "C"), walls=[SCREEN])
    battle = stepped(battle, shoot(), faces=[6, 1])
    for order in (Order("R"), Order("R", "move", to=(19.5, 22))):
        battle = stepped(battle, order)
        assert "B, out of action" in Map(sk.draw(battle, side="red")).tips("units")
    assert not battle.field.in_sight(battle.unit("R").at, (21, 31))
