"""Each of the 19 systems: its cost, its restriction and its effect in play."""

import math
from fractions import Fraction

import pytest

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import IllegalActionError, InvalidValueError

GUN = xp.Weapon("Gun", damage="1d6")
TARGET = xp.Unit("Target", scale="vehicle", max_hit_points=50, armor_class=16)
SCOUT = xp.Unit("Scout", scale="starship", max_hit_points=9, armor_class=12, agility=15, speed=30)
ANY, HUMANOID = "armor vehicle mecha", "armor mecha"
TABLE = {
    "speed booster": ([1], ANY),
    "jump booster": ([1], ANY),
    "hover system": ([1], "vehicle"),
    "aquatic system": ([2], ANY),
    "flight booster": ([2], HUMANOID),
    "targeting systems": ([1], ANY),
    "advanced sensors": ([1], ANY),
    "stealth coating": ([1], ANY),
    "beam coating": ([1], ANY),
    "heat coating": ([1], ANY),
    "agility booster": ([2], HUMANOID),
    "might booster": ([2], HUMANOID),
    "repair systems": ([3], ANY),
    "improved defensive systems": ([1, 2, 3, 4], ANY),
    "improved construction systems": ([1, 2, 3], ANY),
    "teleporter": ([3], ANY),
    "passenger compartment": ([1, 2, 3, 4], "vehicle mecha"),
    "transformation gear": ([4], ANY),
    "animal form": ([1], ANY),
}
ROOMY = xp.STANDARD.updated(chassis={"overlord armor": {"system_points": 9}})


def tank(*systems, **options):
    return xp.build("heavy vehicle", systems=systems, **options)


def mecha(*systems, **options):
    return xp.build("heavy mecha", systems=systems, **options)


def terrain(unit):
    return [xp.movement(unit, terrain=each) for each in ("open", "rough", "water", "underwater", "air")]


def phases(unit):
    return [xp.movement(unit, phase=phase) for phase in (1, 2, 3, 4)]


def chance(rule, *args, **options):
    return nt.odds(lambda dice: rule(*args, dice=dice, **options))[True]


def test_there_are_19():
    assert list(xp.STANDARD.systems) == list(TABLE)
    assert len(TABLE) == 19


@pytest.mark.parametrize("system", TABLE)
def test_cost_and_restriction(system):
    def allowed(chassis, points):
        try:
            return bool(xp.build(chassis, systems={system: points}, rules=ROOMY))
        except InvalidValueError:
            return False

    costs, kinds = TABLE[system]
    for kind, chassis in [("armor", "overlord armor"), ("vehicle", "heavy vehicle"), ("mecha", "heavy mecha")]:
        expected = [2] if (system, kind) == ("transformation gear", "armor") else costs
        assert [points for points in range(6) if allowed(chassis, points)] == (expected if kind in kinds else [])


def test_moving_without_systems():
    assert terrain(tank()) == [14, 7, 0, 0, 0]
    assert terrain(SCOUT) == [30, 30, 30, 0, 30]
    assert terrain(tank().with_condition(hit_points=0)) == [0] * 5


def test_speed_booster():
    assert (phases(tank()), phases(tank("speed booster"))) == ([14, 0, 14, 0], [14] * 4)
    assert xp.movement(tank("speed booster")) == 28
    assert phases(xp.build("powered armor", systems=["speed booster"])) == [8] * 4
    assert phases(xp.build("overlord armor", systems=["speed booster"])) == [2, 6, 2, 6]
    assert phases(SCOUT.updated(systems={"speed booster": 1})) == [30, 0, 30, 0]


def test_jump_booster():
    jumps = {(4, 10): True, (4.5, 0): False, (1, 11): False, (0, 20): True, (0, 21): False}
    assert {jump: xp.can_jump(mecha("jump booster"), distance=jump[0], height=jump[1]) for jump in jumps} == jumps
    assert not xp.can_jump(mecha(), height=1)


def test_hover_system():
    assert terrain(tank("hover system")) == [14, 14, 14, 0, 0]
    assert (chance(xp.maneuver, tank()), chance(xp.maneuver, tank("hover system"))) == (
        Fraction(6, 20),
        Fraction(3, 20),
    )
    assert chance(xp.save, tank("hover system"), "agility") == Fraction(6, 20)


def test_aquatic_system():
    assert terrain(tank("aquatic system")) == [14, 7, 14, 14, 0]


def test_flight_booster():
    assert terrain(mecha("flight booster")) == [8, 8, 8, 0, 8]


def test_targeting_systems():
    assert [xp.plan_attack(unit, GUN, TARGET).needs for unit in (tank(), tank("targeting systems"))] == [16, 12]
    assert xp.attack(tank("targeting systems"), GUN, TARGET, dice=nt.ScriptedDice([12, 1])).hit


def test_advanced_sensors():
    assert [chance(xp.detects, tank("advanced sensors"), TARGET, distance=metres) for metres in (500, 501)] == [1, 0]
    assert chance(xp.detects, tank(), TARGET, distance=1) == 0


def test_stealth_coating():
    hidden = xp.build("super light vehicle", systems=["stealth coating"])
    watcher = tank("advanced sensors", pilot=xp.Unit("Ada", max_hit_points=4, intelligence=18))
    chances = [chance(xp.detects, watcher, hidden, distance=metres) for metres in (100, 101, 250, 251)]
    assert chances == [1, Fraction(8, 20), Fraction(8, 20), 0]
    # 12 armor, +2 Agility and +2 stealth, of which a starship ignores only the 2 physical points.
    assert [xp.plan_attack(attacker, GUN, hidden).armor_class for attacker in (TARGET, SCOUT)] == [16, 14]


@pytest.mark.parametrize(
    ("system", "kinds"), [("beam coating", ["beam", "laser", "plasma"]), ("heat coating", ["heat"])]
)
@pytest.mark.parametrize("kind", ["kinetic", "beam", "laser", "plasma", "heat"])
def test_beam_coating_and_heat_coating(system, kinds, kind):
    def damage(attacker, *faces):
        return xp.attack(attacker, GUN.updated(kind=kind), tank(system), dice=nt.ScriptedDice(faces)).damage

    found = [
        damage(TARGET, 19, 5),
        damage(SCOUT, 19, 1, 1, 1),
        25 - xp.take_damage(tank(system), 7, kind=kind).hit_points,
    ]
    assert found == ([3, 2, 4] if kind in kinds else [5, 3, 7])


def test_agility_booster():
    pilot = xp.Unit("Ada", max_hit_points=4, agility=15)
    units = mecha(pilot=pilot), mecha("agility booster", pilot=pilot)
    found = [(unit.agility, unit.armor_class, xp.plan_attack(unit, GUN, TARGET).needs) for unit in units]
    assert found == [(13, 19, 16), (15, 20, 15)]


def test_might_booster():
    fist, units = GUN.updated(close_combat=True), (mecha(), mecha("might booster"))
    found = [(unit.physique, unit.hit_points, xp.plan_attack(unit, fist, TARGET).needs) for unit in units]
    assert found == [(16, 17, 15), (18, 17, 14)]


def test_repair_systems():
    damaged = tank("repair systems").with_condition(hit_points=23)
    after = nt.odds(lambda dice: xp.repair(damaged, dice=dice))
    # Physique 16 saves on 14 or more, and a d3 of 2 or 3 reaches the maximum.
    assert dict(after.map(lambda unit: (unit.hit_points, unit.condition.repair_shut_down)).items()) == {
        (23, True): Fraction(1, 20),
        (23, False): Fraction(12, 20),
        (24, False): Fraction(7, 60),
        (25, False): Fraction(14, 60),
    }


def test_repair_systems_rest_when_whole_out_or_shut_down():
    whole = tank("repair systems")
    broken = xp.repair(whole.with_condition(hit_points=5), dice=nt.ScriptedDice([1]))
    for unit in (whole, whole.with_condition(hit_points=0), broken):
        assert xp.repair(unit, dice=nt.ScriptedDice([])) == unit
    assert xp.repair(broken.with_condition(repair_shut_down=False), dice=nt.ScriptedDice([14, 3])).hit_points == 8
    with pytest.raises(IllegalActionError, match="no repair systems"):
        xp.repair(tank(), dice=nt.ScriptedDice([]))


def test_repair_systems_mend_the_suit_and_not_the_wearer():
    suit = xp.build("overlord armor", systems=["repair systems"], rules=ROOMY)
    after = xp.repair(suit.with_condition(hit_points=1, suit_hit_points=4), dice=nt.ScriptedDice([20, 3]), rules=ROOMY)
    assert (after.hit_points, after.suit_hit_points) == (1, 5)


def test_improved_defensive_systems():
    car = xp.build("super light vehicle", systems={"improved defensive systems": 2})
    assert [xp.plan_attack(attacker, GUN, car).armor_class for attacker in (TARGET, SCOUT)] == [16, 12]


def test_improved_construction_systems():
    systems = {"improved construction systems": 2}
    assert [xp.build(each, systems=systems).hit_points for each in ("light vehicle", "light mecha")] == [25, 17]
    assert xp.build("overlord armor", systems=systems).suit_hit_points == 15


def test_teleporter():
    def jump(*faces):
        return xp.teleport(tank("teleporter"), start=(100, 0), to=(112, 16), dice=nt.ScriptedDice(faces))

    assert jump(15) == xp.TeleportResult((112, 16), 0, None)
    assert jump(12, 3) == xp.TeleportResult((118, 16), 6, "east")
    for face in range(1, 9):
        bearing = math.radians(45 * (face - 1))
        assert jump(14, face).at == pytest.approx((112 + 2 * math.sin(bearing), 16 + 2 * math.cos(bearing)))
    unit = tank("teleporter")
    assert nt.odds(lambda dice: xp.teleport(unit, to=(0, 5), dice=dice).deviation).mean() == Fraction(2 * 105, 20)


@pytest.mark.parametrize(
    ("unit", "to", "message"),
    [
        (tank("teleporter"), (20, 1), "20 m at most"),
        (tank(), (1, 1), "no teleporter"),
        (tank("teleporter"), 5, "point"),
    ],
)
def test_teleporter_refusals(unit, to, message):
    with pytest.raises((IllegalActionError, InvalidValueError), match=message):
        xp.teleport(unit, to=to, dice=nt.ScriptedDice([]))


def test_passenger_compartment():
    systems = {"passenger compartment": 2}
    assert [xp.build(each, systems=systems).seats for each in ("super light vehicle", "super heavy mecha")] == [2, 10]
    assert tank().seats == 0


def test_transformation_gear():
    robot = mecha("transformation gear", "might booster", weapons=[GUN]).with_condition(hit_points=9)
    car = xp.transform(robot)
    assert (car.chassis, car.armor_class, car.physique, car.agility, car.speed) == ("heavy vehicle", 18, 18, 12, 14)
    assert (car.hit_points, car.max_hit_points, car.systems, car.weapons) == (9, 17, robot.systems, (GUN,))
    assert xp.transform(car) == robot
    with pytest.raises(IllegalActionError, match="no transformation gear"):
        xp.transform(tank())


def test_transformation_gear_gives_a_vehicle_arms_and_legs():
    car = tank("transformation gear", "improved defensive systems", weapons=[GUN.updated(handheld=True)])
    robot = xp.transform(car)
    assert (robot.chassis, robot.armor_class, robot.physique, robot.hit_points) == ("heavy mecha", 20, 16, 25)
    assert (len(xp.ready_weapons(car)), len(xp.ready_weapons(robot))) == (0, 1)


def test_transformation_gear_into_a_starship():
    ship = xp.transform(mecha("transformation gear", "flight booster", other_form=SCOUT, weapons=[GUN]))
    assert (ship.scale, ship.armor_class, ship.speed, ship.hit_points) == ("starship", 13, 30, 17)
    assert xp.plan_attack(ship, "gun", TARGET).damage == "1d6"


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (SCOUT, "needs a flight booster"),
        ("light vehicle", "same size"),
        ("heavy mecha", "vehicle"),
        (TARGET, "starship"),
    ],
)
def test_transformation_gear_refusals(form, message):
    with pytest.raises(InvalidValueError, match=message):
        mecha("transformation gear", other_form=form)


def test_animal_form():
    beast = mecha("animal form")
    assert xp.attack(beast, "bite", TARGET, dice=nt.ScriptedDice([15, 2])).damage == 6
    assert xp.build("powered armor", systems=["animal form"]).weapon("bite").damage == "1d6+1"
    assert terrain(beast) == [8, 8, 0, 0, 0]
    assert (mecha().hands, beast.hands) == (True, False)
    with pytest.raises(IllegalActionError, match="no hands"):
        xp.plan_attack(beast, GUN.updated(handheld=True), TARGET)


@pytest.mark.parametrize(("animal", "system"), [("aquatic", "aquatic system"), ("aerial", "flight booster")])
def test_animal_form_in_water_or_air(animal, system):
    assert xp.movement(mecha("animal form", system, animal=animal), terrain="water") == 8
    with pytest.raises(InvalidValueError, match=f"needs an? {system}"):
        mecha("animal form", animal=animal)
