"""Tactics and objectives that worker processes can import."""

from skirmish.kit import POST, red, shoot

from neotroops import skirmish as sk


def shoot_nobody(view, unit):
    return shoot(unit.name, "zzz") if view.turn == 2 else None


def is_not_west(battle):
    return battle.turn > 0 and battle.units[0].at[0] >= 0


# Nobody moves, so red's starting place alone decides it. As written, red just wins.
ON_THE_LINE = sk.Scenario(
    [red(POST.updated(run=0))], objectives=[sk.Objective("red", "custom", name="east", met=is_not_west)], max_turns=1
)
