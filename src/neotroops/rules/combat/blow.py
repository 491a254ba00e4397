"""A hit as it lands on somebody."""

from typing import NamedTuple

from neotroops.model.hit import Hit


class Blow(NamedTuple):
    """A hit, and what else decides its damage. Only the cloud of an explosion is not `directed`.

    `by` names the attacker, for the log.
    """

    hit: Hit
    cover: int = 0
    agility_enhanced: bool = False
    directed: bool = True
    extra_equipment_damage: int = 0
    by: str | None = None
