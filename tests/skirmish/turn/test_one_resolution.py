"""A battle, its previews and its forecasts agree with `attack`."""

from fractions import Fraction
from functools import cache

import pytest
from pytest import approx
from rules.combat.kit import SHIELDS, SUPPRESSION
from skirmish.kit import (
    ED,
    ENTITIES,
    GUARD,
    GUN,
    POST,
    TROOPER,
    WEAPONS,
    armed,
    begun,
    blue,
    bomber,
    lost,
    modifiers,
    notes,
    red,
    refused,
    rolls,
    shoot,
    stepped,
    told,
    varan,
)
from skirmish.turn.kit import FAR, KNIFE, green, uncloaked

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.rules.combat.forecasts import blast_damage
from neotroops.skirmish import Order

HE, FRAG = nt.Explosion(5, 4), nt.Explosion(4, 4, shape="shrapnel")
EMP = nt.Explosion(4, 1, kind="electric", radius=3)
BRUTE = nt.Entity("B", max_hit_points=3, armor=nt.Armor(save=1))
OFFENSIVE = [name for name, weapon in WEAPONS.items() if weapon.offensive]
BOTH = nt.STANDARD.updated(mechanics=[*SHIELDS.mechanics, *SUPPRESSION.mechanics])


@cache
def bearer(name, warheads=("he",)):
    """A tough creature with one catalogue weapon, and ammo for it."""
    weapon = WEAPONS[name]
    gear = [nt.Gear(name, warheads=warheads[: weapon.ammo]) if weapon.fires and weapon.ammo else name]
    if weapon.fires and not weapon.ammo:
        gear = [nt.Gear(f"{weapon.fires}s", warheads=warheads[:1]), *([] if weapon.mount == "natural" else gear)]
    line = {"name": "R", "max_hit_points": 100, "weight": 500, "weapons": gear}
    items = nt.STANDARD.updated(entities={"bearer": line}).entities["bearer"].items
    return nt.Entity("R", max_hit_points=100, weight=500, items=items)


def duel(attacker, name, target, *, zone=0, given=0, tight=False, rules=None):
    """Two functions of the dice that give the target after one attack: in a battle, and from `attack`."""
    metres = min(WEAPONS[name].range or 1.5, 40)
    zones = {"here": sk.Zone((metres, 0), 7, cover=zone, tight=tight)}
    battle = begun(red(attacker), blue(target, (metres, 0)), zones=zones, rules=rules)

    def in_battle(dice):
        after = sk.step(battle, [shoot(weapon=name, cover=given)], dice=dice)
        return (sk.step(after, dice=dice) if after.pending else after).unit("B").entity

    def alone(dice):
        options = {"distance": metres, "cover": max(zone, given), "tight": tight, "dice": dice, "rules": rules}
        hit = nt.attack(battle.unit("R").entity, name, battle.unit("B").entity, **options).defender
        return nt.end_turn(hit, dice=dice, rules=rules).entity

    return in_battle, alone


class SameButForPositions(nt.Dice):
    """What only a battle rolls comes from other dice: the direction of a miss, and the attacker's own saves."""

    def __init__(self, seed):
        super().__init__(seed)
        self.others = nt.Dice(-seed)

    def total(self, *args, **details):
        return (self.others if details["purpose"] == "scatter" else super()).total(*args, **details)

    def count_at_least(self, *args, **details):
        bystander = details.get("who") == "R" and details["purpose"] != "attack"
        return (self.others if bystander else super()).count_at_least(*args, **details)


# A salvo's misses, and the saves of an attacker beside its own charge, are too many to solve. The next test has them.
@pytest.mark.parametrize("name", [name for name in OFFENSIVE if name not in ("rocket pack", "charge")])
def test_a_duel_has_the_exact_odds_of_attack(name):
    for cover in (0, 2):
        in_battle, alone = duel(bearer(name), name, BRUTE, zone=cover)
        assert dict(nt.odds(in_battle).items()) == dict(nt.odds(alone).items())


@pytest.mark.parametrize("name", OFFENSIVE)
def test_a_duel_gives_what_attack_gives_on_the_same_dice(name):
    mixes = [("he",), ("emp", "frag", "he", "inferno"), ("frag",), ("inferno",)] if WEAPONS[name].fires else [("he",)]
    targets = uncloaked("flamer", "rocker"), ED, POST.with_counter("shield", 1)
    settings = {}, {"zone": 1}, {"given": 2, "tight": True, "rules": BOTH}
    for attacker in [bearer(name, warheads) for warheads in mixes]:
        for place, (target, setting) in enumerate(zip(targets, settings, strict=True)):
            in_battle, alone = duel(attacker, name, target, **setting)
            for seed in range(10 * place + 1, 10 * place + 9):
                assert in_battle(SameButForPositions(seed)) == alone(SameButForPositions(seed)), seed


def order_and_plans(battle, way):
    order = Order("R", way.action, way.names, "B", shots=way.shots, warhead=way.warhead)
    return order, sk.preview(battle, order)


def ways(battle, metres, cover=0):
    view = sk.view(battle, "red")
    return view.prospects(view.friends[0], view.enemies[0], metres, cover)


@pytest.mark.parametrize("name", OFFENSIVE)
def test_a_forecast_is_the_mean_of_the_plan_that_is_rolled(name):
    weapon = WEAPONS[name]
    near = weapon.range or 1.5
    for metres, cover, rules in ((near, 0, None), (near * 1.3, 1, None), (near / 2, 2, SHIELDS)):
        zones = {"here": sk.Zone((metres, 0), 0.5, cover=cover, tight=cover == 1)}
        target = BRUTE.with_counter("shield", 1)
        battle = begun(red(bearer(name, ("frag",))), blue(target, (metres, 0)), zones=zones, rules=rules)
        found = ways(battle, metres, cover)
        assert found or metres > near
        for way in [it for it in found if it.shots <= (1 if rules else 2) or weapon.hit]:
            _, (plan,) = order_and_plans(battle, way)

            def after(dice, plan=plan):
                return nt.take_attack(plan.defender, plan, nt.fire(plan, dice=dice), dice=dice).entity.hit_points

            assert way.hits == approx(nt.odds(lambda dice, plan=plan: scored(nt.fire(plan, dice=dice))).mean())
            assert way.damage == approx(3 - nt.odds(after).mean())


def scored(shot):
    return sum(not it.distance for it in shot.impacts) if shot.impacts else len(shot.hits)


def test_a_forecast_knows_that_the_surprised_do_not_dodge():
    for attacker, hits in ((varan("missile launcher"), 7 / 8), (uncloaked("missile launcher"), 7 / 8 * (5 / 6) ** 7)):
        battle = begun(red(attacker), blue(ENTITIES["combat copter"], (250, 0)))
        assert next(it.hits for it in ways(battle, 250) if it.action == "attack") == approx(hits)


def test_a_forecast_of_a_burst_at_a_dense_group():
    # Five dice keep four, so 2.47 hit, and each is d3 hits.
    units = red(armed("chain gun", sensors=1)), blue(BRUTE), blue(POST, (30, 1), "C"), blue(POST, (31, 0), "D")
    battle = begun(*units, zones={"pit": sk.Zone((31, 0), 0.5, cover=1)})
    way = ways(battle, 30)[0]
    assert way.hits == approx(2 * (2.5 - 1 / 32))
    fewer = begun(red(armed(GUN.updated(rapid=True, rate_of_fire=2))), *units[1:], zones=battle.scenario.zones)
    way = ways(fewer, 30)[0]
    order, _ = order_and_plans(fewer, way)

    def harm(dice):
        after = sk.step(fewer, [order], dice=dice)
        return lost(after, "B"), lost(after, "C") + lost(after, "D")

    chances = nt.odds(harm).items()
    assert [way.damage, way.damage_to_others] == approx([sum(it[n] * p for it, p in chances) for n in (0, 1)])


def test_a_forecast_does_not_depend_on_an_earlier_one():
    rules = nt.STANDARD.updated(attributes={"useless_arm": -5})

    def hits(entity):
        return next(it.hits for it in ways(begun(red(entity), blue(), rules=rules), 30) if it.action == "attack")

    clumsy, maimed = armed(GUN, attacks=-2), GUARD.with_condition(left_arm_wounds=2)
    assert [hits(clumsy), hits(maimed), hits(clumsy)] == [1 / 8, 1 / 64, 1 / 8]


@pytest.mark.parametrize("blast", [HE, FRAG, nt.Explosion(4, 3, kind="flame")], ids=str)
@pytest.mark.parametrize("metres", [0, 1.5, 4, 12, 21])
def test_the_forecast_for_a_bystander_is_the_mean_of_take_blast(blast, metres):
    for options in ({}, {"cover": 1, "tight": True}):

        def left(dice, options=options):
            return nt.take_blast(BRUTE, blast, distance=metres, dice=dice, **options).entity.hit_points

        assert blast_damage(blast, BRUTE, metres, nt.STANDARD, **options) == approx(3 - nt.odds(left).mean())


def test_a_mechanic_with_too_many_dice_to_solve_is_sampled_in_a_forecast():
    def flicker(entity, hit, *, dice):
        return entity, hit if dice.roll(12)[0] > 3 else None

    battle = begun(red(), blue(POST), rules=nt.STANDARD.updated(mechanics=[nt.Mechanic("flicker", incoming=flicker)]))
    assert ways(battle, 30)[1].damage == approx(1 / 8, abs=0.02)


def clouds(log):
    return [(note.details["blast"], note.details["unit"]) for note in notes(log, "cloud")]


def test_a_miss_is_never_a_direct_hit():
    battle = begun(red(bomber(HE, rate_of_fire=4)), blue(POST))
    # One hits. The clouds are 4/2 at 1 m and 4/1 at 2 m, and do not reach 3 m.
    after, log = told(battle, shoot(weapon="bomb"), faces=[4, 1, 1, 1, 1, 2, 3, 1, 1, 1] + [1] * (4 + 2 + 1))
    assert (clouds(log), lost(after, "B")) == ([("5/4 explosion", "B")] + [("5/4 explosion", None)] * 3, 7)


@pytest.mark.parametrize(("aim", "faces"), [({"target": "B"}, [1, 1, 1]), ({"target": None, "at": (30, 1)}, [4])])
def test_an_electric_hit_does_not_make_another_explosion_a_direct_hit(aim, faces):
    battle = begun(red(bomber(EMP)), red(bomber(HE), (0, 9), "S"), blue(POST))
    after, log = told(battle, shoot(weapon="bomb"), shoot("S", weapon="bomb", **aim), faces=[4, *faces, 1, 1, 1])
    assert sorted(clouds(log)) == [("4/1 electric explosion, radius 3", "B"), ("5/4 explosion", None)]
    assert lost(after, "B") == 1 + 2


def test_an_orders_cover_counts_for_its_target_against_a_miss_and_for_all_at_a_spot():
    battle = begun(red(bomber(HE)), blue(POST), blue(POST, (33, 0), "C"))
    _, log = told(battle, shoot(weapon="bomb", cover=2), faces=[1, 1, 1] + [6] * 5)
    assert [(it.who, modifiers(it)) for it in rolls(log, "save")] == [("B", {"cover": 2}), ("C", {})]
    _, log = told(battle, Order("R", "attack", "bomb", at=(31, 0), cover=1), faces=[4] + [6] * 5)
    assert [modifiers(it) for it in rolls(log, "save")] == [{"cover": 1}] * 2


def test_explosions_that_add_up_reach_as_far_as_each_alone():
    # The sum is a plain 5/6, which reaches 3 m. The shrapnel's own cloud is 4/1 at 4 m, and strays fly 20 m.
    units = red(bomber(FRAG)), red(bomber(HE), (0, 9), "S"), blue(POST, (34, 0)), blue(POST, (50, 0), "C")
    orders = [Order(name, "attack", "bomb", at=(30, 0)) for name in "RS"]
    after = stepped(begun(*units), *orders, faces=[4, 4, 1, 6, 1])
    assert (lost(after, "B"), lost(after, "C")) == (1, 1)


def test_blades_that_are_not_rapid_against_their_target_put_every_hit_on_it():
    units = red(uncloaked("power blades")), blue(uncloaked(), (1, 0)), blue(uncloaked(), (1, 1), "C")
    battle, order = begun(*units), shoot(weapon="power blades")
    assert [(it.rapid, it.group_size) for it in sk.preview(battle, order)] == [("no", 1)]
    _, log = told(battle, order, faces=[6] * (7 + 4 * 3))
    assert [it.who for it in rolls(log, "save")] == ["B"] * 4


@pytest.mark.parametrize(("action", "faces", "harm"), [("move", [4, 1], (1, 0)), ("run", [4, 2, 1, 1], (1, 1))])
def test_a_burst_at_a_runner_reaches_only_those_as_easy_to_hit(action, faces, harm):
    nimble = nt.Entity("Nimble", max_hit_points=5, agility=2)
    battle = begun(red(armed(GUN.updated(rapid=True))), blue(nimble, (30, 5)), blue(nimble, (31, 5), "C"))
    after = stepped(battle, shoot(), Order("B", "run", to=(30, 0)), Order("C", action, to=(31, 0)), faces=faces)
    assert (lost(after, "B"), lost(after, "C")) == harm


def test_a_preview_knows_a_tight_zone():
    battle = begun(red(armed("law")), blue(), zones={"hall": sk.Zone((30, 0), 5, tight=True)})
    orders = shoot(weapon="law"), *(Order("R", "attack", "law", at=(x, 0)) for x in (33, 40))
    assert [sk.preview(battle, order)[0].tight for order in orders] == [True, True, False]


def test_no_blade_reaches_a_copter():
    copter, why = ENTITIES["combat copter"], "in melee: it flies"
    assert why in nt.can_attack(armed(KNIFE), "knife", copter, distance=1).reason
    assert why in nt.can_attack(armed(KNIFE), "knife", [POST, copter], distance=1).reason
    assert nt.can_attack(armed(KNIFE, flies=True), "knife", copter, distance=1)
    refused(begun(red(armed(KNIFE)), blue(copter, (1, 0))), why, shoot(weapon="knife"))


@pytest.mark.parametrize(("weapons", "far"), [(["left smash", "right smash"], 2), (["smash", "chain gun"], 40)])
def test_an_ed_attacks_two_targets_with_an_arm_each(weapons, far):
    battle = begun(red(ED), blue(POST, (1, 0)), blue(POST, (-far, 0), "C"))
    order = shoot(weapon=weapons, target=["B", "C"])
    plans = [(it.weapon.name, it.defender.name) for it in sk.preview(battle, order)]
    assert plans == [("Smash", "B"), ("Smash" if far == 2 else "Chain Gun", "C")]
    after = sk.step(battle, [order], dice=nt.Dice(1))
    assert ED.ammo("chain gun") - after.unit("R").entity.ammo("chain gun") == (far == 40)


def test_any_creature_can_use_its_bare_hands():
    battle = begun(red(TROOPER), blue(POST, (1, 0)))
    assert lost(stepped(battle, shoot(weapon="unarmed"), faces=[4, 1]), "B") == 1
    hurt = nt.odds(lambda dice: nt.attack(TROOPER, "Unarmed", POST, distance=1, dice=dice).defender != POST)
    assert hurt[True] == Fraction(1, 2) * Fraction(1, 6)
    assert not nt.can_attack(ED, "unarmed", POST, distance=1)
    assert Order("R", "attack", "Unarmed", "B") in sk.legal_orders(battle, "R")


@pytest.mark.parametrize(("action", "weapon"), [("attack", "Power Blades"), ("plant", "Charge")])
def test_an_offered_melee_attack_walks_up_to_its_target(action, weapon):
    battle = begun(red(uncloaked("power blades", "charges")), blue(POST, (8, 0)))
    (order,) = [it for it in sk.legal_orders(battle, "R") if (it.action, it.weapon, it.target) == (action, weapon, "B")]
    dice = nt.RecordingDice(nt.Dice(1))
    assert sk.step(battle, [order], dice=dice).unit("R").at == (7, 0)
    assert len(notes(dice.log, "attack")) == 1


def test_a_fire_and_a_dose_from_a_blast_at_the_close_belong_to_that_turn():
    flamer = nt.Weapon("Flamer", range=5, hit=nt.Hit(), ammo=1, explodes=nt.Explosion(4, 1, kind="flame"))
    torch = nt.Entity("R", kind="vehicle", max_hit_points=9, weapons=[flamer]).with_condition(burning=True)
    friend = nt.Entity("F", kind="varan", max_hit_points=1, weight=500)
    battle = begun(red(torch), red(friend, (1, 0), "F"), FAR)
    # The fire burns the Flamer, which explodes. The friend fails its save, catches fire and survives its dose.
    battle = stepped(battle, faces=[1, 1, 6, 6, 6] + [1, 3, 4, 6])
    assert battle.unit("F").entity.condition.burning
    # Its own fire takes its hit point again, and it takes a second dose.
    after = stepped(battle, faces=[6, 6] + [3, 3, 1, 3, 6, 6]).unit("F").entity
    assert (after.hit_points, after.condition.doses) == (1, 2)


@pytest.mark.parametrize(
    "bystander", [green(POST, (30, 1)), blue(POST, (30, 1), "G", captive=True), red(POST, (30, 1), "G", captive=True)]
)
def test_neutrals_and_captives_are_no_targets_but_blasts_hurt_them(bystander):
    neutral = ["green"] if bystander.side == "green" else []
    attacker = armed(GUN.updated(rapid=True), nt.Weapon("Bomb", range=50, blast=HE))
    battle = begun(red(attacker, (30, 40)), blue(POST, (30, -1.01)), bystander, neutral=neutral)
    packed = begun(red(attacker, (30, 40)), blue(POST, (30, -1)), bystander, neutral=neutral)
    assert [(it.defender.name, it.group_size) for it in sk.preview(packed, shoot(target=None))] == [("B", 1)]
    assert len(sk.preview(battle, shoot(weapon="bomb", spare_friends=True))) == 1
    assert sk.preview(packed, shoot(weapon="bomb", spare_friends=True)) == []
    assert lost(stepped(packed, shoot(weapon="bomb"), faces=[4] + [1] * 5), "G") == 1


def test_a_missed_burst_suppresses_and_a_shot_in_flight_does_so_when_it_lands():
    battle = begun(red(armed(GUN.updated(range=500, slow=True))), blue(POST, (250, 0)), rules=SUPPRESSION)
    battle = stepped(battle, shoot(), faces=[1])
    assert battle.unit("B").entity.counter("pinned") == 0
    saved = nt.from_json(nt.to_json(battle), mechanics=SUPPRESSION.mechanics)
    assert stepped(saved).unit("B").entity.counter("pinned") == 1
