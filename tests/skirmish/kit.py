"""Simple entities and shorthand for the skirmish tests."""

import pytest

import neotroops as nt
from neotroops import skirmish as sk

ENTITIES, WEAPONS = nt.STANDARD.entities, nt.STANDARD.weapons
TROOPER, SCIENTIST, ED, JEEP, TANK = (ENTITIES[name] for name in ("trooper", "scientist", "ed", "jeep", "tank"))
GUN = nt.Weapon("Gun", range=50, hit=nt.Hit(4, 1))
# Both have armor 0 and target 4. A shot is one die to hit and one to save, and 4 or more succeeds.
GUARD = nt.Entity("Guard", weapons=[GUN])
# It cannot dodge, and no blast moves it.
POST = nt.Entity("Post", max_hit_points=100, move=0, weight=500)


def armed(*weapons, **stats):
    return nt.Entity("Guard", weapons=[WEAPONS[each] if isinstance(each, str) else each for each in weapons], **stats)


def bomber(blast, **weapon):
    """Its "Bomb" reaches 100 m, and rolls one die."""
    return armed(nt.Weapon("Bomb", range=100, blast=blast, **weapon))


def varan(*slots, **build):
    """In scout armor: 5 hit points, armor +1, agility +3, sensors +2, move 25."""
    return nt.build_varan("A1", boost_ups=["body", "mobility", "biotech"], slots=slots, **build)


def red(entity=GUARD, at=(0, 0), name="R", **details):
    return sk.Unit(name, "red", entity, at, **details)


def blue(entity=GUARD, at=(30, 0), name="B", **details):
    return sk.Unit(name, "blue", entity, at, **details)


def begun(*units, **settings):
    return sk.start(sk.Scenario(units, **settings))


def stepped(battle, *orders, faces=(), react=None):
    """The battle after a turn that must use exactly these faces."""
    return told(battle, *orders, faces=faces, react=react)[0]


def told(battle, *orders, faces=(), react=None):
    """As `stepped`, with the log."""
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    after = sk.step(battle, orders, react=react, dice=dice)
    assert dice.faces == tuple(faces), str(dice.log)
    return after, dice.log


def waited(battle, turns):
    for _ in range(turns):
        battle = stepped(battle)
    return battle


def refused(battle, message, *orders, error=nt.IllegalActionError, react=None):
    dice = nt.RecordingDice(nt.Dice(1))
    with pytest.raises(error) as caught:
        sk.step(battle, orders, react=react, dice=dice)
    assert message in str(caught.value)
    assert not len(dice.log)


def shoot(unit="R", target="B", weapon="gun", **details):
    return sk.Order(unit, "attack", weapon=weapon, target=target, **details)


def blaze_away(view, unit):
    return shoot(unit.name, view.enemies[0].name)


def lost(battle, name):
    entity = battle.unit(name).entity
    return entity.max_hit_points - entity.hit_points


def rolls(log, reason):
    return [event for event in log if event.kind == "roll" and reason in event.reason]


def modifiers(roll):
    return {modifier.reason: modifier.value for modifier in roll.modifiers}


def notes(log, kind):
    return [event for event in log if event.kind == kind]
