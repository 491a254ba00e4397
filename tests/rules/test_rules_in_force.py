"""Generated house rules and entities, through every entry point.

The oracle makes the entity again, by the same steps, under the rules in force.
"""

import inspect
import random
from functools import cache

import pytest

import neotroops as nt
from neotroops import skirmish as sk

STANDARD = nt.STANDARD
GUNS = ["chain gun", "flamer", "rail gun", "frag rocker", "rocket pack", "plasma gun", "mini gun", "missile launcher"]
LINES = ["trooper", "ed", "apc", "tank", "heavy copter"]
SEEDS = range(12)


@cache
def house(seed):
    """Rules that change some numbers of every kind that an entity takes."""
    rng = random.Random(f"rules {seed}")

    def some(**choices):
        return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.6}

    guns = [gun.removeprefix("frag ") for gun in [*GUNS, "assault rifle"]]
    blast = {"damage": rng.randint(1, 9)}
    return STANDARD.updated(
        weapons={gun: some(rate_of_fire=[1, 2, 5], ammo=[5, 7, 30], range=[15, 80]) for gun in guns},
        warheads={key: some(rocket=[blast], grenade=[blast]) for key in ("he", "frag")},
        armors={"combat": some(save=[0, 2], points=[1, 3], load=[0, 2])},
        boost_ups={"body": some(hit_points=[0, 3], melee=[1]), "mobility": some(agility=[2], move=[1])},
        entities={line: some(max_hit_points=[3, 7], agility=[-2, 2], move=[7, 21], armor=["combat"]) for line in LINES},
        varans=some(hit_points=[3, 8], sensors=[0, 3], heavy_gun_agility=[-2], pack=[{"grenade": 2, "patch": 5}]),
        attributes=some(useless_at=[1, 3], useless_arm=[-5], head_wound=[-2]),
    )


def hurt(entity):
    gun, *others = entity.condition.items
    jammed = [*others[:-2], *(it.updated(ready=it.ready - 1, malfunctioning=1) for it in others[-2:-1]), *others[-1:]]
    wounds = {"hit_points": entity.hit_points - (entity.kind == "varan"), "left_arm_wounds": 2, "head_wounds": 1}
    return entity.with_condition(**wounds, items=[gun, *jammed], damaged_systems=["sensors"], cloak_off=True)


@cache
def cast(seed, rules):
    """Two varans, an edited entity from a stat line, and a hand-made one."""
    rng = random.Random(f"cast {seed}")
    varans = [
        nt.build_varan(
            name,
            armor="combat",
            armament="heavy",
            boost_ups=["body", "mobility", "biotech"],
            slots=[*rng.sample(GUNS, 2), ["frag grenades", "patches"]],
            rules=rules,
        ).updated(**rng.choice([{}, {"move": 40}, {"sensors": 9}, {"tags": ["veteran"]}]))
        for name in ("Ox", "Lynx")
    ]
    edits = rng.choice([{}, {"max_hit_points": 9, "weight": 100_000}, {"sensors": 4}, {"move": 0}])
    listed = rules.entities[rng.choice(LINES)].updated(name="Foe", **edits)
    weapons = [rules.weapons[key] for key in ("chain gun", "rocker")]
    own = nt.Entity("Own", 5, rules.armors["combat"], weapons=weapons, house_rules=rules.house_rules)
    return [hurt(it) for it in (*varans, listed, own)]


def gun(entity):
    return entity.weapons[0].name


def duel(ox, foe, **options):
    return sk.Scenario([sk.Unit("Ox", "a", ox, (0, 0)), sk.Unit("Foe", "b", foe, (12, 0))], max_turns=2, **options)


def blank(rules):
    return duel(nt.Entity("Ox"), nt.Entity("Foe"), rules=rules)


def carried_over(ox, lynx, foe, own, rules):
    # The first battle is fought under whichever rules the varan came with.
    home = next(it for it in (STANDARD, *map(house, range(2 * len(SEEDS)))) if it.house_rules == ox.house_rules)
    first = duel(ox, nt.Entity("Foe"), rules=home).updated(max_turns=1)
    ended = sk.step(sk.start(first), [sk.Order("Ox"), sk.Order("Foe")], dice=nt.Dice(1))
    return sk.carry_over(ended, "a", into=blank(rules), healed=False)


BLAST = nt.Explosion(5, 4)
# Each takes the four entities, and `dice` and `rules` as `given`.
CALLS = {
    "add_boost_up": lambda ox, *_, rules, dice: nt.add_boost_up(ox, "body", rules=rules),
    "athletics": lambda *all, rules, dice: [nt.athletics(it, rules=rules) for it in all],
    "attack": lambda *all, **given: [nt.attack(it, it.weapons[0], all[2], distance=12, **given) for it in all],
    "attack_group": lambda ox, *rest, **given: nt.attack_group(ox, gun(ox), rest, distance=12, **given),
    "balance_table": lambda ox, lynx, foe, own, rules, dice: nt.balance_table(
        ["chain gun"], [foe, own], attacker=ox, trials=5, budget=0, rules=rules
    ),
    "can_attack": lambda *all, rules, dice: [nt.can_attack(it, gun(it), all, distance=70, rules=rules) for it in all],
    "end_turn": lambda *all, **given: [nt.end_turn(it.with_condition(burning=True), **given) for it in all],
    "hand_over": lambda ox, lynx, *_, rules, dice: nt.hand_over(ox, "frag grenade", lynx, rules=rules),
    "move_ammo": lambda ox, lynx, *_, **given: nt.move_ammo(ox, "patches", lynx, **given),
    "move_slot": lambda ox, lynx, *_, **given: nt.move_slot(ox, "patches", lynx, **given),
    "plan_attack": lambda *all, rules, dice: [nt.plan_attack(it, gun(it), all, distance=12, rules=rules) for it in all],
    "refit": lambda ox, *_, rules, dice: nt.refit(ox, tools=["needler"], rules=rules),
    "regenerate": lambda ox, *_, rules, dice: nt.regenerate(nt.first_aid(ox), minutes=5, rules=rules),
    "repair": lambda *all, **given: [nt.repair(it, "sensors", tools=True, **given) for it in all],
    "sheet": lambda *all, rules, dice: [nt.sheet(it, rules=rules) for it in all],
    "signature": lambda *all, rules, dice: [nt.signature(it, it.weapons[0], rules=rules) for it in all],
    "spot": lambda ox, *rest, **given: [nt.spot(it, ox.with_condition(cloak_off=False), **given) for it in rest],
    "take_blast": lambda *all, **given: [nt.take_blast(it, BLAST, distance=1, **given) for it in all],
    "take_hit": lambda *all, **given: [nt.take_hit(it, nt.Hit(5, 3), **given) for it in all],
    "take_hits": lambda *all, **given: [nt.take_hits(it, [nt.Hit(5, 1)] * 2, **given) for it in all],
    "use_drugs": lambda ox, *_, **given: nt.use_drugs(ox, **given),
    "volley": lambda ox, lynx, foe, own, **given: nt.volley(
        nt.new_mission(own).updated(weapons_per_turn=2), own.weapons, foe, distance=12, **given
    ),
    "Scenario": lambda ox, lynx, foe, own, rules, dice: duel(ox, foe, rules=rules),
    "Scenario.updated": lambda ox, lynx, foe, own, rules, dice: blank(None).updated(
        rules=rules, units=[sk.Unit("Ox", "a", ox, (0, 0)), *sk.squad("Own", "b", own, (9, 0), count=2)]
    ),
    "Scenario.with_units": lambda ox, lynx, foe, own, rules, dice: blank(rules).with_units(ox, {"Foe": own}),
    "Scenario.with_party": lambda *all, rules, dice: blank(rules).with_party("a", [*all[:2], all[3]]),
    "Battle.with_units": lambda ox, lynx, foe, own, rules, dice: sk.start(blank(rules)).with_units(
        ox, foe, sk.Unit("Own", "b", own, (20, 0))
    ),
    "carry_over": lambda *all, rules, dice: carried_over(*all, rules),
}


def outcome(name, entities, rules):
    dice = nt.RecordingDice(nt.Dice(name))
    return CALLS[name](*entities, rules=rules, dice=dice), dice.log


def test_every_function_that_takes_an_entity_and_rules_is_tried():
    signatures = {name: inspect.signature(it) for name, it in vars(nt).items() if inspect.isfunction(it)}
    with_rules = {name: it.parameters.values() for name, it in signatures.items() if "rules" in it.parameters}
    assert {name for name, taken in with_rules.items() if "Entity" in str(taken)} == {
        name for name in CALLS if name in vars(nt)
    } - {"sheet"}


@pytest.mark.parametrize("name", CALLS)
def test_the_result_is_that_of_entities_built_under_the_rules_in_force(name):
    for seed in SEEDS:
        one, other = house(seed), house(seed + len(SEEDS))
        old, new = [(STANDARD, one), (one, STANDARD), (one, other)][seed % 3]
        assert outcome(name, cast(seed, old), new) == outcome(name, cast(seed, new), new), seed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_saved_entity_still_knows_what_it_took(seed):
    loaded = [nt.from_json(nt.to_json(it)) for it in cast(seed, house(seed))]
    for new in STANDARD, house(seed + len(SEEDS)):
        assert outcome("take_hit", loaded, new) == outcome("take_hit", cast(seed, new), new)


def test_the_units_of_a_saved_scenario_still_know_what_they_took():
    ox, _, foe, _ = cast(0, house(0))
    loaded = nt.from_json(nt.to_json(duel(ox, foe, rules=house(0))))
    ox, _, foe, _ = cast(0, house(1))
    assert loaded.updated(rules=house(1)) == duel(ox, foe, rules=house(1))


SLOW_GUN = STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 1}})


def varan(rules=None):
    return nt.build_varan("Ox", boost_ups=["body", "body", "biotech"], slots=["chain gun"], rules=rules)


def test_a_scenario_and_a_battle_give_a_standard_varan_the_house_rate_of_fire():
    units = duel(varan(), nt.Entity("Foe")).units
    for holder in (
        sk.Scenario(units, rules=SLOW_GUN),
        blank(None).updated(rules=SLOW_GUN, units=units),
        blank(SLOW_GUN).with_units(varan()),
        sk.start(blank(SLOW_GUN)).with_units(varan()),
    ):
        assert holder.units[0].entity.weapons[0].rate_of_fire == 1


@pytest.mark.parametrize(("built", "given", "rate"), [(None, SLOW_GUN, 1), (SLOW_GUN, STANDARD, 4)])
def test_an_attack_has_the_rate_of_fire_of_the_rules_given(built, given, rate):
    dice = nt.RecordingDice(nt.Dice(1))
    nt.attack(varan(built), "chain gun", nt.Entity("Foe"), distance=10, dice=dice, rules=given)
    assert next(len(it.kept) for it in dice.log if isinstance(it, nt.Roll)) == rate


def test_with_no_rules_given_a_house_entity_is_refused():
    with pytest.raises(nt.InvalidValueError, match="Ox was built under the rules 'house'; pass them as rules="):
        nt.athletics(varan(SLOW_GUN))


def test_a_standard_trooper_with_one_leg_wound_cannot_move_where_that_disables_a_limb():
    lame = STANDARD.entities["trooper"].with_condition(leg_wounds=1)
    battle = sk.start(duel(lame, nt.Entity("Foe"), rules=STANDARD.updated(attributes={"useless_at": 1})))
    assert (lame.move, battle.unit("Ox").entity.move) == (10, 0)
    assert not sk.can_order(battle, sk.Order("Ox", "move", to=(1, 0)))


def test_a_boost_up_and_a_refit_keep_what_was_set_by_hand():
    quick = varan().updated(move=40)
    veteran = nt.add_boost_up(quick, "mobility")
    assert (veteran.move, veteran.agility, nt.refit(quick, armor="heavy").move) == (40, 3, 40)
