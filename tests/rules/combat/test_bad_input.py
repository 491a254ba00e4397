"""Bad input gets one of our errors, which names the cause, and uses no dice."""

import math
import re

import pytest
from rules.combat.kit import ED, POST, TROOPER, WEAPONS, refused, varan

import neotroops as nt

HIT, BLAST, SCOUT = nt.Hit(), nt.Explosion(4, 6), varan("rail gun")
AIM = {"weapon": "assault rifle", "distance": 5}
# Each rule with arguments that it accepts.
CALLS = {
    nt.successes: {"target": "hard"},
    nt.roll_test: {"target": "hard"},
    nt.armor_save: {"hit": HIT},
    nt.take_hit: {"entity": POST, "hit": HIT},
    nt.take_hits: {"entity": POST, "hits": [HIT]},
    nt.take_blast: {"entity": POST, "blast": BLAST, "distance": 1},
    nt.end_turn: {"entity": POST.with_condition(burning=True)},
    nt.use_drugs: {"varan": SCOUT},
    nt.attack: {"attacker": TROOPER, "defender": POST, **AIM},
    nt.attack_group: {"attacker": TROOPER, "defenders": [POST], **AIM},
    nt.volley: {"attacker": TROOPER, "weapons": ["assault rifle"], "defender": POST, "distance": 5},
    nt.fire: {"plan": nt.plan_attack(TROOPER, defender=POST, **AIM)},
    nt.scatter: {"impact": nt.Impact(BLAST, 2)},
    nt.spot: {"observer": TROOPER, "target": SCOUT},
}
FLAGS = "aimed switching reloading tracked running defender_running parrying can_react dense outclassed average"
ATTACKS = [nt.attack, nt.attack_group, nt.volley]
BAD = [
    *((rule, "dice", 42, "dice: must be a Dice, not 42") for rule in CALLS),
    *((rule, "rules", "x", "rules: must be this game's Ruleset") for rule in CALLS if rule is not nt.fire),
    *(
        (rule, key, "x", f"{key}: must be an Entity, not 'x'")
        for rule, given in CALLS.items()
        for key, value in given.items()
        if isinstance(value, nt.Entity) and (rule, key) != (nt.attack, "defender")
    ),
    *(
        (rule, "distance", value, f"distance: must be a number of 0 or more, not {value}")
        for rule in [*ATTACKS, nt.take_blast]
        for value in (-0.5, math.nan, math.inf, True)
    ),
    *(
        (rule, "cover", value, f"cover: must be a whole number from 0 to 2, not {value}")
        for rule in [*ATTACKS, nt.take_blast, nt.take_hit, nt.take_hits, nt.armor_save]
        for value in (-1, 3, False, 1.0)
    ),
    *((nt.attack, flag, 1, f"{flag}: must be true or false, not 1") for flag in FLAGS.split()),
    *(
        (nt.end_turn, key, value, f"{key}: must be a whole number from 0 to 1,000, not {value}")
        for key in ("helpers", "extinguishers")
        for value in (-1, True)
    ),
    (nt.successes, "count", -1, "count: must be a whole number of 0 or more, not -1"),
    (nt.successes, "target", 7, "target: must be a whole number from 1 to 6, not 7"),
    (nt.successes, "target", "hrad", "unknown target 'hrad'; did you mean 'hard'?"),
    (nt.roll_test, "modifier", True, "modifier: must be a whole number, not True"),
    (nt.armor_save, "hit", (4, 2), "hit: must be a Hit, not (4, 2)"),
    (nt.armor_save, "armor_bonus", 1.5, "armor_bonus: must be a whole number, not 1.5"),
    (nt.armor_save, "agility", "2", "agility: must be a whole number, not '2'"),
    (nt.take_hit, "hit", BLAST, "hit: must be a Hit, not Explosion("),
    (nt.take_hit, "agility_enhanced", 1, "agility_enhanced: must be true or false, not 1"),
    (nt.take_hits, "hits", HIT, "hits: must be a list of Hit, not Hit(4, 1)"),
    (nt.take_hits, "hits", [HIT, None], "hits: must be a Hit, not None"),
    (nt.take_blast, "blast", HIT, "blast: must be an Explosion, not Hit(4, 1)"),
    (nt.take_blast, "tight", "yes", "tight: must be true or false, not 'yes'"),
    (nt.attack, "defender", [], "defender: must be an Entity (for several, use attack_group), not []"),
    (nt.attack, "weapon", "asault rifle", "unknown weapon of Trooper: 'asault rifle'; did you mean 'Assault Rifle'?"),
    (nt.attack, "weapon", 3, "weapon: must be a weapon's name or a Weapon, not 3"),
    (nt.attack, "weapon", WEAPONS["smg"], "Trooper does not carry that SMG"),
    (nt.attack, "shots", 0, "shots: must be a whole number from 1 to 3, not 0"),
    (nt.attack, "shots", 4, "shots: must be a whole number from 1 to 3, not 4"),
    (nt.attack, "position", "high", "unknown position 'high'"),
    (nt.attack, "modifiers", -1, 'modifiers: must be a mapping of reason to value, such as {"smoke": -1}, not -1'),
    (nt.attack, "modifiers", {"fog": 0.5}, "modifiers.fog: must be a whole number from -1,000 to 1,000, not 0.5"),
    (nt.attack, "modifiers", {"": 1}, "modifiers.reason: must be a name"),
    (nt.attack_group, "defenders", [], "the group of defenders is empty"),
    (nt.attack_group, "defenders", POST, "defenders: must be a list of Entity"),
    (nt.attack_group, "spacing", -1, "spacing: must be a number of 0 or more, not -1"),
    (nt.volley, "weapons", "smg", "weapons: must be a list of one or more weapons, not 'smg'"),
    (nt.volley, "weapons", [], "weapons: must be a list of one or more weapons, not []"),
    (nt.fire, "plan", None, "plan: must be an AttackPlan, not None"),
    (nt.scatter, "impact", BLAST, "impact: must be an Impact"),
    (nt.spot, "emitting", 3, "emitting: must be a Signature, not 3"),
]


@pytest.mark.parametrize("rule", CALLS, ids=lambda rule: rule.__name__)
def test_each_bad_argument(rule):
    dice = nt.RecordingDice(nt.Dice(1))
    rule(**CALLS[rule], dice=dice)
    assert dice.faces
    for _, key, value, message in (case for case in BAD if case[0] is rule):
        refused(nt.InvalidValueError, message, rule, **CALLS[rule] | {key: value})


def test_a_wrong_warhead():
    def refuses(message, weapon, warhead):
        refused(nt.UnknownNameError, message, nt.attack, TROOPER, weapon, POST, distance=5, warhead=warhead)

    refuses("unknown warhead for Grenade: 'inferno' (choose from: HE, Frag, EMP)", "grenade", "inferno")
    refuses("unknown warhead for Grenade: ''", "grenade", "")
    refuses("unknown warhead for 'frag grenade': 'he' (choose from: Frag)", "frag grenade", "he")


def test_a_billion_dice_are_refused():
    refused(nt.LimitError, "a roll may have 10,000 dice at most", nt.roll_test, count=10**9)


@pytest.mark.parametrize(
    ("entity", "message"),
    [
        (TROOPER, "Trooper cannot use drugs: it is a creature, not a varan"),
        (SCOUT.with_condition(hit_points=0), "A1 cannot use drugs: it is dead"),
        (SCOUT.with_condition(dosed=True), "A1 has already had this turn's dose"),
    ],
)
def test_forbidden_drugs(entity, message):
    refused(nt.IllegalActionError, message, nt.use_drugs, entity)


def test_a_script_that_is_short_or_wrong_names_the_roll():
    with pytest.raises(nt.NeedDice, match="1d6 more for Post: an armor save of a 4/1 hit against 4$"):
        nt.attack(TROOPER, defender=POST, **AIM, dice=nt.ScriptedDice([6, 1, 1]))
    for face in (0, 7):
        with pytest.raises(nt.InvalidValueError, match="Trooper: the attack"):
            nt.attack(TROOPER, defender=POST, **AIM, dice=nt.ScriptedDice([6, face, 1]))


EMP = nt.Explosion(4, 1, kind="electric", radius=3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nt.Hit(7), "Hit: power: must be a whole number from 1 to 6, not 7"),
        (lambda: nt.Hit(4, 0), "Hit: damage: must be a whole number from 1 to 10,000, not 0"),
        (lambda: nt.Hit(True), "Hit: power: must be a whole number from 1 to 6, not True"),
        (lambda: nt.Hit(kind="flmae"), "did you mean 'flame'?"),
        (lambda: nt.Explosion(4, 1, kind="electric"), "Explosion: radius: is needed by an electric explosion"),
        (lambda: nt.Explosion(4, 1, radius=2), "Explosion: radius: is needed by an electric explosion, and allowed"),
        (lambda: EMP.updated(shape="shaped"), "Explosion: shape: must be plain for an electric explosion, not shaped"),
        (lambda: BLAST.cloud_hit_at(-1), "distance: must be a number of 0 or more, not -1"),
        (lambda: BLAST.cloud_hit_at(1, tight=1), "tight: must be true or false, not 1"),
        (lambda: BLAST.cloud_hit_at(1, rules="x"), "rules: must be a Ruleset, not 'x'"),
        (lambda: nt.combine_explosions([]), "there are no explosions to combine"),
        (lambda: nt.combine_explosions(BLAST), "explosions: must be a list of Explosion"),
        (lambda: nt.combine_explosions([BLAST, EMP]), "electric explosions do not add up"),
        (lambda: nt.Weapon("Gun", hit=HIT), "range: must be above 0, unless `melee` is true"),
        (lambda: nt.Weapon("Gun", range=5), "hit: is required"),
        (lambda: nt.Weapon("Gun", range=5, hit=HIT, blast=BLAST), "hit: cannot go with `blast`"),
        (lambda: nt.Weapon("Gun", range=5, hit=HIT, melee=True), "melee: cannot go with a range"),
        (lambda: nt.Weapon("Gun", range=5, hit=HIT, tracking=True), "tracking: applies only to a `slow` projectile"),
        (lambda: nt.Weapon("Gun", range=5, blast=BLAST, rapid=True), "rapid: applies only to a weapon with a `hit`"),
        (lambda: nt.Entity("It", weapons=[nt.Weapon("Tube", range=5, fires="rocket")]), "Tube needs a `blast`"),
        (lambda: nt.Entity("It", max_hit_points=0), "max_hit_points: must be a whole number from 1 to 10,000, not 0"),
        (lambda: nt.Entity("It", weapons=["smg"]), "weapons[0]: must be a Weapon, not 'smg'"),
        (lambda: ED.with_condition(hit_points=5), "ED: hit_points: must be from 0 to 4, not 5"),
        (lambda: ED.with_condition(armor_points=1), "ED: armor_points: must be from 0 to 0, not 1"),
        (lambda: ED.with_condition(hitpoints=1), "did you mean 'hit_points'?"),
        (lambda: ED.with_condition(items=[]), "must have one entry for each of 8 items"),
        (lambda: nt.plan_attack(TROOPER, "grenade", 5, distance=1), "defender: must be an Entity, not 5"),
        (lambda: nt.athletics(POST, start="flying"), "unknown start 'flying'"),
        (lambda: nt.athletics("x"), "entity: must be an Entity, not 'x'"),
        (lambda: nt.signature(SCOUT, "rail gun", shots=2), "shots: must be a whole number from 1 to 1, not 2"),
        (lambda: nt.signature(SCOUT, shots=2), "shots: must be left out when no weapon is used, not 2"),
        (lambda: nt.shut_down("x", "rail gun"), "entity: must be an Entity, not 'x'"),
    ],
)
def test_bad_values(make, message):
    with pytest.raises(nt.InvalidValueError, match=rf"(^|[ :]){re.escape(message)}"):
        make()
