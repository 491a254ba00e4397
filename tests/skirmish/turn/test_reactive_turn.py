"""The four steps, cloaks, spotting and surprise, and what a side knows."""

import pytest
from skirmish.kit import (
    GUARD,
    GUN,
    POST,
    armed,
    begun,
    blue,
    lost,
    notes,
    red,
    refused,
    rolls,
    shoot,
    stepped,
    told,
    varan,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SHADE = armed(GUN, cloak=True)
SNIPER = varan("rail gun", "nailer")
SCREEN = [sk.Wall((15, -3), (15, 3))]


def seen(battle, side):
    return [enemy.name for enemy in sk.view(battle, side).enemies]


def attackers(log):
    return [note.who for note in notes(log, "attack")]


def test_others_move_then_varans_react_then_the_enhanced():
    battle = begun(red(SNIPER.with_condition(cloak_off=True)), blue(), blue(armed(GUN, enhanced=True), (40, 0), "E"))
    asked = []

    def react(view, unit):
        asked.append((unit.name, unit.at, {enemy.name: enemy.at for enemy in view.enemies}))
        return view.declared.updated(to=(unit.at[0], -5))

    orders = [Order(unit.name, "move", to=(unit.at[0], 5)) for unit in battle.units]
    after = stepped(battle, *orders, react=react)
    assert asked == [("R", (0, 0), {"B": (30, 5), "E": (40, 5)}), ("E", (40, 0), {"R": (0, -5)})]
    assert [unit.at for unit in after.units] == [(0, -5), (30, 5), (40, -5)]


def test_a_varan_may_change_its_target_but_not_its_weapon():
    battle, order = begun(red(SNIPER), blue(POST), blue(POST, (40, 0), "C")), shoot(weapon="rail gun")
    after = stepped(battle, order, react=lambda view, unit: order.updated(target="C"), faces=[4, 1, 1, 1, 1])
    assert (lost(after, "B"), lost(after, "C")) == (0, 2)
    for other in (shoot(weapon="nailer"), Order("R", "run", to=(1, 1))):
        refused(battle, "but not its action or weapon", order, react=lambda view, unit, other=other: other)
    refused(battle, "gave an order for B", order, react=lambda view, unit: Order("B"))


def test_a_unit_killed_this_turn_still_fires():
    after = stepped(begun(red(), blue()), shoot("B", "R"), shoot(), faces=[4, 4, 3, 3])
    assert after.outcome == sk.Outcome(None, "no side left in action", 1, ())


def test_dice_follow_the_units_and_not_the_list_of_orders():
    for orders in ([shoot(), shoot("B", "R")], [shoot("B", "R"), shoot()]):
        assert stepped(begun(red(), blue()), *orders, faces=[4, 1, 1]).outcome.winner == "red"


def test_a_gun_that_loses_its_target_behind_a_wall_turns_on_another():
    battle = begun(red(), blue(at=(30, 9)), blue(POST, (30, 30), "C"), walls=SCREEN)
    assert lost(stepped(battle, shoot(), Order("B", "move", to=(30, 0)), faces=[4, 1]), "C") == 1
    battle = begun(red(armed("law")), *battle.units[1:], walls=SCREEN)
    assert stepped(battle, shoot(weapon="law"), Order("B", "move", to=(30, 0))).unit("R").entity.ammo("law") == 1


def test_an_ordinary_enemy_is_surprised_for_a_turn():
    battle = begun(red(SHADE), blue())
    assert (seen(battle, "red"), seen(battle, "blue"), battle.sides[1].alarm) == (["B"], [], None)
    battle, log = told(battle, shoot(), shoot("B", None), faces=[1])
    assert (attackers(log), seen(battle, "blue"), battle.sides[1].alarm) == (["R"], ["R"], 1)
    _, log = told(battle, shoot("B", "R"), faces=[5])
    assert rolls(log, "the attack")[0].target == 6


@pytest.mark.parametrize(("entity", "action"), [(GUARD, "prepare"), (armed(GUN, enhanced=True), "attack")])
def test_the_prepared_and_the_enhanced_fire_back_at_once(entity, action):
    battle, ready = begun(red(SHADE), blue(entity)), Order("B", action, "gun")
    assert attackers(told(battle, ready)[1]) == []
    assert stepped(battle, shoot(), ready, faces=[1, 6, 1]).outcome.winner == "blue"


def test_one_who_fires_back_gives_itself_away_in_turn():
    # Cover's nailer reaches Ambush alone, who sees nobody until R fires.
    cover = red(armed("nailer", cloak=True), (-70, 0), "Cover")
    battle = begun(red(SHADE), cover, blue(POST), blue(SHADE, (-45, 0), "Ambush"))
    orders = shoot(), Order("Cover", "prepare", "nailer"), Order("Ambush", "prepare", "gun")
    assert attackers(told(battle, *orders, faces=[1] * 5)[1]) == ["R", "Cover", "Ambush"]


@pytest.mark.parametrize(("action", "faces"), [("attack", []), ("prepare", [1])])
def test_only_the_prepared_catch_one_who_comes_round_a_wall(action, faces):
    battle = begun(red(at=(12, 0)), blue(), walls=SCREEN)
    after, log = told(battle, Order("R", "move", to=(12, 9)), Order("B", action, "gun"), faces=faces)
    assert (len(attackers(log)), seen(after, "blue")) == (len(faces), ["R"])


def test_one_spotting_test_a_side_by_its_best_observer_near_and_in_sight():
    others = [
        blue(at=(0, 5)),
        blue(armed(sensors=1), (0, 20), "Keen"),
        blue(armed(sensors=3), (0, 20.5), "Too far"),
        blue(armed(sensors=3), (18, 0), "Walled off"),
    ]
    battle = begun(red(SHADE), *others, walls=SCREEN)
    after, log = told(battle, faces=[5, 5])
    assert [(roll.who, roll.target) for roll in rolls(log, "spotting")] == [("Keen", 6)]
    assert seen(after, "blue") == []
    after = stepped(battle, faces=[1, 6])
    assert (seen(stepped(after), "blue"), after.sides[1].alarm) == (["R"], 1)


def test_a_cloak_hides_again_out_of_sight_and_leaves_a_lead():
    battle = stepped(begun(red(SHADE, (12, 9)), blue(), walls=SCREEN), shoot(), faces=[1])
    battle = stepped(battle, Order("R", "move", to=(12, 0)))
    assert (seen(battle, "blue"), sk.view(battle, "blue").leads) == ([], ((12, 9),))
    assert seen(stepped(battle, Order("R", "move", to=(6, 8))), "blue") == []


def test_a_blade_is_not_heard():
    units = red(armed("combat blade")), blue(POST, (1, 0)), sk.Unit("G", "green", GUARD, (900, 0))
    assert stepped(begun(*units, walls=SCREEN), shoot(weapon="combat blade"), faces=[1] * 3).sides[2].alarm is None


def test_fire_spoils_a_cloak():
    assert seen(begun(red(SHADE.with_condition(burning=True)), blue()), "blue") == ["R"]


def test_a_view_tells_nothing_of_the_hidden():
    zones = {"north": sk.Zone((99, 99), 1), "south": sk.Zone((-99, -99), 1)}
    enemies = [
        red(SNIPER, (-20, 40)),
        red(varan("flamer").with_condition(hit_points=1), (70, -50), "Other"),
        red(GUARD, (0, 0)),
        red(GUARD, (40, 0), arrives=sk.Arrival(turn=5)),
    ]
    views, asked = set(), set()

    def spy(view, unit):
        asked.add((view, unit))

    for enemy in enemies:
        battle = begun(enemy, blue(), walls=SCREEN, zones=zones)
        views.add(sk.view(battle, "blue"))
        next(sk.turns(battle, tactics={"blue": spy, "red": lambda view, unit: None}, dice=nt.Dice(1)))
    (view,) = views
    assert asked == {(view, view.friends[0])}
    assert (view.enemies, view.leads, view.alarm, view.enemy_alarm) == ((), (), False, False)
    assert view.friends[0].seen_by == ()


def test_a_view_holds_only_its_own_strikes():
    battle = stepped(begun(red(varan("charges")), blue()), Order("R", "plant", at=(1, 0)), faces=[6] * 4)
    assert (len(sk.view(battle, "red").pending), sk.view(battle, "blue").pending) == (1, ())


def test_a_varan_with_no_order_can_react_as_in_a_paused_turn():
    battle, aside = begun(red(SNIPER), blue(), walls=SCREEN), Order("R", "move", to=(-5, 0))
    after = stepped(battle, react=lambda view, unit: aside)
    assert after.unit("R").at == (-5, 0)
    assert after == sk.resolve(sk.declare(battle), [aside], dice=nt.ScriptedDice([]))
