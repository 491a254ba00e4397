"""A character, and the fixed values that follow from their traits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypedDict, Unpack

import attrs

from neotroops.aberrant.traits import ATTRIBUTES, DAMAGE_TYPES, Armor, Attribute, Dots, Power, Rating, Shift, Weapon
from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Count, Measure, Name
from neotroops.common.errors import Fault
from neotroops.common.names import choose, normal, unknown
from neotroops.common.value import Value, frozen, unchecked_copy

ABILITIES = ("athletics", "brawl", "melee", "firearms", "gunnery", "resistance", "medicine")
DEFENCES = ("passive", "dodge", "parry")
MOST_ACTIONS = 10_000

Tally = Annotated[int, Between(0)]


def _in_order(names: Sequence[str]) -> Sequence[str]:
    return tuple(sorted(set(map(normal, names))))


@frozen
class Condition(Value):
    """What changes in play: levels of damage, the qualities that apply now, and what has happened this turn.

    `rested` is the seconds already spent on healing the next level. Changing the wounds resets it.
    """

    bashing: Tally = 0
    lethal: Tally = 0
    aggravated: Tally = 0
    armor_damage: Count = 0
    qualities: Sequence[Name] = attrs.field(default=(), converter=_in_order)
    actions: Count = 0
    defence_lost: Count = 0
    rested: Tally = 0

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        copy = super().updated(**changes)
        return copy if "rested" in changes or _wounds(copy) == _wounds(self) else unchecked_copy(copy, rested=0)


def _wounds(condition: Condition) -> tuple[int, int, int]:
    return condition.bashing, condition.lethal, condition.aggravated


class ConditionChanges(TypedDict, total=False):
    bashing: int
    lethal: int
    aggravated: int
    armor_damage: int
    qualities: Sequence[str]
    actions: int
    defence_lost: int
    rested: int


@frozen
class Character(Value):
    """A baseline, a psion (`psi`), a nova (`quantum`), or anything else that can be hit, such as a car.

    `qualities` maps each quality to its attribute; one counts while the condition lists it. `action_reduction` is
    points of multiple-action penalty reduction. `movement`, in metres a turn, only sets a unit's mobility.
    """

    name: Name
    strength: Rating = 2
    dexterity: Rating = 2
    stamina: Rating = 2
    perception: Rating = 2
    intelligence: Rating = 2
    wits: Rating = 2
    appearance: Dots = 2
    manipulation: Rating = 2
    charisma: Rating = 2
    willpower: Dots = 3
    quantum: Dots = 0
    psi: Dots = 0
    mega_strength: Dots = 0
    mega_dexterity: Dots = 0
    mega_stamina: Dots = 0
    mega_perception: Dots = 0
    mega_intelligence: Dots = 0
    mega_wits: Dots = 0
    mega_appearance: Dots = 0
    mega_manipulation: Dots = 0
    mega_charisma: Dots = 0
    athletics: Dots = 0
    brawl: Dots = 0
    melee: Dots = 0
    firearms: Dots = 0
    gunnery: Dots = 0
    resistance: Dots = 0
    medicine: Dots = 0
    other_abilities: Mapping[str, Dots] = attrs.field(default=Catalog())
    qualities: Mapping[str, Attribute] = attrs.field(default=Catalog())
    powers: Sequence[Power] = ()
    weapons: Sequence[Weapon] = ()
    armor: Armor | None = None
    size: Shift = 0
    movement: Measure = 14
    extra_health_levels: Count = 0
    action_reduction: Dots = 0
    high_pain_tolerance: bool = False
    low_pain_tolerance: bool = False
    pain_editor: bool = False
    condition: Condition = Condition()

    def _faults(self) -> Iterator[str | Fault]:
        taken = set(ABILITIES)
        for field, names in ("other_abilities", self.other_abilities), ("powers", [p.name for p in self.powers]):
            for name in names:
                if normal(name) in taken or (field == "powers" and normal(name) in DEFENCES):
                    yield Fault((field,), f"{name!r} is already the name of an ability, a power or a defence")
                taken.add(normal(name))
        for index, weapon in enumerate(self.weapons):
            if normal(weapon.ability) not in taken:
                yield Fault(("weapons", index), str(unknown("ability or power", weapon.ability, sorted(taken))))
            if any(normal(other.name) == normal(weapon.name) and other != weapon for other in self.weapons[:index]):
                yield Fault(("weapons", index), f"{weapon.name!r} is already the name of a different weapon")
        for quality in self.condition.qualities:
            if quality not in self.qualities:
                yield Fault(("condition", "qualities"), str(unknown("quality", quality, self.qualities)))
        if self.damage > track_length(self):
            yield Fault(("condition",), f"damage must be {track_length(self)} levels at most, not {self.damage}")
        if self.condition.armor_damage and self.armor is None:
            yield Fault(("condition", "armor_damage"), f"must be 0 without armor, not {self.condition.armor_damage}")

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed.

        A character dies if the change shortens the health track to their damage. Only changing the wounds revives one.
        """
        condition = changes.get("condition", self.condition)
        if not (self.damage and isinstance(condition, Condition) and _wounds(condition) == _wounds(self.condition)):
            return super().updated(**changes)
        unhurt = super().updated(**changes | {"condition": condition.updated(bashing=0, lethal=0, aggravated=0)})
        room = track_length(unhurt)
        wounds = filled_track(condition, room, 0 if self.alive else max(0, room - self.damage), "lethal")
        return unchecked_copy(unhurt, condition=condition.updated(**wounds))

    def with_condition(self, **changes: Unpack[ConditionChanges]) -> Self:
        """A checked copy in another condition: `with_condition(lethal=3)`, `with_condition(qualities=["quick"])`."""
        return self.updated(condition=self.condition.updated(**changes))

    def attribute(self, name: str) -> int:
        """An attribute as a pool counts it: its dots, and 1 more while a quality applies."""
        return self._dots[name if name in ATTRIBUTES else choose("attribute", name, ATTRIBUTES)]

    def ability(self, name: str) -> int:
        """The dots in an ability, or a power's rating."""
        if name not in self._abilities:
            raise unknown("ability or power", name, self._abilities)
        return self._abilities[name]

    @property
    def is_nova(self) -> bool:
        """Whether the character has Quantum."""
        return self.quantum > 0

    @cached_property
    def health_levels(self) -> int:
        """The damage that the character can take and still act."""
        mega = 6 * self.mega_stamina + self.mega_strength + self.mega_dexterity
        own = self.willpower + 2 * self._dots["stamina"] + max(self.quantum, self.psi)
        return own + mega + self.extra_health_levels

    @cached_property
    def incapacitated_levels(self) -> int:
        """The levels that follow the health levels."""
        return fixed(self, "stamina")

    @cached_property
    def dying_levels(self) -> int:
        """The last levels of the track."""
        return 2 * (fixed(self, "strength") + fixed(self, "stamina"))

    @property
    def extra_health_cost(self) -> int:
        """The experience points that `extra_health_levels` cost, at two levels a point."""
        return (self.extra_health_levels + 1) // 2

    @property
    def damage(self) -> int:
        """Levels of damage of every type."""
        return self.condition.bashing + self.condition.lethal + self.condition.aggravated

    @property
    def in_action(self) -> bool:
        """Whether the character can still fight."""
        return self.damage <= self.health_levels

    @property
    def alive(self) -> bool:
        """Whether any level of the track is left."""
        return self.damage < track_length(self)

    @property
    def state(self) -> Literal["unhurt", "wounded", "incapacitated", "dying", "dead"]:
        """How far along the health track the damage is."""
        if self.in_action:
            return "wounded" if self.damage else "unhurt"
        if self.damage < self.health_levels + self.incapacitated_levels:
            return "incapacitated"
        return "dying" if self.alive else "dead"

    @cached_property
    def _dots(self) -> dict[str, int]:
        raised = {self.qualities.get(quality) for quality in self.condition.qualities}
        return {name: getattr(self, name) + (name in raised) for name in ATTRIBUTES}

    @cached_property
    def _abilities(self) -> Catalog[int]:
        usual = [(name, getattr(self, name)) for name in ABILITIES]
        return Catalog([*usual, *self.other_abilities.items(), *((each.name, each.rating) for each in self.powers)])


def knows(character: Character, ability: str) -> bool:
    """Whether it is an ability or a power that the character can roll."""
    return normal(ability) in map(normal, (*ABILITIES, *character.other_abilities, *(p.name for p in character.powers)))


def mega_dots(character: Character, attribute: str) -> int:
    return int(getattr(character, f"mega_{attribute}"))


def fixed(character: Character, attribute: str) -> int:
    """An attribute as fixed values count it: a Mega dot is worth 2."""
    return character.attribute(attribute) + 2 * mega_dots(character, attribute)


def filled_track(condition: Condition, room: int, levels: int, damage_type: str) -> dict[str, int]:
    """The levels of each type after more damage. The worst fills the track first, and the mildest falls off the end."""
    filled = {}
    for kind in reversed(DAMAGE_TYPES):
        filled[str(kind)] = min(room, getattr(condition, kind) + (levels if kind == damage_type else 0))
        room -= filled[kind]
    return filled


def track_length(character: Character) -> int:
    """The damage that kills."""
    return character.health_levels + character.incapacitated_levels + character.dying_levels
