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
    """A weapon or a tool. It deals a `hit` or a `blast`, or it `fires` warheads. A plain tool does none of these.

    `ammo` counts turns of fire for a gun, and warheads for a launcher. Without `ammo`, a gun never runs out, and a
    launcher uses the warheads that its owner carries. A launcher comes loaded with the named `warhead`, whose explosion
    the ruleset stores in `blast`. `explodes` is the explosion when equipment damage sets the weapon off.

    A `rapid` weapon multiplies its hits on a dense group. A `limited` one cannot fire beyond `range`. A `slow`
    projectile can be dodged, unless it is `tracking` and has locked on. An `energy` weapon gives off heat until it is
    shut down. A `super_safe` weapon has a bonus against equipment damage, and a `heat_susceptible` or
    `electric_susceptible` one explodes more easily from hits of that kind.

    `mount` says where a varan carries it: a "slot" weapon fills `size` slots, a "tool" goes on an arm, and a "pack"
    weapon is used once and takes `size` packs of an ammo slot. A varan cannot carry an "npc" weapon, and a "natural"
    one is not equipment. A `heavy` weapon lowers agility, and a varan may have two of a `paired` one. The weapon's hits
    have its `tags`.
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
            yield Fault(("hit",), 'cannot go with `blast` or `fires`; in a file, hit = "none" removes it')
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
        """Whether it can attack."""
        return bool(self.hit or self.blast or self.fires)


@frozen
class Warhead(Value):
    """A kind of warhead, with its explosion as a grenade, rocket, missile or charge. Its hits have its `tags`."""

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
    """`save` modifies armor saves, `points` absorb lost hit points, and `load` raises a varan's load level.

    An `unarmored` entity normally gets no save, and any damage puts it out of action. The wearer has the armor's
    `tags`.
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
    """What one boost-up adds to a varan's attributes, after the effect of load. The varan also gets its `tags`."""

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
    """What one result of a damage table does.

    `hit_points` is a change, so it is 0 or less. `equipment` and `electronics` are numbers of further damage rolls, and
    `system` damages that system without a roll. Changes to `agility`, `sensors`, `attacks` and `move` last for the
    mission. `ignites` sets the entity on fire, and `disables` puts it out of action.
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
