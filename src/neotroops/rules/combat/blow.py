"""A hit as it lands on an entity."""

from typing import NamedTuple

from neotroops.common.value import unchecked_copy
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


def blow_of(hit: Hit, cover: int, by: str | None = None) -> Blow:
    """The hit's own cover and the given cover count once. The blow holds it, so a mechanic's new hit keeps it."""
    if hit.cover:
        hit, cover = unchecked_copy(hit, cover=0), max(cover, hit.cover)
    return Blow(hit, cover, by=by)
