"""Entities and shorthand for the combat tests."""

import pytest

import neotroops as nt

ENTITIES, WEAPONS = nt.STANDARD.entities, nt.STANDARD.weapons
TROOPER, ED, JEEP, TANK = (ENTITIES[name] for name in ("trooper", "ed", "jeep", "tank"))
# Armor 0, target 4, and it cannot dodge.
POST = nt.Entity("Post", max_hit_points=100, move=0, weight=500)

# Faces on the varan damage table.
ELECTRONICS, EQUIPMENT, BODY, LIMB, HEAD = 1, 2, 3, 5, 6


def varan(*slots, armor="scout", rules=None, **build):
    """In scout armor: 5 hit points, armor +1, agility +3, sensors +2, move 25."""
    return nt.build_varan(
        "A1", armor=armor, boost_ups=["body", "mobility", "biotech"], slots=slots, rules=rules, **build
    )


def armed(*weapons, **stats):
    """A base entity with weapons, which may be named from the catalogue."""
    return nt.Entity("Guard", weapons=[WEAPONS[each] if isinstance(each, str) else each for each in weapons], **stats)


def rolled(faces, rule, *args, **options):
    """The result of a rule that must use exactly these faces."""
    dice = nt.ScriptedDice(faces)
    result = rule(*args, dice=dice, **options)
    assert dice.remaining == ()
    return result


def told(faces, rule, *args, **options):
    """The log of a rule that must use exactly these faces: each roll's line, and each note's with its kind."""
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    rule(*args, dice=dice, **options)
    assert dice.faces == tuple(faces)
    return lines(dice.log)


def lines(log):
    return [str(event) if event.kind == "roll" else f"[{event.kind}] {event}" for event in log]


def wounded(entity, rows, *more, kind="normal", **options):
    """The aftermath of a hit of which nothing is saved, with these faces on the damage table, and then `more`."""
    save = [1] * (len(rows) + (0 if kind == "electric" else entity.armor.save))
    return rolled([*save, *rows, *more], nt.take_hit, entity, nt.Hit(4, len(rows), kind), **options)


def state(entity, name):
    return entity.equipment[name][1]


def with_item(entity, name, **changes):
    items = list(entity.condition.items)
    index = list(entity.equipment).index(name)
    items[index] = items[index].updated(**changes)
    return entity.with_condition(items=items)


def refused(error, message, rule, *args, **options):
    """The rule raises this error before it touches its dice."""
    dice = nt.RecordingDice(nt.Dice(1))
    with pytest.raises(error) as caught:
        rule(*args, **{"dice": dice, **options})
    assert str(caught.value).startswith(message), str(caught.value)
    assert not len(dice.log)


def listed(modifiers):
    return {modifier.reason: modifier.value for modifier in modifiers}


def absorb(entity, hit, *, dice):
    """Each charge of a shield stops one hit, on a roll of 3 or more."""
    if entity.counter("shield") and dice.count_at_least(1, 3):
        return entity.with_counter("shield", entity.counter("shield") - 1), None
    return entity, hit


def pin(entity, weapon, hits, *, dice):
    return entity.with_counter("pinned", entity.counter("pinned") + 1 + len(hits))


SHIELDS = nt.STANDARD.updated(mechanics=[nt.Mechanic("shield", incoming=absorb)])
SUPPRESSION = nt.STANDARD.updated(mechanics=[nt.Mechanic("suppression", attacked=pin)])
