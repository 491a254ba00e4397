"""Fights with positions and terrain. Places are in metres."""

from fractions import Fraction

import pytest

import neotroops as nt
from neotroops import xplorers as xp

CLUB, GUN = xp.Weapon("club", "1d6", close_combat=True), xp.Weapon("gun", "1d6")
LAKE, MARSH = (xp.Area((2, -900), (900, 900), kind) for kind in ("water", "rough"))
WALL = xp.Area((5, -900), (6, 900), height=8)


def person(name, at=None, weapons=(), **fields):
    return xp.Unit(name, max_hit_points=1, at=at, weapons=weapons, **fields)


def machine(chassis, *systems, at=(0, 0), weapons=(GUN,), **fields):
    return xp.build(chassis, name="A", systems=systems, weapons=weapons).updated(at=at, **fields)


FAR = person("Far", (-5000, 0), [CLUB], speed=0)
APC = machine("light vehicle", "passenger compartment", weapons=()).updated(name="APC")


def ordered(units, orders, faces=(), enemies=(FAR,), **options):
    """The fight and the log after a phase in which these orders, by name, are all that happens."""

    def tactics(situation):
        return orders.get(situation.ally_names[situation.place])

    script = nt.ScriptedDice(faces)
    dice = nt.RecordingDice(script)
    after = xp.play_phase(xp.Fight({"a": units, "b": enemies}, **options), tactics=tactics, dice=dice)
    assert script.remaining == ()
    return after, dice.log


def seen(fight):
    """What side "a" knows."""
    situations = []
    xp.play_phase(fight.updated(phase=1), tactics={"a": situations.append, "b": lambda _: None}, dice=nt.Dice(1))
    return situations[0]


def phases_to_strike(unit, enemy, terrain=(), most=40):
    """The phase in which default tactics first attack one who stands still, when every save is made."""
    fight = xp.Fight({"a": unit if isinstance(unit, list) else [unit], "b": [enemy]}, terrain=terrain)
    for phase in range(1, most + 1):
        dice = nt.RecordingDice(nt.Dice(type("Highest", (), {"random": lambda _: 0.99})()))
        fight = xp.play_phase(fight, tactics={"b": lambda _: None}, dice=dice)
        if any(f"at {enemy.name}" in getattr(roll, "reason", "") for roll in dice.log):
            return phase
    return None


@pytest.mark.parametrize(
    ("unit", "area", "x"),
    [
        (person("A", (0, 0)), None, 4),
        (person("A", (0, 0)), MARSH, 3),
        (person("A", (0, 0)), LAKE, 1.99),
        (person("A", (0, 0), speed=9), WALL, 4.99),
        (machine("heavy vehicle"), MARSH, 8),
        (machine("heavy vehicle", "hover system"), MARSH, 14),
        (machine("heavy vehicle", "hover system"), LAKE, 14),
        (machine("heavy vehicle", "hover system"), WALL, 4.99),
        (machine("heavy vehicle", "aquatic system"), LAKE, 14),
        (machine("light mecha", "flight booster"), WALL, 8),
        (machine("light mecha", "animal form"), MARSH, 8),
        (machine("powered armor", "speed booster"), None, 8),
    ],
)
def test_how_far_a_move_gets(unit, area, x):
    # The goal is in the area, so there is no way round.
    terrain = [area.updated(to=(900, 900))] if area else []
    after, _ = ordered([unit], {"A": xp.Order(to=(800, 0))}, terrain=terrain)
    assert after.units["A"].at == pytest.approx((x, 0), abs=1e-3)


def test_a_route_goes_round_what_cannot_be_crossed():
    pond = xp.Area((3, -4), (9, 4), "water")
    # By the corners it is 5 + 6 + 5.
    for speed, arrives in (15.9, False), (16.1, True):
        after, _ = ordered([person("A", (0, 0), speed=speed)], {"A": xp.Order(to=(12, 0))}, terrain=[pond])
        assert (after.units["A"].at == (12, 0)) == arrives


def test_areas_that_touch_leave_no_gap_and_a_later_one_is_a_bridge():
    moat = [xp.Area((-9, -9), (9, 0), "water"), xp.Area((-9, 0), (9, 9), "water"), xp.Area((-3, -3), (3, 3))]
    for bridge, x in ([], 2.99), ([xp.Area((0, -1), (10, 1))], 20):
        after, _ = ordered([person("A", (0, 0), speed=30)], {"A": xp.Order(to=(20, 0))}, terrain=moat + bridge)
        assert after.units["A"].at == pytest.approx((x, 0))


def test_a_speed_booster_moves_between_actions():
    def drive(situation):
        return xp.Order(to=(500, 0)) if situation.side == "a" else None

    for systems, x in ((), 28), (("speed booster",), 56):
        fight = xp.Fight({"a": [machine("heavy vehicle", *systems)], "b": [FAR]})
        assert xp.play_round(fight, tactics=drive, dice=nt.ScriptedDice([])).units["A"].at == (x, 0)


def test_flyers_climb_and_divers_dive_within_their_move():
    flyer, boat = machine("light mecha", "flight booster"), machine("heavy vehicle", "aquatic system", at=(9, 0))
    up = ordered([flyer], {"A": xp.Order(to=(6, 0), altitude=8)})[0].units["A"]
    assert (up.at, up.altitude) == ((4.8, 0), 6.4)
    down = ordered([boat], {"A": xp.Order(to=(19, 0), altitude=-9)}, terrain=[LAKE])[0].units["A"]
    assert (down.at, down.altitude) == ((19, 0), -4)


@pytest.mark.parametrize(
    ("to", "height", "allowed"), [((7, 0), 10, True), ((7, 0), 11, False), ((8.1, 0), 1, False), ((5.5, 0), 20, True)]
)
def test_a_jump_is_half_a_move_and_ten_metres_up_or_twenty_straight_up(to, height, allowed):
    jumper = machine("light mecha", "jump booster", at=(4, 0))
    situation = seen(xp.Fight({"a": [jumper], "b": [FAR]}, terrain=[WALL.updated(height=height)]))
    assert situation.allows(xp.Order(to=to, by="jump")) == allowed


def test_a_teleport_scatters_and_may_spoil_the_attack_or_fail():
    unit, enemy = machine("light mecha", "teleporter", weapons=[CLUB]), [person("B", (21, 0))]
    orders = {"A": xp.Order("club", to=(20, 0), by="teleport")}
    assert ordered([unit], orders, [15, 20], enemy)[0].winner == "a"
    # Missed by 3: 6 m off, to the north on a 1, and to the east on a 3.
    after, log = ordered([unit], orders, [12, 1], enemy)
    assert (after.units["A"].at, log[-1].kind) == ((20, 6), "failed")
    after, log = ordered([unit], orders, [12, 3], enemy, terrain=[LAKE.updated(from_=(25, -9))])
    assert (after.units["A"].at, str(log[-2])) == ((0, 0), "A stays where it was: it would arrive in water")


@pytest.mark.parametrize(
    ("unit", "order", "message"),
    [
        (person("A", (0, 0), [CLUB]), xp.Order("club"), "10 m off, and its reach is 2 m"),
        (person("A", (0, 0), [CLUB]), xp.Order("club", to=(0, -10)), "6 m off"),
        (person("A", (0, 0), [GUN.updated(range=9)]), xp.Order("gun"), "its range is 9 m"),
        (person("A", (0, 0), [GUN.updated(scale="vehicle")]), xp.Order("gun", to=(1, 0)), "on the move"),
        (person("A", (0, 0), [GUN]), xp.Order("gun", "Far"), r"unknown target for A: 'Far' \(choose from: B\)"),
        (machine("light mecha", "flight booster"), xp.Order("gun", to=(8, 0)), "high ground is in the way"),
        (person("A", (0, 0)), xp.Order(altitude=3), "is in air"),
        (person("A", (0, 0)), xp.Order(to=(1, 0), by="jump"), "no jump"),
        (person("A", (0, 0)), xp.Order(to=(1, 0), by="teleport"), "no teleporter"),
        (machine("light mecha", "teleporter"), xp.Order(to=(21, 0), by="teleport"), "over 20 m"),
        (person("A", (0, 3)), xp.Order(board="APC"), "out of reach"),
        (machine("light mecha"), xp.Order(board="APC"), "too large"),
        (person("A", weapons=[GUN], aboard="APC"), xp.Order("gun"), "must move to get out"),
    ],
)
def test_an_impossible_order_is_refused_before_any_die(unit, order, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        ordered([unit, APC], {"A": order}, enemies=[person("B", (0, -10)), FAR], terrain=[WALL])


def test_a_lone_attack_needs_reach_too():
    with pytest.raises(nt.IllegalActionError, match="5 m off"):
        xp.plan_attack(person("A", (0, 0)), CLUB, person("B", (0, 3), altitude=4))


@pytest.mark.parametrize(
    ("sensors", "enemy", "terrain", "found"),
    [
        (False, machine("heavy vehicle", at=(100, 0)), [], True),
        (False, machine("heavy vehicle", at=(101, 0)), [], False),
        (False, machine("heavy vehicle", at=(10, 0)), [WALL], False),
        (False, machine("heavy vehicle", at=(10, 0)), [WALL.updated(height=1)], True),
        (False, machine("light mecha", "flight booster", at=(10, 0), altitude=20), [WALL], True),
        (False, machine("heavy vehicle", "stealth coating", at=(26, 0)), [], False),
        (False, machine("heavy vehicle", "aquatic system", at=(10, 0), altitude=-1), [LAKE], False),
        (True, machine("heavy vehicle", "aquatic system", at=(10, 0), altitude=-1), [LAKE], True),
        (True, machine("heavy vehicle", at=(500, 0)), [WALL], True),
        (True, machine("heavy vehicle", at=(501, 0)), [], False),
        (True, machine("heavy vehicle", "stealth coating", at=(100, 0)), [], True),
        (True, machine("heavy vehicle", "stealth coating", at=(101, 0)), [], False),
    ],
)
def test_whom_a_side_finds(sensors, enemy, terrain, found):
    scout = machine("heavy vehicle", *["advanced sensors"] * sensors)
    situation = seen(xp.Fight({"a": [person("Idler", (-900, 0)), scout], "b": [enemy]}, terrain=terrain))
    assert (len(situation.enemies), len(situation.suspected)) == (found, not found)


@pytest.mark.parametrize(("x", "chance"), [(250, Fraction(6, 20)), (251, 0)])
def test_sensors_find_stealth_on_a_save(x, chance):
    sides = {
        "a": [machine("heavy vehicle", "advanced sensors")],
        "b": [machine("light mecha", "stealth coating", at=(x, 0))],
    }

    def found(dice):
        return xp.play_phase(xp.Fight(sides), tactics=lambda _: None, dice=dice).sides["b"][0].condition.known_to

    assert nt.odds(found)[("a",)] == chance


def test_an_attack_gives_its_maker_away_until_it_moves():
    scout, sniper = person("A", (0, 0)), machine("light mecha", "stealth coating", at=(60, 0)).updated(name="B")
    after, _ = ordered([scout], {"B": xp.Order("gun")}, [1], [sniper])
    assert seen(after).enemy_names == ("B",)
    after, _ = ordered([scout], {"B": xp.Order(to=(61, 0))}, [], after.sides["b"])
    assert (seen(after).enemies, seen(after).suspected) == ((), ((50, 0),))


def test_passengers_board_ride_unseen_and_get_out():
    after, _ = ordered([person("A", (0, 5)), APC], {"A": xp.Order(to=(0, 0), board="apc"), "APC": xp.Order(to=(9, 0))})
    assert (after.units["A"].at, after.units["A"].aboard) == ((9, 0), "APC")
    assert seen(xp.Fight({"a": [person("B", (0, 0), [CLUB])], "b": after.sides["a"]})).enemy_names == ("APC",)
    after, _ = ordered(after.sides["a"], {"APC": xp.Order(to=(20, 0))})
    assert after.units["A"].at == (20, 0)
    after, _ = ordered(after.sides["a"], {"A": xp.Order(to=(20, 3)), "APC": xp.Order(to=(30, 0))})
    assert (after.units["A"].at, after.units["A"].aboard) == ((20, 3), None)


def test_more_cannot_board_than_there_are_seats():
    after, log = ordered([APC, *(person(name, (0, 0)) for name in "ABC")], dict.fromkeys("ABC", xp.Order(board="APC")))
    assert [after.units[name].aboard for name in "ABC"] == ["APC", "APC", None]
    assert str(log[-1]) == "C cannot board: APC has no free seat"


def test_a_boarder_who_is_killed_leaves_the_seat_free():
    side, gunner = [APC.updated(seats=1), person("A", (0, 0)), person("C", (0, 0))], [person("B", (-5, 0), [GUN])]
    after, _ = ordered(side, {"A": xp.Order(board="APC"), "B": xp.Order("gun", "A")}, [20, 1], gunner)
    after, _ = ordered(after.sides["a"], {"C": xp.Order(board="APC")})
    assert (after.units["A"].in_action, after.units["C"].aboard) == (False, "APC")
    assert nt.from_json(nt.to_json(after)) == after


@pytest.mark.parametrize(("x", "survives"), [(0, True), (9, False)])
def test_the_passengers_of_a_wreck_get_out_or_go_down_with_it(x, survives):
    ferry = machine("light vehicle", "passenger compartment", "hover system", at=(x, 0)).with_condition(hit_points=1)
    gunner = [person("B", (-5, 0), [GUN])]
    after, log = ordered([ferry, person("Ada", aboard="A")], {"B": xp.Order("gun")}, [20, 1], gunner, terrain=[LAKE])
    assert (after.units["Ada"].in_action, after.units["Ada"].aboard is None) == (survives, survives)
    assert {note.details["by"] for note in log if note.kind == "damage"} == {"B"}


def test_default_tactics_close_in_by_the_means_that_they_have():
    def mecha(*systems):
        return machine("light mecha", *systems, weapons=[CLUB])

    # 18 m to cover, at 8 m in every second phase.
    enemy = person("B", (20, 0), [CLUB])
    assert phases_to_strike(mecha(), enemy) == 5
    assert phases_to_strike(mecha("speed booster"), enemy) == 3
    assert phases_to_strike(mecha("teleporter"), enemy) == 1
    assert phases_to_strike(mecha(), enemy, [WALL]) is None
    assert phases_to_strike(mecha("flight booster"), enemy, [WALL]) == 5
    assert phases_to_strike(mecha("jump booster"), enemy, [WALL]) <= 9
    assert phases_to_strike(mecha(), enemy, [xp.Area((5, -10), (6, 10), height=8)]) <= 9
    assert phases_to_strike(mecha("jump booster"), machine("light mecha", "flight booster", altitude=15)) == 1


def test_default_tactics_search_hold_their_range_and_carry_passengers():
    enemy = person("B", (130, 0), [CLUB])
    # In sight after 8 moves of 4 m; an anti-vehicle gun is ready in odd phases.
    assert phases_to_strike(person("A", (0, 0), [GUN]), enemy) == 9
    assert phases_to_strike(person("A", (0, 0), [GUN.updated(scale="vehicle", range=93)]), enemy) == 11
    # Seven moves of 18 m leave 4 m, where walking alone takes 32 phases.
    assert phases_to_strike([APC, person("A", weapons=[CLUB], aboard="APC")], enemy) == 14


def test_a_flyer_with_a_gun_keeps_out_of_reach_of_a_club():
    flyer = machine("light mecha", "flight booster", at=(9, 0))
    mob = [xp.Unit("B", max_hit_points=30, at=(0, 0), weapons=[CLUB])] * 3
    after = xp.play(xp.Fight({"a": [flyer], "b": mob}), dice=nt.Dice(1))
    assert (after.winner, after.units["A"].hit_points) == ("a", flyer.hit_points)


def test_a_charge_is_solved_exactly_and_favours_neither_side():
    fight = xp.Fight({"a": [person("A", (0, 0), [CLUB])], "b": [person("B", (12, 0), [CLUB])]})
    found = nt.odds(lambda dice: xp.play(fight, max_rounds=1, dice=dice).winner)
    # They are in reach from the second phase on, and each hits with 11/20.
    misses = Fraction(81, 400)
    assert found["a"] == found["b"] == Fraction(99, 400) * (1 + misses + misses**2)


@pytest.mark.parametrize(
    ("units", "terrain", "message"),
    [
        ([person("A")], [], "A: has no position"),
        ([person("A", (9, 0))], [LAKE], r"A cannot be at \(9, 0\), which is in water"),
        ([person("A", (5, 0))], [WALL], "solid ground; the surface there is at altitude=8"),
        ([person("A", (0, 0))], [LAKE.updated(kind="watr")], "did you mean 'water'"),
        ([person("A", (0, 0))], [LAKE] * 51, "50 at most"),
        ([person("A", (0, 0))] * 200, [], "200 units at most"),
        ([person("A", aboard="Far")], [], "unknown friend to ride in 'Far'"),
        ([APC, *[person("A", aboard="APC")] * 3], [], "has no seat in APC, which has 2 seats"),
        ([APC, person("A", (1, 1), aboard="APC")], [], "is not where APC is"),
        ([APC.with_condition(hit_points=0), person("A", aboard="APC")], [], "which is out of action"),
    ],
)
def test_a_bad_field_is_refused_before_any_die(units, terrain, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        ordered(units, {}, terrain=terrain)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: xp.Fight({"a": [person("A")], "b": [person("B")]}, terrain=[LAKE]), "needs positions"),
        (lambda: xp.Area((0, 0), (0, 5)), "opposite corner"),
        (lambda: xp.Area((0, 0), (5, 5), "air"), "altitude decides"),
        (lambda: person("A", altitude=3), "needs a position"),
        (lambda: CLUB.updated(range=5), "close combat"),
        (lambda: xp.Order(by="jump"), "somewhere to go"),
        (lambda: xp.Order(target="B"), "needs a weapon"),
        (lambda: xp.Order("gun", board="APC"), "takes the action"),
    ],
)
def test_nothing_given_is_ignored(make, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        make()


def test_a_teleport_that_scatters_into_a_lake_spoils_a_change_into_a_form_that_cannot_swim():
    changer = machine("super heavy mecha", "transformation gear").updated(scale="starship", systems={"teleporter": 3})
    east = next(face for face in range(1, 9) if xp.STANDARD.tables.scatter.result(face) == "east")
    # The save of 15 fails by 2, which is 4 m.
    after, log = ordered(
        [changer], {"A": xp.Order(to=(0, 0), by="teleport", transform=True)}, [13, east], terrain=[LAKE]
    )
    assert (after.units["A"].at, after.units["A"].scale) == ((4, 0), "starship")
    assert str(log[-1]) == "A cannot transform: its other form cannot be in water"
