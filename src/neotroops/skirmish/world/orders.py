"""What a unit is told to do in one turn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, Protocol

import attrs

from neotroops.common.checks import Between, Bonus, Count, Name, Positive
from neotroops.common.errors import Fault
from neotroops.common.names import normal
from neotroops.common.value import Value, frozen
from neotroops.skirmish.world.geometry import Point

ActionName = Literal[
    "wait",
    "move",
    "run",
    "attack",
    "aim",
    "track",
    "throw",
    "plant",
    "prepare",
    "parry",
    "shut down",
    "start up",
    "cloak",
    "uncloak",
    "drugs",
    "extinguish",
    "first aid",
    "repair",
    "hand over",
    "move slot",
    "move ammo",
    "open",
    "shut",
    "lock",
    "hack",
    "extract",
]

# The fields that only some actions take, as they are worded.
_WORDING = {
    "item": "{}",
    "door": "the door {}",
    "target": "{}",
    "at": "the spot {}",
    "weapon": "with {}",
    "warhead": "({})",
    "replacing": "in place of {}",
    "shots": "at ROF {}",
    "cover": "against cover {}",
    "modifiers": "at {}",
    "spare_friends": "unless it hurts friends",
    "to": "after a move towards {}",
}


# A name that could be mistaken for the wording, or for a list or a place, is written in quotes.
_PLAIN = re.compile(r"(?![\d.eE -]+$)\w[\w'./-]*(?: [\w'./-]+)*")
_RESERVED = re.compile(
    r"\b(?:after|against|and|at|for|from|in|of|on|rof|the door|the spot|to|towards?|unless|with)\b", re.IGNORECASE
)


class Form(Protocol):
    """The fields that an action `needs`, the further ones that it `takes`, and the weapon meant if none is named."""

    needs: tuple[str, ...]
    takes: tuple[str, ...]
    usual_weapon: str | None
    shares_fire: bool
    wording: Mapping[str, str]


# Each action enters itself as it is defined, in turn/actions.
FORMS: dict[str, Form] = {}


def _single(names: str | Sequence[str] | None) -> str | Sequence[str] | None:
    return names[0] if isinstance(names, tuple) and len(names) == 1 else names


@frozen
class Order(Value):
    """One unit's whole turn: `Order("A1", "attack", weapon="chain gun", target="Guard", to=(10, 0))`.

    The unit moves towards `to` by the shortest open route, as far as its move allows, and then acts. `to` is a point,
    or the name of a zone, a door or a unit that its side can see. If only a closed door leads there, the unit walks up
    to that door. The skirmish page of the manual lists the actions and the fields that each takes.

    An attack names a `target`, a list of targets that share the shots, a spot (`at`) or a `door`. With none of these,
    it goes for the nearest enemy in reach. `weapon` may be a list for a unit that uses several. `shots`, `warhead` and
    `modifiers` are as in `plan_attack`. `cover` is the target's, if better than the field's. With `spare_friends`,
    the unit holds its fire if the blast would reach its own side. `drugs=True` adds a dose to any order.

    `str(order)` writes the order as a line of text, which `parse_order` reads.
    """

    unit: Name
    action: ActionName = "wait"
    weapon: Name | Sequence[Name] | None = attrs.field(default=None, converter=_single)
    target: Name | Annotated[Sequence[Name], Between(0, 100)] | None = attrs.field(default=None, converter=_single)
    at: Point | None = None
    to: Point | Name | None = None
    shots: Positive | None = None
    warhead: Name | None = None
    cover: Count = 0
    modifiers: Mapping[str, Bonus] | None = None
    drugs: bool = False
    spare_friends: bool = False
    item: Name | None = None
    door: Name | None = None
    replacing: Name | None = None

    def _faults(self) -> Iterator[str | Fault]:
        form = FORMS[self.action]
        for name in _WORDING:
            if not getattr(self, name):
                if name in form.needs:
                    yield Fault((name,), f"is needed to {self.action}")
            elif name not in form.needs and name not in form.takes:
                yield Fault((name,), f"does not go with {self.action!r}")
        if self.target and self.at:
            yield "give a `target` or a spot to aim `at`, not both"
        if self.door and (self.target or self.at):
            yield "a `door` is attacked in place of a `target` or a spot to aim `at`"
        if isinstance(self.target, tuple):
            if not self.target:
                yield Fault(("target",), "is an empty list; leave it out to attack the nearest enemy")
            elif not form.shares_fire:
                yield Fault(("target",), f"must be one unit to {self.action}")
            elif len(set(map(normal, self.target))) < len(self.target):
                yield Fault(("target",), "names a unit twice")

    @property
    def weapons(self) -> tuple[str, ...]:
        """The weapons named, or the usual one for a throw or a charge."""
        weapon = self.weapon or FORMS[self.action].usual_weapon or ()
        return (weapon,) if isinstance(weapon, str) else tuple(weapon)

    @property
    def targets(self) -> tuple[str, ...]:
        """The targets named: none, one or several."""
        return (self.target,) if isinstance(self.target, str) else tuple(self.target or ())

    def __str__(self) -> str:
        parts = [
            text.format(_worded(held)) for name, text in wording(self.action).items() if (held := getattr(self, name))
        ]
        return " ".join([f"{quoted(self.unit)}: {self.action}", *parts])


def wording(action: str) -> dict[str, str]:
    """How each field that an action takes is written, in order."""
    form = FORMS[action]
    own = {name: form.wording.get(name, text) for name, text in _WORDING.items() if name in form.needs + form.takes}
    return own | {"drugs": "and take a dose"}


def quoted(name: str) -> str:
    return name if _PLAIN.fullmatch(name) and not _RESERVED.search(name) else '"{}"'.format(name.replace('"', '""'))


def _worded(held: object) -> str:
    if isinstance(held, Mapping):
        return ", ".join(f"{value:+} {quoted(reason)}" for reason, value in held.items())
    if isinstance(held, tuple) and isinstance(held[0], str):
        return f"{', '.join(map(quoted, held[:-1]))} and {quoted(held[-1])}"
    if isinstance(held, tuple):
        return "({}, {})".format(*(repr(it + 0).removesuffix(".0") for it in held))
    return quoted(held) if isinstance(held, str) else str(held)
