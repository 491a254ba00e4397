"""Varies the places where units start."""

from collections.abc import Iterator
from functools import lru_cache

from neotroops.chance.dice import Dice
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.world.field import Field, open_between
from neotroops.skirmish.world.geometry import Point, on_the_plane
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.units import Unit

# The 49 points of a square grid that lie within a circle, as shares of its radius.
_OFFSETS = [(x / 4, y / 4) for x in range(-4, 5) for y in range(-4, 5) if x * x + y * y <= 16]


def spread_out(scenario: Scenario, dice: Dice) -> Iterator[Unit]:
    """The scenario's units at their rolled places: one secret die for each unit that has a spread, in their order."""
    taken = {unit.at for unit in scenario.units}
    for unit in scenario.units:
        if not (metres := scenario.spread if unit.spread is None else unit.spread):
            yield unit
            continue
        free = [it for it in _places(scenario.field, unit.at, metres) if it not in taken] + [unit.at]
        dice.set_witnesses(())
        at = free[dice.total(1, len(free), who=unit.name, reason="its starting place", purpose="spread") - 1]
        dice.set_witnesses(None)
        taken.add(at)
        yield unchecked_copy(unit, at=at, post=at)


@lru_cache(maxsize=128)
def _places(field: Field, written: Point, metres: float) -> tuple[Point, ...]:
    """The places that share the written one's room, zones and cover."""

    def setting(point: Point) -> tuple[int, list[bool]]:
        return field.cover_at(point), [zone.contains(point) for zone in field.zones.values()]

    (x, y), wanted = written, setting(written)
    near = (on_the_plane((round(x + dx * metres, 6) + 0.0, round(y + dy * metres, 6) + 0.0)) for dx, dy in _OFFSETS)
    return tuple(
        it for it in near if field.can_stand(it) and open_between(field, written, it) and setting(it) == wanted
    )
