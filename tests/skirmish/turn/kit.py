"""Shorthand for the tests of the turn."""

from skirmish.kit import GUARD, armed, begun, blue, notes, red, varan

import neotroops as nt
from neotroops import skirmish as sk

FAR = blue(at=(500, 0))
SCREEN = [sk.Wall((15, -3), (15, 3))]
KNIFE = nt.Weapon("Knife", melee=True, hit=nt.Hit(4, 1))
BURNING = GUARD.with_condition(burning=True)
DOWN = GUARD.with_condition(disabled=True)
DEAD = GUARD.with_condition(hit_points=0)


def green(entity=GUARD, at=(0, 30), name="G", **details):
    return sk.Unit(name, "green", entity, at, **details)


def uncloaked(*slots, **condition):
    return varan(*slots).with_condition(cloak_off=True, **condition)


def watched(first=GUARD, second=GUARD, *others, **settings):
    """Red has R at (0, 0) and F at (0, 1.5). Blue sees both, grey sees only R, and green only F."""
    watchers = blue(at=(0, -40)), green(at=(40, 0)), sk.Unit("Y", "grey", armed(), (-40, 0))
    walls = [sk.Wall((1, -5), (1, 0.5)), sk.Wall((-1, 1), (-1, 5))]
    return begun(red(first), red(second, (0, 1.5), "F"), *watchers, *others, walls=walls, **settings)


SEE_BOTH, SEE_R, SEE_F = {"red", "blue"}, {"red", "blue", "grey"}, {"red", "blue", "green"}


def entries(log, kind):
    """The words, details and witnesses of each note of a kind."""
    return [(str(note), dict(note.details), set(note.witnesses)) for note in notes(log, kind)]


def failures(log):
    return [(note.who, note.details["reason"]) for note in notes(log, "failed")]


def why_not(battle, order):
    return sk.can_order(battle, order).reason
