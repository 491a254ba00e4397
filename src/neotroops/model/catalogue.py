"""The kinds of entry in a ruleset's catalogue."""

from collections.abc import Iterator
from typing import Annotated, Literal

import attrs

from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Origin
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.model.hit import Explosion, Hit, tagged
from neotroops.model.sections import Few
from neotroops.model.tags import Tags, as_tags

Form = Literal["grenade", "rocket", "missile", "charge"]
System = Literal["cloak", "sensors", "mapper", "computer", "filters"]
Change = Annotated[float, Between(-100_000, 100_000)]

STANDARD_WARHEAD = "HE"


@frozen
class Weapon(Value):
    """A weapon or a tool. It deals a `hit` or a `blast`, or `fires` warheads of one form; a plain tool does none.

    `ammo` counts turns of fire for a gun and warheads for a launcher. Without it a gun never runs out, and a
    launcher uses what its bearer carries. A launcher comes loaded with the named `warhead`, whose explosion a
    ruleset fills in as `blast`. `explodes` is what the weapon does when equipment damage sets it off.

    `mount` says where a varan carries it: on an arm as a "tool", in `size` slots, or as `size` packs of an ammo
    slot (used once). It cannot carry an "npc" weapon, and a "natural" one is no equipment at all. A `heavy` one
    costs agility, and a varan may have two of a `paired` one. Its `tags` reach its hits.
    """

    name: Name
    range: Measure | None = None
    rate_of_fire: Annotated[int, Between(1, 1_000)] = 1
    hit: Hit | None = None
    blast: Explosion | None = None
    fires: Form | None = None
    warhead: Name = STANDARD_WARHEAD
    ammo: Annotated[int, Between(1, 10_000)] | None = None
    melee: bool = False
    thrown: bool = False
    rapid: bool = False
    limited: bool = False
    slow: bool = False
    tracking: bool = False
    energy: bool = False
    explodes: Explosion | None = None
    super_safe: bool = False
    heat_susceptible: bool = False
    electric_susceptible: bool = False
    mount: Literal["slot", "tool", "pack", "natural", "npc"] = "slot"
    size: Few = 1
    heavy: bool = False
    paired: bool = False
    extinguisher: bool = False
    origin: Origin = "user"
    tags: Tags = attrs.field(default=(), converter=as_tags)

    def _faults(self) -> Iterator[str | Fault]:
        if self.hit and (self.blast or self.fires):
            yield Fault(("hit",), 'cannot go with `blast` or `fires`; in a file, hit = "none" takes it away')
        if self.melee and (self.range is not None or self.thrown or self.slow):
            yield Fault(("melee",), "cannot go with a range, `thrown` or `slow`")
        if self.offensive and not self.melee and not self.range:
            yield Fault(("range",), "must be above 0, unless `melee` is true")
        if not self.offensive and (self.melee or self.range is not None):
            yield Fault(("hit",), "is required, or else `blast` or `fires`")
        if self.tracking and not self.slow:
            yield Fault(("tracking",), "applies only to a `slow` projectile")
        if self.rapid and not self.hit:
            yield Fault(("rapid",), "applies only to a weapon with a `hit`")
        if self.fires and self.explodes:
            yield Fault(("explodes",), "does not apply to a launcher, which explodes as its warheads")
        if self.mount == "pack" and (self.ammo or self.fires or not self.offensive):
            yield Fault(("mount",), "a pack weapon is used once: it needs a `hit` or `blast`, and no `ammo` or `fires`")

    @property
    def offensive(self) -> bool:
        """Whether it can attack at all."""
        return bool(self.hit or self.blast or self.fires)


@frozen
class Warhead(Value):
    """One kind of warhead, and its explosion in each form it comes in. Its `tags` reach its hits."""

    name: Name
    grenade: Explosion | None = None
    rocket: Explosion | None = None
    missile: Explosion | None = None
    charge: Explosion | None = None
    origin: Origin = "user"
    tags: Tags = attrs.field(default=(), converter=as_tags)


def explosion_in(warhead: Warhead, form: Form) -> Explosion | None:
    explosion: Explosion | None = getattr(warhead, form)
    return explosion and tagged(explosion, warhead.tags)


@frozen
class Armor(Value):
    """`save` modifies armor saves, `points` absorb hit points, and `load` raises a varan's load level.

    One who is `unarmored` normally gets no save, and is out of action once hurt. Its `tags` reach its wearer.
    """

    save: Bonus = 0
    points: Count = 0
    load: Count = 0
    unarmored: bool = False
    name: Name = "armor"
    origin: Origin = "user"
    tags: Tags = attrs.field(default=(), converter=as_tags)


UNARMORED = Armor(save=-1, unarmored=True, name="unarmored", origin="published")
NO_BONUS = Armor(origin="published")


@frozen
class BoostUp(Value):
    """What one boost-up adds to a varan, after load: its `tags` too."""

    name: Name
    hit_points: Bonus = 0
    armor_points: Bonus = 0
    save: Bonus = 0
    agility: Bonus = 0
    melee: Bonus = 0
    sensors: Bonus = 0
    ranged: Bonus = 0
    thrown: Bonus = 0
    attacks: Bonus = 0
    move: Change = 0
    jump: Change = 0
    lift: Change = 0
    origin: Origin = "user"
    tags: Tags = attrs.field(default=(), converter=as_tags)


@frozen
class Effect(Value):
    """What one row of a damage table does.

    `hit_points` is a change, so 0 or less. `equipment` and `electronics` count further rolls, and `system` damages
    that system outright. The changes to `agility`, `sensors`, `attacks` and `move` last for the mission.
    """

    name: Name
    hit_points: Annotated[int, Between(-10_000, 0)] = 0
    wound: Literal["limb", "head", "drive"] | None = None
    equipment: Annotated[int, Between(0, 100)] = 0
    electronics: Annotated[int, Between(0, 100)] = 0
    system: System | None = None
    agility: Bonus = 0
    sensors: Bonus = 0
    attacks: Bonus = 0
    move: Change = 0
    ignites: bool = False
    disables: bool = False
    origin: Origin = "user"
