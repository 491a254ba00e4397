"""A user's program, which CI checks with strict mypy and then runs.

Each line marked `type: ignore` is a mistake that a type checker must catch: mypy reports a mark that is not needed.
"""

from fractions import Fraction
from typing import assert_type

from hypothesis import given, settings

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import skirmish as sk
from neotroops import testing
from neotroops import xplorers as xp

trooper = nt.STANDARD.entities["trooper"]
guard = nt.Entity("Guard", agility=1, weapons=[nt.Weapon("Gun", range=50, rate_of_fire=4, hit=nt.Hit(5, 3))])
varan = nt.build_varan("A1", armor="combat", boost_ups=["body", "mobility", "biotech"], slots=["rail gun"])
units = [sk.Unit("A1", "varans", varan, at=(0, 0)), *sk.squad("Guard", "garrison", guard, at=(38, 6), count=2)]


def downed(dice: nt.Dice) -> bool:
    return not nt.attack(varan, "rail gun", trooper, distance=80, dice=dice).defender.in_action


def combat() -> None:
    dice = nt.RecordingDice(nt.Dice(2))
    options: nt.AttackOptions = {"shots": 2, "modifiers": {"scope": 1}}
    plan = nt.plan_attack(guard, "gun", varan.with_condition(leg_wounds=2, cloak_off=True), distance=70, **options)
    shot = nt.fire(plan, dice=dice)
    assert_type(nt.take_hits(varan, shot.hits, cover=plan.cover, dice=dice).entity, nt.Entity)
    assert_type(guard.updated(name="Sentry").melee, int)
    assert_type(varan.house_rules, nt.HouseRules | None)
    assert_type(dice.log, nt.Log)
    assert_type(nt.odds(downed)[True], Fraction)
    for outcome, chance in nt.odds(downed).items():
        assert_type(outcome, bool)
        assert_type(chance, Fraction)
    assert_type(nt.simulate(downed, trials=10, seed=1).counts[True], int)


def house_rules() -> None:
    assert_type(nt.STANDARD.updated(armors={"combat": {"points": 3}}).weapons["nailer"], nt.Weapon)
    try:
        nt.STANDARD.updated(fire={"power": 7})
    except nt.InvalidValueError as error:
        assert_type(error.faults[0], nt.Fault)
        assert_type(error.faults[0].path, tuple[str | int, ...])


def fight_first(view: sk.View, unit: sk.Unit) -> sk.Order | None:
    return sk.assault(view, unit) if view.enemies else sk.pursue_objectives(view, unit)


def skirmish() -> None:
    raid = sk.Scenario(
        units,
        walls=[sk.Wall((30, -15), (30, -2))],
        zones={"terminal": sk.Zone((45, 0), 2)},
        objectives=[sk.Objective("varans", "hack", "terminal", turns=2)],
        max_turns=3,
    )
    tactics: sk.Tactics = fight_first
    assert_type(sk.play(raid, tactics={"varans": tactics}, dice=nt.Dice(2)).outcome, sk.Outcome | None)
    order = sk.Order("A1", "attack", weapon="rail gun", to=(10, 0))
    assert_type(sk.step(sk.start(raid), [order], dice=nt.Dice(1)).unit("A1").entity, nt.Entity)
    assert_type(sk.report(raid, trials=2, seed=1), sk.Report)


def pierce(defender: nt.Entity, hit: nt.Hit) -> dict[str, int]:
    return {"piercing": -1} if "piercing" in hit.tags else {}


def poison(entity: nt.Entity, hit: nt.Hit, *, dice: nt.Dice) -> nt.Entity:
    return entity.with_counter("poison", entity.counter("poison") + 1)


def alarm_is_up(battle: sk.Battle) -> bool:
    return battle.sides[1].alarm is not None


def at_the_table() -> None:
    house = nt.STANDARD.updated(mechanics=[nt.Mechanic("piercing", save=pierce, damaged=poison)])
    raid = sk.Scenario(
        units,
        walls=[sk.Wall((30, -15), (30, -2), height=1)],
        doors={"lab": sk.Door((30, -2), (30, 2), locked=True)},
        objectives=[sk.Objective("varans", "custom", name="be noticed", met=alarm_is_up)],
        bounds=((-10, -20), (60, 20)),
    )
    battle = sk.start(raid.updated(rules=house))
    order = sk.legal_orders(battle, "A1")[0]
    assert_type(sk.can_order(battle, order), nt.Verdict)
    assert_type(sk.preview(battle, order), list[nt.AttackPlan])
    text = nt.to_json(sk.declare(battle, [order], auto=["garrison"]))
    turn: sk.Turn = nt.from_json(text, mechanics=house.mechanics, objectives=raid.objectives)
    assert_type(sk.resolve(turn, dice=nt.SplitDice({"A1": nt.Dice(2)}, others=nt.Dice(1))), sk.Battle)
    assert_type(nt.estimate(downed, within=0.05, seed=1).exact, bool)


def other_games() -> None:
    laser = xp.Weapon("laser", damage="1d6", kind="laser")
    fighter = xp.Unit("Fighter", scale="starship", max_hit_points=5, armor_class=10, weapons=[laser])
    tank = xp.build("heavy vehicle", name="Tank", systems={"beam coating": 1})
    assert_type(xp.attack(fighter, "laser", tank, dice=nt.Dice(1)).defender, xp.Unit)
    assert_type(xp.play(xp.Fight({"raiders": [fighter], "army": [tank]}), dice=nt.Dice(1)).winner, str | None)
    ada = ab.Character("Ada", strength=4, weapons=[ab.STANDARD.weapons["rifle"]])
    assert_type(ab.attack(ada, "fist", ada, defence="dodge", dice=nt.Dice(1)).defender, ab.Character)
    assert_type(ab.take_damage(ada, 7, "lethal").in_action, bool)


@settings(max_examples=2, deadline=None, derandomize=True)
@given(entity=testing.entities(damaged=True), hit=testing.hits(), dice=testing.dice())
def armor_never_grows(entity: nt.Entity, hit: nt.Hit, dice: nt.Dice) -> None:
    assert nt.take_hit(entity, hit, dice=dice).entity.armor_points <= entity.armor_points


def mistakes(dice: nt.Dice, tank: xp.Unit, ada: ab.Character, outcome: sk.Outcome) -> None:
    nt.Entity("Guard", weapons=["gun"])  # type: ignore[list-item]
    nt.Entity("Guard", armour=nt.Armor(1))  # type: ignore[call-arg]
    nt.Hit(5, 3, "fire")  # type: ignore[arg-type]
    guard.name = "Sentry"  # type: ignore[misc]
    guard.with_condition(hit_pointz=1)  # type: ignore[call-arg]
    guard.with_condition(hit_points="x")  # type: ignore[arg-type]
    nt.attack(guard, "gun", varan, distance=30)  # type: ignore[call-arg]
    nt.attack(guard, "gun", varan, distance=30, shot=2, dice=dice)  # type: ignore[call-arg]
    nt.attack(guard, "gun", varan, distance=30, dice=dice).updated()  # type: ignore[attr-defined]
    nt.take_hit(tank, nt.Hit(), dice=dice)  # type: ignore[arg-type]
    sk.Unit("A1", "varans", tank, at=(0, 0))  # type: ignore[arg-type]
    nt.Mechanic("poison", save=poison)  # type: ignore[arg-type]
    sk.Order("A1", "atack")  # type: ignore[arg-type]
    sk.Objective("varans", "hak", "terminal")  # type: ignore[arg-type]
    print(outcome.ending == "no such ending")  # type: ignore[comparison-overlap]
    tank.with_condition(hit_pointz=1)  # type: ignore[call-arg]
    ada.with_condition(lethall=1)  # type: ignore[call-arg]
    ab.take_damage(ada, 7, "leathal")  # type: ignore[arg-type]
    testing.entities(damaged="yes")  # type: ignore[arg-type]

    class Hero(nt.Entity): ...  # type: ignore[misc]


def main() -> None:
    for part in combat, house_rules, skirmish, at_the_table, other_games, armor_never_grows:
        part()
