"""House rules that are more than a number."""

from collections.abc import Callable, Iterator, Mapping

from neotroops.common.checks import Name
from neotroops.common.value import Value, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit


@frozen
class Mechanic(Value):
    """A name and a few pure functions, which a ruleset holds and every rule played under it calls.

    - `attack(attacker, weapon, defender, distance)` returns modifiers to the test, by reason: `{"scope": 1}`. The
      defender is None for an attack on a spot.
    - `save(defender, hit)` returns modifiers to an armor save, by reason. Where no save is rolled, it is not called.
    - `damaged(entity, hit, *, dice)` returns the entity, after a hit that it did not wholly save. It may be at 0
      hit points by then.
    - `end_turn(entity, *, dice)` returns the entity, as a turn closes and if it is alive.

    An entity that either of the last two leaves at 0 hit points dies as from a hit, unless its drugs save it.
    Define the functions at the top of a module, so that they can reach worker processes.
    """

    name: Name
    attack: Callable[[Entity, Weapon, Entity | None, float], Mapping[str, int]] | None = None
    save: Callable[[Entity, Hit], Mapping[str, int]] | None = None
    damaged: Callable[..., Entity] | None = None
    end_turn: Callable[..., Entity] | None = None

    def _faults(self) -> Iterator[str]:
        if all(point is None for point in (self.attack, self.save, self.damaged, self.end_turn)):
            yield "give a function for at least one of `attack`, `save`, `damaged` and `end_turn`"
