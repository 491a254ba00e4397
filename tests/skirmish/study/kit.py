"""Tactics that worker processes can import."""

from skirmish.kit import shoot


def shoot_nobody(view, unit):
    return shoot(unit.name, "zzz") if view.turn == 2 else None
