"""Named sides, each against all the others: what the fights of the smaller games share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Protocol, TypeVar

from neotroops.common.catalog import Catalog
from neotroops.common.checks import LONGEST_NAME, refusal
from neotroops.common.errors import Fault, IllegalActionError
from neotroops.common.names import choose, normal


class Fighter(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def in_action(self) -> bool: ...


F = TypeVar("F", bound=Fighter)
T = TypeVar("T")


def in_name_order(sides: Mapping[str, Sequence[F]]) -> Mapping[str, Sequence[F]]:
    # Equal fights must use their dice in the same order.
    return Catalog(sorted(sides.items(), key=lambda side: normal(side[0])))


def side_faults(sides: Mapping[str, Sequence[Fighter]], noun: str, most: int) -> Iterator[Fault]:
    if len(sides) < 2:
        yield Fault(("sides",), f"must be 2 or more, not {len(sides)}")
    for side, fighters in sides.items():
        if not fighters:
            yield Fault(("sides", side), f"must have at least one {noun}")
    if (total := len(everybody(sides))) > most:
        yield Fault(("sides",), f"may have {most:,} {noun}s at most, not {total:,}")


def everybody(sides: Mapping[str, Sequence[F]]) -> tuple[F, ...]:
    return tuple([fighter for fighters in sides.values() for fighter in fighters])


def side_of_each(sides: Mapping[str, Sequence[Fighter]]) -> tuple[str, ...]:
    return tuple([side for side, fighters in sides.items() for _ in fighters])


def regrouped(sides: Mapping[str, Sequence[F]], fighters: Iterable[F]) -> Mapping[str, Sequence[F]]:
    """The same sides with these fighters, given in the order of `everybody`."""
    left = iter(fighters)
    return Catalog([(side, tuple([next(left) for _ in members])) for side, members in sides.items()])


def standing(sides: Mapping[str, Sequence[Fighter]]) -> list[str]:
    """The sides that have somebody in action."""
    return [side for side, fighters in sides.items() if any(fighter.in_action for fighter in fighters)]


def told_apart(fighters: Sequence[Fighter]) -> tuple[str, ...]:
    """A different name for each. Those who share one are numbered, past any number that is another's own."""
    bearers = Counter(normal(fighter.name) for fighter in fighters)
    taken, numbers, names = set(bearers), {name: count(1) for name in bearers}, []
    for fighter in fighters:
        name, key = fighter.name, normal(fighter.name)
        while bearers[key] > 1 and normal(name) in taken:
            name = f"{fighter.name[: LONGEST_NAME - 6]} {next(numbers[key])}"
        taken.add(normal(name))
        names.append(name)
    return tuple(names)


def target_among(target: int | str, enemies: Sequence[str], attacker: str) -> int:
    """The place of an order's target, given by index or by name, among the names of the enemies."""
    if isinstance(target, str):
        return enemies.index(target if target in enemies else choose(f"target for {attacker}:", target, enemies))
    if target >= len(enemies):
        known = f"its enemies are 0 to {len(enemies) - 1}" if enemies else "it knows of no enemy"
        raise IllegalActionError(f"{attacker} has no target {target}: {known}")
    return target


def for_each_side(what: str, given: T | Mapping[str, T], sides: Mapping[str, object], default: T) -> tuple[T, ...]:
    """Each side's function, from one for all or from a dict of them by side."""
    listed = given.items() if isinstance(given, Mapping) else [(side, given) for side in sides]
    by_side = Catalog([(choose("side", side, sides), function) for side, function in listed])
    for function in by_side.values():
        if not callable(function):
            raise refusal(what, "a function of a Situation, or a dict of them by side", function)
    return tuple([by_side.get(side, default) for side in sides])
