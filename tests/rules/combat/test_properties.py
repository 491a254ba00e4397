"""What holds for any entity, weapon and dice."""

import pickle
import re
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import testing

ANYONE = testing.entities(damaged=True)
# A gunner may have a blade, which does not reach a flyer.
GROUNDED = ANYONE.map(lambda entity: entity.updated(flies=False))
DICE = testing.dice() | st.integers(0, 10**6).map(nt.Dice)
FLAGS = ["switching", "reloading", "defender_running", "parrying", "can_react", "dense", "outclassed", "average"]
LEGAL = {flag: st.booleans() for flag in FLAGS} | {
    "cover": st.integers(0, 2),
    "position": st.sampled_from(["superior", "even", "inferior"]),
    "modifiers": st.dictionaries(st.sampled_from(["smoke", "scope"]), st.integers(-3, 3)),
}
RISKY = {flag: st.booleans() for flag in ("aimed", "tracked", "running")} | {"shots": st.integers(0, 7)}
OPTIONS = st.fixed_dictionaries({"distance": st.floats(0, 2)}, optional=LEGAL)
ANY_OPTIONS = OPTIONS | st.fixed_dictionaries({"distance": st.floats(-1, 300)}, optional=LEGAL | RISKY)
GUNNERS = st.builds(nt.Entity, st.just("Gunner"), sensors=st.integers(-1, 3), weapons=st.tuples(testing.weapons()))


def check_worn(before, after):
    """`after` is a valid state of the same entity, and has gained nothing but what a dose gives."""
    assert after == before.updated(condition=after.condition.updated())
    doses = after.condition.doses - before.condition.doses
    assert doses in (0, 1)
    assert 0 <= after.hit_points <= min(before.max_hit_points, before.hit_points + doses)
    assert 0 <= after.armor_points <= before.armor_points
    assert before.alive or after == before
    for weapon in before.weapons:
        assert 0 <= (after.ammo(weapon) or 0) <= (before.ammo(weapon) or 0)
    for old, new in zip(before.condition.items, after.condition.items, strict=True):
        assert new.pieces <= old.pieces and new.ready <= old.ready


def recorded(rule, dice, *inputs):
    """A rule's result, once its log is shown to replay and its inputs to be untouched."""
    copies, witness = pickle.loads(pickle.dumps(inputs)), nt.RecordingDice(dice)
    result = rule(dice=witness)
    script = nt.ScriptedDice(witness.faces)
    again = rule(dice=script)
    assert (again, hash(again), script.remaining) == (result, hash(result), ())
    assert inputs == copies
    for note in (event for event in witness.log if isinstance(event, nt.Note)):
        assert set(re.findall(r"{(\w+)", note.text)) <= set(note.details)
    return result


@settings(max_examples=150)
@given(GUNNERS | ANYONE, ANYONE, ANY_OPTIONS, st.data(), DICE)
def test_any_attack_gives_a_result_or_our_error(attacker, defender, options, data, dice):
    weapon = data.draw(st.sampled_from(attacker.weapons or ["nothing"]))
    witness = nt.RecordingDice(dice)
    try:
        result = recorded(partial(nt.attack, attacker, weapon, defender, **options), witness, attacker, defender)
    except (nt.InvalidValueError, nt.IllegalActionError):
        assert not len(witness.log)
        return
    assert nt.can_attack(attacker, weapon, defender, **options)
    check_worn(attacker, result.attacker)
    check_worn(defender, result.defender)
    if attacker.ammo(weapon) is not None:
        assert result.attacker.ammo(weapon) < attacker.ammo(weapon)


@settings(max_examples=150)
@given(ANYONE, st.lists(testing.hits(), max_size=3), testing.explosions(), st.floats(0, 6), st.integers(0, 2), DICE)
def test_any_damage_stays_within_bounds(entity, hits, blast, distance, cover, dice):
    for rule in (
        partial(nt.take_hits, entity, hits, cover=cover),
        partial(nt.take_blast, entity, blast, distance=distance, cover=cover),
        partial(nt.end_turn, entity, helpers=cover),
    ):
        check_worn(entity, recorded(rule, dice, entity).entity)


@given(GUNNERS, st.lists(GROUNDED, min_size=1, max_size=3), OPTIONS, DICE)
def test_any_burst_stays_within_bounds(attacker, group, options, dice):
    result = recorded(partial(nt.attack_group, attacker, attacker.weapons[0], group, **options), dice, group)
    for before, after in zip(group, result.defenders, strict=True):
        check_worn(before, after)


@settings(max_examples=100)
@given(GUNNERS, GROUNDED, OPTIONS, st.integers(0, 10**6))
def test_any_attack_equals_its_stages_recorded_or_not(attacker, defender, options, seed):
    weapon, dice, witness = attacker.weapons[0], nt.Dice(seed), nt.RecordingDice(nt.Dice(seed))
    whole = nt.attack(attacker, weapon, defender, dice=nt.Dice(seed), **options)
    assert whole == nt.attack(attacker, weapon, defender, dice=witness, **options)

    plan = nt.plan_attack(attacker, weapon, defender, **options)
    shot = nt.fire(plan, dice=dice)
    after = nt.take_hits(defender, shot.hits, dice=dice)
    explosions = after.explosions
    for miss in (impact for impact in shot.impacts if impact.distance):
        after = nt.take_blast(after.entity, miss.explosion, distance=miss.distance, cover=plan.cover, dice=dice)
        explosions += after.explosions
    assert whole == nt.AttackResult(shot.attacker, after.entity, shot.hits, explosions, whole.impacts)
    assert [it for it in whole.impacts if it.distance] == [it for it in shot.impacts if it.distance]
    struck = tuple(it.explosion.direct_hit.updated(cover=plan.cover) for it in whole.impacts if not it.distance)
    assert struck == (() if weapon.hit else shot.hits)

    rolls = [event for event in witness.log if isinstance(event, nt.Roll)]
    assert (rolls[0].modifiers, len(rolls[0].kept)) == (plan.modifiers, plan.shots)
    for roll in rolls:
        total = sum(modifier.value for modifier in roll.modifiers)
        ranked = sorted(roll.faces, reverse=True)
        assert list(roll.kept) == (ranked[-total:] if total < 0 else ranked[: len(ranked) - total])
        assert all(modifier.reason != "modifier" for modifier in roll.modifiers)


@given(testing.explosions(), st.floats(0, 12), st.floats(0, 12))
def test_any_cloud_weakens_outwards_and_is_no_weaker_in_a_tight_space(blast, one, other):
    def damage(distance, tight=False):
        hit = blast.cloud_hit_at(distance, tight=tight)
        return hit.damage if hit else 0

    near, far = sorted([one, other])
    assert damage(far) <= damage(near) <= damage(near, tight=True) <= blast.damage
