"""Jumps and feats of agility."""

from typing import Literal, get_args

from neotroops.common.names import choose
from neotroops.common.value import Record, frozen
from neotroops.model import attributes
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.converting import in_force

Start = Literal["standing", "normal", "running"]


@frozen
class Athletics(Record):
    """How far an entity can jump and run on walls, in metres, and the `feats` that it can do without a test."""

    jump_length: float
    jump_height: float
    wall_run: float
    feats: tuple[str, ...]


def athletics(entity: Entity, *, start: Start = "normal", rules: Ruleset | None = None) -> Athletics:
    """How far an entity jumps from a "standing", "normal" or "running" start, and what its agility allows."""
    rules, entity = in_force(rules, entity)
    numbers, chosen = rules.movement, choose("start", start, get_args(Start))
    if not entity.can_act or attributes.legs_useless(entity, rules.attributes):
        return Athletics(0, 0, 0, ())
    length = entity.base_jump
    if chosen == "standing":
        length *= numbers.standing_jump
    elif chosen == "running":
        length += numbers.running_jump
    agility = attributes.agility(entity, rules.attributes)
    feats = tuple(feat for feat, needed in numbers.feats.items() if agility >= needed and entity.kind != "vehicle")
    move = attributes.pace(entity, entity.base_move, rules.attributes)
    wall_run = move * numbers.wall_run if "wall running" in feats else 0
    return Athletics(length, length / numbers.jump_length_per_height, wall_run, feats)
