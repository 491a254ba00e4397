"""Reads an order from a line of text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from neotroops.common.checks import instance
from neotroops.common.errors import InvalidValueError, UnknownNameError
from neotroops.common.names import choose, normal, shown, unknown
from neotroops.model.entity import Entity, inventory_of
from neotroops.rules.varans.repair import repairables
from neotroops.skirmish.table.pausing import Turn, battle_of
from neotroops.skirmish.turn.knowledge import view
from neotroops.skirmish.turn.legality import seen_by_all
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.orders import FORMS, Order, quoted, wording
from neotroops.skirmish.world.units import Contact, Unit

LONGEST_ORDER = 50_000

_QUOTED = r'"(?:[^"]|"")*+"'
_TOKEN = re.compile(rf'{_QUOTED}|\((?:{_QUOTED}|[^()"])*+\)|[^\s",():]+|\S')
_NUMBER = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_POINT = re.compile(rf"\(?\s*({_NUMBER})\s*[,\s]\s*({_NUMBER})\s*\)?", re.IGNORECASE)
_SIGNED = re.compile(r"[+-]\d{1,9}")
_FLAGS = ("drugs", "spare_friends")
# What people type for short. A phrase of the action's own wording comes first.
_SHORT = {"to": ("to", "towards", "toward", "after a move to"), "target": ("at", "on", "to", "from"), "shots": ("rof",)}
_OTHER_WORDS = {"shoot": "attack", "fire": "attack", "go": "move", "walk": "move", "close": "shut"}

Words = list[str]


def parse_order(battle: Battle | Turn, text: str, *, side: str | None = None) -> Order:
    """Read an order as `str(order)` writes it: `parse_order(battle, "a1: attack guard 2 with chain gun")`.

    Letter case does not matter, and a name may be shortened while it stays unambiguous. The names in the order are
    looked up among those that the unit's side knows. Give `side` when a player typed the text: then only that side's
    units can be named before the colon. The order is not checked against the rules, which `can_order` does.
    """
    began = battle_of(battle)
    if len(instance("text", text, str)) > LONGEST_ORDER:
        raise InvalidValueError(f"an order may have {LONGEST_ORDER:,} characters at most, not {len(text):,}")
    name, action, rest = _head(text)
    unit = _unit(began, name, side)
    names = _Names(battle.view(unit.side) if isinstance(battle, Turn) else view(battle, unit.side), unit, action)
    try:
        return names.order(rest)
    except InvalidValueError:
        # A name such as Man at Arms may have been typed without its quotes.
        with suppress(InvalidValueError):
            return names.order(names.in_quotes(rest))
        if re.search(rf"\b(and|then) ({'|'.join(FORMS)})\b", rest, re.IGNORECASE):
            raise InvalidValueError("an order has one action, and its move comes last: 'open vault to vault'") from None
        raise


def _head(text: str) -> tuple[str, str, str]:
    """The unit's name, the action, and the rest of the text. The colon is optional."""
    tokens = list(_TOKEN.finditer(text))
    colons = [place + 1 for place, token in enumerate(tokens) if token[0] == ":"]
    for start in colons or range(1, len(tokens)):
        for words in (tokens[start : start + 2], tokens[start : start + 1]):
            typed = normal(" ".join(word[0] for word in words))
            if (action := _OTHER_WORDS.get(typed, typed)) in FORMS:
                name = text[: tokens[start - 1].start() if colons else words[0].start()]
                return _unquoted(name.strip()), action, text[words[-1].end() :]
    if colons and colons[0] < len(tokens):
        raise unknown("action", tokens[colons[0]][0], FORMS)
    raise InvalidValueError(f"an order names a unit and then an action, such as 'A1: wait', not {shown(text)}")


def _unit(battle: Battle, name: str, side: str | None) -> Unit:
    side = side if side is None else choose("side", side, battle.scenario.sides)
    units = {unit.name: unit for unit in battle.units if side in (None, unit.side)}
    return units[_spelled("unit", name, units, shown_in_errors=units if side else seen_by_all(battle))]


def _spelled(what: str, typed: str, known: Iterable[str], shown_in_errors: Iterable[str] | None = None) -> str:
    """The known name that was typed in full or else for short: the starts of some of its words, in their order."""
    spellings, wanted = {normal(it): it for it in reversed(list(known))}, normal(typed)
    if wanted in spellings:
        return spellings[wanted]
    public = list(reversed(spellings.values()) if shown_in_errors is None else shown_in_errors)
    for matches in (str.__eq__, str.startswith):
        found = [it for key, it in spellings.items() if wanted and _has_words(key, wanted, matches)]
        if len(found) == 1:
            return found[0]
        if found:
            listed = ", ".join([it for it in public if it in found][:12])
            raise UnknownNameError(f"{shown(typed)} could be more than one {what}{listed and ': '}{listed}")
    raise unknown(what, typed, public) if public else UnknownNameError(f"unknown {what} {shown(typed)}")


def _has_words(name: str, wanted: str, matches: Any = str.startswith) -> bool:
    words = iter(name.split())
    return all(any(matches(word, part) for word in words) for part in wanted.split())


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def _parts(action: str, words: Words) -> dict[str, Words]:
    """The words of each field, found by the phrases that introduce them."""
    templates = wording(action)
    phrases = {(*short.split(),): field for field, shorts in _SHORT.items() if field in templates for short in shorts}
    if "to" in templates and "from" not in templates.get("target", ""):
        phrases["to",] = "to"
    phrases |= {(*normal(text.partition("{")[0]).split(),): field for field, text in reversed(templates.items())}
    field = phrases.pop((), None) or next((it for it in ("target", "door", "to") if it in templates), "target")
    lowered, parts, place = [word.casefold() for word in words], dict[str, Words](), 0
    while place < len(words):
        phrase = next((it for size in (5, 4, 3, 2, 1) if (it := (*lowered[place : place + size],)) in phrases), ())
        word, following = words[place], "".join(words[place + len(phrase) :][:1])
        if phrase in (("at",), ("on",)):  # These introduce several fields, which their values tell apart.
            field = "modifiers" if _SIGNED.fullmatch(following) else "target"
        elif phrase:
            field = phrases[phrase]
        if phrase and [*parts] == ["target"] == [field] and "weapon" in templates and lowered[0] not in ("at", "on"):
            parts["weapon"] = parts.pop("target")  # As in "throw grenade at guard".
        if phrase and field in parts:
            raise InvalidValueError(f"the order gives its `{field}` twice")
        if phrase:
            parts[field] = []
        else:
            parts.setdefault("warhead" if word[0] == "(" and not _POINT.fullmatch(word) else field, []).append(word)
        place += len(phrase) or 1
    field = "target" if "target" in parts else "modifiers"
    if "at" in templates and _POINT.fullmatch(" ".join(parts.get(field, ()))):
        parts["at"] = parts.pop(field)
    if stray := [name for name, held in parts.items() if name not in templates or (name in _FLAGS) == bool(held)]:
        needs = FORMS[action].needs
        usage = [
            (("{}" if name in needs else "[{}]").format(text.format(name.upper()))) for name, text in templates.items()
        ]
        raise InvalidValueError(f"cannot read the order's `{stray[0]}`; it is written as: {action} {' '.join(usage)}")
    return parts


def _text(words: Words) -> str:
    return " ".join(map(_unquoted, words))


def _listed(words: Words, separators: tuple[str, ...] = (",", "and")) -> list[Words]:
    return [list(group) for between, group in groupby(words, lambda it: it.casefold() in separators) if not between]


class _Names:
    """What the orders of one unit can name."""

    def __init__(self, known: View, unit: Unit, action: str) -> None:
        self._unit, self._action, self._field = unit, action, known.field
        others: list[Unit | Contact] = [*known.enemies, *known.friends, *known.captives, *known.neutrals, *known.wrecks]
        self._entities = {it.name: it.entity for it in others}

    def order(self, text: str) -> Order:
        parts = _parts(self._action, _TOKEN.findall(text))
        aim = normal(_text(next(iter(_listed(parts.get("target", []))), [])))
        if aim.startswith("door ") and not any(_has_words(normal(it), aim) for it in self._entities):
            parts["door"] = parts.pop("target")
        if (
            self._action == "hack"
            and (place := _text(parts.get("door", []))) not in self._field.doors
            and place in self._field.zones
        ):
            del parts["door"]  # The zone is that of the side's objective.
        if "weapon" in FORMS[self._action].needs and "weapon" not in parts:
            if len(weapons := dict.fromkeys(it.name for it in self._unit.entity.weapons)) != 1:
                raise InvalidValueError(f"say which weapon, after `with`: {', '.join(weapons) or 'Unarmed'}")
            parts["weapon"] = [*map(quoted, weapons)]
        targets = [_spelled("unit", _text(it), self._entities) for it in _listed(parts.pop("target", []))]
        holders = [self._unit.entity, *(self._entities[name] for name in targets[:1])]
        fields = {field: self._value(field, words, holders) for field, words in parts.items()}
        return Order(self._unit.name, self._action, target=targets or None, **fields)  # type: ignore[arg-type]

    def _value(self, field: str, words: Words, holders: list[Entity]) -> Any:
        text, point = _text(words), _POINT.fullmatch(" ".join(words))
        match field:
            case "drugs" | "spare_friends":
                return True
            case "at" | "to" if point:
                return tuple(int(it) if re.fullmatch(r"[+-]?\d{1,9}", it) else float(it) for it in point.groups())
            case "to":
                return _spelled("place", text, [*self._field.zones, *self._field.doors, *self._entities])
            case "door":
                with suppress(UnknownNameError):
                    return choose("door", text, self._field.doors)
                with suppress(UnknownNameError):
                    return _spelled("door", re.sub(r"(?i)^door ", "", text), self._field.doors)
                return _spelled("door", text, self._field.doors)
            case "weapon":
                return [self._weapon(_text(it)) for it in _listed(words)]
            case "warhead":
                return _spelled("warhead", _unquoted(text[1:-1].strip()), _warheads(self._unit.entity))
            case "item" | "replacing":
                return _spelled("item", text, _items(holders))
            case "shots" | "cover" if re.fullmatch(r"\d{1,9}", text):
                return int(text)
            case "modifiers" if all(_SIGNED.fullmatch(it[0]) for it in _listed(words, (",",))):
                given = [(_text(it[1:]) or "modifier", int(it[0])) for it in _listed(words, (",",))]
                return {reason: sum(value for each, value in given if each == reason) for reason, _ in given}
        wanted = {"at": "a point such as (3, 4)", "modifiers": "a list such as +1 height"}.get(field, "a whole number")
        raise InvalidValueError(f"the order's `{field}` must be {wanted}, not {shown(text)}")

    def _weapon(self, typed: str) -> str:
        entity = self._unit.entity
        inventory = inventory_of(entity)
        names = {inventory.names[index]: weapon.name for index, weapon in inventory.weapons.items()}
        with suppress(UnknownNameError):
            found = inventory.weapon(typed)
            full = [*names, *names.values(), *(f"{found.warhead} {name}" for name in (*names, *names.values()))]
            return choose("weapon", typed, full)
        return _spelled("weapon", typed, [*names, "Unarmed"])

    def in_quotes(self, text: str) -> str:
        own = inventory_of(self._unit.entity).names
        names = [it for it in (*self._entities, *self._field.zones, *self._field.doors, *own) if quoted(it) != it]
        awkward = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or _QUOTED
        pattern = re.compile(rf"({_QUOTED})|(?<!\w)(?:{awkward})(?!\w)", re.IGNORECASE)
        return pattern.sub(lambda found: found[1] or quoted(found[0]), text)


def _warheads(entity: Entity) -> Iterator[str]:
    return (item.warhead for item in entity.items if item.warhead)


def _items(holders: Iterable[Entity]) -> Iterator[str]:
    for entity in holders:
        yield from (*inventory_of(entity).names, *(item.name for item in entity.items), *repairables(entity))
