"""What a unit is told to do in one turn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Protocol

from neotroops.common.checks import Bonus, Count, Name, Positive
from neotroops.common.errors import Fault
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
    "drugs",
    "extinguish",
    "hack",
    "extract",
    "shut down",
    "start up",
]

_OPTIONAL = ("at", "cover", "modifiers", "shots", "spare_friends", "target", "to", "warhead", "weapon")


class Form(Protocol):
    """The fields that an action `needs`, the further ones that it `takes`, and the weapon meant if none is named."""

    needs: tuple[str, ...]
    takes: tuple[str, ...]
    usual_weapon: str | None


# Each action enters itself as it is defined, in turn/actions.
FORMS: dict[str, Form] = {}


@frozen
class Order(Value):
    """One unit's whole turn: `Order("A1", "attack", weapon="chain gun", target="Guard", to=(10, 0))`.

    The unit goes round walls towards `to`, as far as its move allows, and then acts:

    - "move", "run" (non-combat move) and "wait" do no more.
    - "attack", "throw" and "plant" use a weapon on a `target` or `at` a spot, or with neither, on the nearest enemy
      it can. `weapon` may be a list for a unit that uses several. "aim" is one aimed shot, without moving.
    - "track" spends the turn aiming a tracking weapon, so that next turn's shot at that target cannot be dodged.
    - "prepare" stands ready, and fires at the nearest enemy even if it has only just shown itself.
    - "drugs" takes a dose; `drugs=True` adds one to any order. "extinguish" fights the fire of a `target` within
      reach, or its own. "shut down" and "start up" concern an energy weapon.
    - "hack" and "extract" serve the side's next objective.

    `shots`, `warhead` and `modifiers` are as in `plan_attack`. `cover` is the target's, if better than the field's.
    With `spare_friends`, the unit holds its fire if the blast would reach its own side.
    """

    unit: Name
    action: ActionName = "wait"
    weapon: Name | Sequence[Name] | None = None
    target: Name | None = None
    at: Point | None = None
    to: Point | None = None
    shots: Positive | None = None
    warhead: Name | None = None
    cover: Count = 0
    modifiers: Mapping[str, Bonus] | None = None
    drugs: bool = False
    spare_friends: bool = False

    def _faults(self) -> Iterator[str | Fault]:
        form = FORMS[self.action]
        for name in _OPTIONAL:
            if not getattr(self, name):
                if name in form.needs:
                    yield Fault((name,), f"is needed to {self.action}")
            elif name not in form.needs and name not in form.takes:
                yield Fault((name,), f"does not go with {self.action!r}")
        if self.target and self.at:
            yield "give a `target` or a spot to aim `at`, not both"

    @property
    def weapons(self) -> tuple[str, ...]:
        """The weapons named, or the usual one for a throw or a charge."""
        weapon = self.weapon or FORMS[self.action].usual_weapon or ()
        return (weapon,) if isinstance(weapon, str) else tuple(weapon)
