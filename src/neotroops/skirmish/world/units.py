"""An entity on the field."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import islice
from typing import Any, Literal

import attrs

from neotroops.common.checks import Count, Measure, Name, Positive, instance, number, whole
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.value import Record, Value, frozen, unchecked_copy, using_earlier
from neotroops.model.entity import Entity
from neotroops.rules.combat.ammo import has_extinguisher
from neotroops.skirmish.world.field import Field, open_between
from neotroops.skirmish.world.geometry import Point, formation
from neotroops.skirmish.world.tasks import Task
from neotroops.skirmish.world.terrain import Wall

MOST_UNITS = 5_000
# Wide enough that a squad is not a dense group under the standard rules.
SPACING = 2.5

TacticsName = Literal["hold", "advance", "assault", "pursue objectives"]


@frozen
class Arrival(Value):
    """When a unit first acts: on a `turn`, so many turns `after_alarm` is raised by its side, or after a `trigger`."""

    turn: Positive | None = None
    after_alarm: Count | None = None
    trigger: Name | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if [self.turn, self.after_alarm, self.trigger].count(None) != 2:
            yield "give exactly one of `turn`, `after_alarm` and `trigger`"


@frozen
class Job(Value):
    """Work of several turns that has been begun: its `action`, on `what` item or door, and with which `target`.

    `seconds` have gone into it. Each of the `stages` ahead is the second at which it ends, and whether it succeeds.
    """

    action: Name
    what: Name
    target: Name | None = None
    seconds: Measure = 0
    stages: Sequence[tuple[Measure, bool]] = ()


def _renamed(entity: Entity, unit: "Unit") -> Entity:
    return entity if entity.name == unit.name else entity.updated(name=unit.name)


@frozen
class Unit(Value):
    """An entity with a side and a place. The entity takes the unit's name.

    `tactics` names the shipped tactics that play it. By default it pursues its side's objectives, or advances if there
    are none. A `task` tells those tactics what this unit is to do. `spread` is how many metres from `at` it may start,
    if that differs from the scenario's. A `prepared` unit is on its guard even before the alarm. A varan has a
    `computer` to hack with, and others may. A `captive` does nothing, sees nothing and is no target, until a friend
    ends a turn within reach.

    The battle keeps the rest: its `status`; the sides that see it now (`seen_by`) and where others last did
    (`last_seen`); the `last_weapon` it used; whom it is `tracking`; the `jobs` under way, repairs to it among them; and
    its `post`, if it began elsewhere than the scenario says.
    """

    name: Name
    side: Name
    entity: Entity = attrs.field(converter=using_earlier(_renamed))
    at: Point
    tactics: TacticsName | None = None
    arrives: Arrival | None = None
    prepared: bool = False
    computer: bool = False
    status: Literal["present", "waiting", "extracted", "removed"] = "present"
    seen_by: Sequence[Name] = ()
    last_seen: Sequence[tuple[Name, Point]] = ()
    last_weapon: Name | None = None
    tracking: Name | None = None
    jobs: Sequence[Job] = ()
    task: Task | None = None
    spread: Measure | None = None
    captive: bool = False
    post: Point | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if self.status == "waiting" and self.arrives is None:
            yield Fault(("status",), "cannot be waiting without `arrives`")
        if not all(job.stages for job in self.jobs):
            yield Fault(("jobs",), "must each have a stage ahead")

    @property
    def active(self) -> bool:
        """Whether it is on the field, in action and no captive."""
        return self.status == "present" and not self.captive and self.entity.in_action

    @property
    def can_hack(self) -> bool:
        """Whether it has a working computer."""
        return (self.computer or self.entity.kind == "varan") and not self.entity.condition.damage_to("computer")

    @property
    def can_extinguish(self) -> bool:
        """Whether it has a working extinguisher."""
        return has_extinguisher(self.entity)


@frozen
class Contact(Record):
    """What a side sees of a unit that it does not command."""

    name: str
    side: str
    entity: Entity
    at: Point
    captive: bool = False


_BLANK = Unit("nobody", "nobody", Entity("nobody"), (0, 0))


def as_unit(contact: Contact) -> Unit:
    """A unit that holds no more than the contact does."""
    return unchecked_copy(
        _BLANK, name=contact.name, side=contact.side, entity=contact.entity, at=contact.at, captive=contact.captive
    )


def are_enemies(side: str, unit: Unit, neutral: Container[str]) -> bool:
    return unit.side != side and not unit.captive and side not in neutral and unit.side not in neutral


def hidden_from(unit: Unit, side: str) -> bool:
    """Whether its cloak hides it from a side, in sight or not."""
    return unit.entity.cloak and side not in unit.seen_by and unit.entity.cloaked


def as_new(unit: Unit) -> Unit:
    """Without what a battle has kept on it."""
    kept = {"seen_by": (), "last_seen": (), "last_weapon": None, "tracking": None, "jobs": (), "post": None}
    return unchecked_copy(unit, status="present", **kept)


def squad(
    name: str,
    side: str,
    entity: Entity,
    at: Point,
    *,
    count: int,
    spacing: float = SPACING,
    walls: Sequence[Wall] = (),
    **details: Any,
) -> tuple[Unit, ...]:
    """Like units named "Guard 1", "Guard 2" and so on, round a point and on its side of any `walls`.

    `details` are further arguments of Unit.
    """
    leader = Unit(instance("name", name, str), side, entity, at).updated(**details)
    places = squad_places(leader.at, whole("count", count, 1, MOST_UNITS), number("spacing", spacing, 0), Field(walls))
    return tuple(leader.updated(name=f"{name} {index}", at=place) for index, place in enumerate(places, 1))


def squad_places(
    centre: Point, count: int, spacing: float, field: Field, free: Callable[[Point], bool] = bool
) -> list[Point]:
    tried = filter(free, islice(formation(centre, spacing), 10 * count + 100))
    places = list(islice((it for it in tried if field.can_stand(it) and open_between(field, centre, it)), count))
    if len(places) < count:
        raise InvalidValueError(f"the walls leave no room for {count} at {list(centre)}, {spacing:g} m apart")
    return places
