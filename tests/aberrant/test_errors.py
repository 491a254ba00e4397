"""Bad input gets an error that names the cause, and uses no dice."""

from datetime import timedelta

import pytest

import neotroops as nt
from neotroops import aberrant as ab

ADA = ab.Character("Ada")
OUT, DEAD = ADA.with_condition(lethal=8), ADA.with_condition(lethal=17)
RED, BLUE = ab.Unit("Red"), ab.Unit("Blue")
GONE = ab.Unit("Gone").with_condition(routed=True)
HOUSE = ab.STANDARD.updated(name="ours", pools={"target": 8})
BUILT = ab.build_unit("Built", [ADA], coordination=1, endurance=1, rules=HOUSE)
Invalid, Illegal = nt.InvalidValueError, nt.IllegalActionError


@pytest.mark.parametrize(
    ("rule", "args", "options", "error", "message"),
    [
        (ab.roll_pool, [-1], {}, Invalid, "count.*0 or more, not -1"),
        (ab.roll_pool, [True], {}, Invalid, "count"),
        (ab.roll_pool, [10**9], {}, nt.LimitError, "10,000 dice"),
        (ab.roll_pool, [3], {"difficulty": -1}, Invalid, "difficulty"),
        (ab.roll_pool, [3], {"mega": 1}, Invalid, "mega"),
        (ab.roll_pool, [3], {"rules": "house"}, Invalid, "Ruleset"),
        (ab.roll_action, [ADA, "wit"], {}, Invalid, "did you mean 'wits'"),
        (ab.roll_action, [ADA, "wits", "atletics"], {}, Invalid, "did you mean 'athletics'"),
        (ab.roll_action, [OUT, "wits"], {}, Illegal, "Ada is incapacitated"),
        (ab.attack, [DEAD, "fist", ADA], {}, Illegal, "Ada is dead"),
        (ab.attack, [ADA, "rifel", ADA], {}, Invalid, "did you mean 'rifle'"),
        (ab.attack, [ADA, 3, ADA], {}, Invalid, "weapon"),
        (ab.attack, [ADA, ab.Weapon("bow", ability="archery"), ADA], {}, Invalid, "ability or power 'archery'"),
        (ab.attack, [ADA, "fist", RED], {}, Invalid, "defender: must be a Character"),
        (ab.attack, [ADA, "fist", ADA], {"defence": "force field"}, Invalid, "passive, dodge, parry"),
        (ab.attack, [ADA, "fist", OUT], {"defence": "dodge"}, Illegal, "cannot defend"),
        (ab.attack, [ADA, "fist", ADA], {"called_for_soak": "head"}, Invalid, "called shot 'head'"),
        (ab.attack, [ADA, "fist", ADA], {"called_for_damage": 2}, Invalid, "called_for_damage"),
        (ab.attack, [ADA, "fist", ADA], {"pull": True}, Invalid, "pull"),
        (ab.attack, [ADA, "fist", ADA], {"bonus_dice": 1.5}, Invalid, "bonus_dice"),
        (ab.mass_attack, [GONE, RED], {}, Illegal, "Gone is routed"),
        (ab.mass_attack, [RED, GONE], {}, Illegal, "cannot be attacked"),
        (ab.mass_attack, [RED, BUILT], {}, Invalid, "Built was built under the rules 'ours'"),
        (ab.check_morale, [GONE], {}, Illegal, "routed"),
        (ab.mass_turn, [[]], {}, Invalid, "one Unit or more"),
        (ab.mass_turn, [[RED, RED]], {}, Invalid, "Red: is given twice"),
        (ab.mass_turn, [[RED, BLUE]], {"orders": {"Red": "Blu"}}, Invalid, "did you mean 'Blue'"),
        (ab.mass_turn, [[RED, BLUE]], {"orders": {"Rod": "Blue"}}, Invalid, "did you mean 'Red'"),
        (ab.mass_turn, [[RED, BLUE]], {"orders": {"Red": "Blue", "red": []}}, Invalid, "given twice"),
        (ab.mass_turn, [[RED, BLUE]], {"orders": {"Blue": "Blue"}}, Illegal, "its own side"),
        (ab.mass_turn, [[RED, BLUE, GONE]], {"orders": {"Gone": "Red"}}, Illegal, "cannot take orders"),
        (ab.mass_turn, [[RED, BLUE]], {"tactics": lambda *_: None}, Invalid, "targets of Red"),
        (ab.mass_battle, [[RED, BLUE]], {"max_turns": 0}, Invalid, "max_turns"),
        (ab.mass_battle, [[RED] * 5_001], {}, nt.LimitError, "5,000 units"),
    ],
)
def test_refused_before_any_dice(rule, args, options, error, message):
    dice = nt.RecordingDice(nt.Dice(1))
    with pytest.raises(error, match=message):
        rule(*args, dice=dice, **options)
    assert not dice.log


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ab.Character("Ada", strength=0, wits=2.5), r"(?s)2 faults.*strength.*wits"),
        (lambda: ab.Character("Ada", qualities={"quick": "dex"}), "qualities.quick"),
        (lambda: ab.Character("Ada", other_abilities={"Melee": 2}), "already the name"),
        (lambda: ab.Character("Ada", powers=[ab.Power("dodge")]), "already the name"),
        (lambda: ab.Character("Ada", weapons=[ab.Weapon("a"), ab.Weapon("A", 1)]), "a different weapon"),
        (lambda: ab.Character("Ada", weapons=[ab.Weapon("a", ability="mele")]), "did you mean 'melee'"),
        (lambda: ADA.with_condition(lethal=10, bashing=8), "17 levels at most, not 18"),
        (lambda: ADA.with_condition(letal=1), "did you mean 'lethal'"),
        (lambda: ADA.with_condition(qualities=["quick"]), "unknown quality"),
        (lambda: ADA.with_condition(armor_damage=1), "without armor"),
        (lambda: RED.with_condition(losses=11), "from 0 to 10"),
        (lambda: ab.Unit("Red", morale=0), "from 1 to 10"),
        (lambda: ab.build_unit("Red", [OUT], coordination=1, endurance=1), "at least one member"),
        (lambda: ab.size_for_mass(float("nan")), "kilograms"),
        (lambda: ab.size_for_mass(-1), "kilograms"),
        (lambda: ab.take_damage(ADA, 1, "fire"), "bashing, lethal, aggravated"),
        (lambda: ab.heal(ADA, 5), "timedelta"),
        (lambda: ab.heal(ADA, timedelta(-1)), "0 or more"),
        (lambda: ab.heal(DEAD, timedelta(1)), "dead"),
        (lambda: ab.healing_time(ADA, staff="doctor"), "nurse, physician"),
        (lambda: ab.healing_time(ADA, staff=OUT), "cannot care"),
        (lambda: ab.healing_time(ADA, place="home"), "clinic, hospital"),
        (lambda: ab.roll_pool(3, dice=42), "dice"),
        (lambda: ab.STANDARD.updated(size={"heaviest": [5, 2]}), "greater than the last"),
        (lambda: ab.STANDARD.updated(healing={"lethal_hours": []}), "lethal_hours"),
    ],
)
def test_refused(call, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        call()
