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
    point: Literal["damaged", "end_turn"],
    entity: Entity,
    *arguments: object,
    by: str | None,
    dice: Dice,
) -> Entity:
    """The entity once every mechanic has had it in turn. The log says what each one changed."""
    for mechanic in rules.mechanics:
        if getattr(mechanic, point) and (entity.alive or point == "damaged"):
            after = _call(
                mechanic, point, entity, *arguments, dice=signed(dice, entity.name, mechanic.name, "mechanic")
            )
            if not isinstance(after, Entity) or after.name != entity.name:
                found = repr(after.name) if isinstance(after, Entity) else shown(after)
                raise _blame(
                    mechanic, point, f"must return the entity {entity.name!r}, changed or not, and not {found}"
                )
            if after != entity:
                text, change = "is affected by {mechanic}: {change}", _Change(entity, after)
                dice.note(text, who=entity.name, kind="mechanic", mechanic=mechanic.name, change=change, by=by)
            entity = after
    return entity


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
