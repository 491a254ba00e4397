"""Putting other entities in a side's places, so that everything that named the old units names the new."""

from collections.abc import Callable, Sequence
from itertools import cycle

from neotroops.common.errors import IllegalActionError
from neotroops.common.names import normal
from neotroops.common.value import unchecked_copy
from neotroops.model.entity import Entity
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.references import Keys, Kinds, Names, Parts, chosen, groups_of, renamed
from neotroops.skirmish.world.triggers import When
from neotroops.skirmish.world.units import SPACING, Unit, squad_places


def recast(parts: Parts, field: Field, side: str, places: Sequence[Unit], party: Sequence[Entity]) -> Parts:
    """Each of the party replaces its namesake in the side, or else the next of the `places`.

    Any more stand round the first. Places that are left over go, and their roles are shared out among the party.
    """
    names, own = Names(parts, field.zones), {normal(it.name): it for it in parts.units if it.side == side}
    joining = {normal(it.name) for it in party}
    vacant = [it for it in places if normal(it.name) not in joining]
    leaving = {it.name for it in vacant}
    _check_names(party, side, [it for it in parts.units if it.name not in leaving], names)
    taken, extras = dict[str, Unit](), list[Unit]()
    for entity in party:
        if place := own.get(normal(entity.name)) or (vacant.pop(0) if vacant else None):
            taken[place.name] = place.updated(name=entity.name, entity=entity)
        else:
            first = next(iter(places or own.values()))
            at = _free_place(first.at, [*parts.units, *extras], field)
            extras.append(first.updated(name=entity.name, entity=entity, at=at, captive=False))
    heirs = {old: new.name for old, new in taken.items()}
    heirs |= {place.name: heir.name for place, heir in zip(vacant, cycle(party))}
    units = [taken.get(it.name, it) for it in parts.units if it.name in taken or it.name not in leaving]
    last = max(index for index, it in enumerate(units) if it.side == side)
    units[last + 1 : last + 1] = extras
    groups = groups_of(parts.units)

    def follow(kinds: Kinds, name: str, keys: Keys) -> list[str]:
        kind = names.resolve(kinds, name)[0]
        if kind != "squad":
            return [heirs.get(name, name) if kind == "unit" else name]
        members = [parts.units[index].name for index in groups[normal(name)]]
        if heirs.keys().isdisjoint(members):
            return [name]
        whole_party = all(it.name in members for it in places)
        return [heirs.get(it, it) for it in members] + [it.name for it in extras if whole_party]

    after: Parts = renamed(unchecked_copy(parts, units=tuple(units)), follow)
    return _within_strength(after, side) if vacant else after


def _check_names(party: Sequence[Entity], side: str, staying: Sequence[Unit], names: Names) -> None:
    """A newcomer's name must not take over what a script says of somebody else."""
    groups = groups_of(staying)
    for entity in party:
        others = [staying[index] for index in groups.get(normal(entity.name), ())]
        if stranger := next((it for it in others if it.side != side), None):
            what = "unit" if normal(stranger.name) == normal(entity.name) else "squad"
            raise IllegalActionError(f"{entity.name} cannot join {side}: a {what} of {stranger.side} has that name")
        if entity.name in names.known["side"] and entity.name not in names.known["unit"]:
            raise IllegalActionError(f"{entity.name} cannot join {side}: a side has that name")


def _free_place(near: Point, placed: Sequence[Unit], field: Field) -> Point:
    def free(place: Point) -> bool:
        return all(distance(place, unit.at) > SPACING - 0.01 for unit in placed)

    return squad_places(near, 1, SPACING, field, free)[0]


def _within_strength(parts: Parts, side: str) -> Parts:
    """No `count` asks for more of the side's units than there now are."""
    groups, strength = groups_of(parts.units), sum(unit.side == side for unit in parts.units)

    def size(names: Sequence[str]) -> int:
        return len(chosen(names, parts.units, groups))

    objectives = [it.updated(count=min(it.count, strength)) if it.side == side else it for it in parts.objectives]
    triggers = [it.updated(when=_capped(it.when, size)) if isinstance(it.when, When) else it for it in parts.triggers]
    return unchecked_copy(parts, objectives=objectives, triggers=triggers)


def _capped(when: When, size: Callable[[Sequence[str]], int]) -> When:
    count = when.count and min(when.count, size(when.fallen))
    return unchecked_copy(when, count=count, any=tuple(_capped(it, size) for it in when.any))
