"""Calling a ruleset's mechanics. What they return is checked, and any error names the mechanic."""

from collections.abc import Mapping
from typing import Any, Literal

from neotroops.chance.dice import Dice
from neotroops.chance.modifiers import situational
from neotroops.chance.relays import signed
from neotroops.common.errors import InvalidValueError, LimitError, NeedDice, NeoTroopsError, OddsError
from neotroops.common.names import shown
from neotroops.common.value import arguments_of
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit
from neotroops.model.mechanic import Mechanic
from neotroops.model.ruleset import Ruleset


def modifiers_from(rules: Ruleset, point: Literal["attack", "save"], *arguments: object) -> list[tuple[int, str]]:
    """What every mechanic adds to a test, as (value, reason)."""
    parts: list[tuple[int, str]] = []
    for mechanic in rules.mechanics:
        if getattr(mechanic, point):
            returned = _call(mechanic, point, *arguments)
            if not isinstance(returned, Mapping):
                wanted = 'modifiers by reason, such as {"piercing": -1} or {}'
                raise _blame(mechanic, point, f"must return {wanted}, not {shown(returned)}")
            try:
                parts += situational(returned) if returned else ()
            except InvalidValueError as error:
                raise _blame(mechanic, point, f"returned bad {error}") from None
    return parts


def affected(
    rules: Ruleset,
    point: Literal["damaged", "attacked", "end_turn"],
    entity: Entity,
    *arguments: object,
    by: str | None,
    dice: Dice,
) -> Entity:
    """The entity after each mechanic's function, in order. The log says what each one changed."""
    for mechanic in rules.mechanics:
        if getattr(mechanic, point) and (entity.alive or point == "damaged"):
            own = signed(dice, entity.name, mechanic.name, "mechanic")
            entity = _changed(mechanic, point, entity, _call(mechanic, point, entity, *arguments, dice=own), by, dice)
    return entity


def intercepted(rules: Ruleset, entity: Entity, hit: Hit, by: str | None, dice: Dice) -> tuple[Entity, Hit | None]:
    """The entity, and what is left of a hit, after each `incoming` function."""
    for mechanic in rules.mechanics:
        if mechanic.incoming and entity.alive:
            own = signed(dice, entity.name, mechanic.name, "mechanic")
            returned = _call(mechanic, "incoming", entity, hit, dice=own)
            if not (isinstance(returned, tuple) and len(returned) == 2 and isinstance(returned[1], Hit | None)):
                raise _blame(mechanic, "incoming", f"must return (entity, Hit or None), not {shown(returned)}")
            entity, left = _changed(mechanic, "incoming", entity, returned[0], by, dice), returned[1]
            if left != hit:
                change = f"a {hit} hit " + (f"becomes {left}" if left else "is stopped")
                _note(mechanic, entity, change, by, dice)
            if left is None:
                return entity, None
            hit = left
    return entity, hit


def _changed(mechanic: Mechanic, point: str, entity: Entity, after: object, by: str | None, dice: Dice) -> Entity:
    if not isinstance(after, Entity) or after.name != entity.name:
        found = repr(after.name) if isinstance(after, Entity) else shown(after)
        raise _blame(mechanic, point, f"must return the entity {entity.name!r}, changed or not, and not {found}")
    if after != entity:
        _note(mechanic, entity, _Change(entity, after), by, dice)
    return after


def _note(mechanic: Mechanic, entity: Entity, change: object, by: str | None, dice: Dice) -> None:
    text = "is affected by {mechanic}: {change}"
    dice.note(text, who=entity.name, kind="mechanic", mechanic=mechanic.name, change=change, by=by)


def _call(mechanic: Mechanic, point: str, *arguments: object, **dice: Dice) -> object:
    try:
        return getattr(mechanic, point)(*arguments, **dice)
    except (NeedDice, OddsError, LimitError):  # These come from the dice, and are meant for whoever gave them.
        raise
    except Exception as error:
        raise _blame(mechanic, point, f"raised {type(error).__name__}: {error}") from error


def _blame(mechanic: Mechanic, point: str, fault: str) -> NeoTroopsError:
    # Not one of the subclasses, which callers take to mean that an attack or an order is not allowed.
    return NeoTroopsError(f"the `{point}` function of the mechanic {mechanic.name!r} {fault}")


class _Change:
    """What differs between two states of an entity, put into words only if there is a log."""

    def __init__(self, before: Entity, after: Entity) -> None:
        self.before, self.after = before, after

    def __str__(self) -> str:
        was, now = _facts(self.before), _facts(self.after)
        pairs = [(name, was.get(name, 0), now.get(name, 0)) for name in was | now]
        return ", ".join(_in_words(name, old, new) for name, old, new in pairs if old != new)


def _in_words(name: str, old: object, new: object) -> str:
    if isinstance(new, bool):
        return f"{'now' if new else 'no longer'} {name}"
    return f"{name} {old} -> {new}" if isinstance(new, int | float) else f"{name} changed"


def _facts(entity: Entity) -> dict[str, Any]:
    fields = arguments_of(entity) | arguments_of(entity.condition) | {"condition": None, "counters": None}
    counters = {f"{name} counter": count for name, count in entity.condition.counters.items()}
    return {name.replace("_", " "): value for name, value in fields.items()} | counters | {"gear": entity.items}
