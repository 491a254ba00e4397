"""House rules that are more than a number."""

from collections.abc import Callable, Iterator, Mapping

from neotroops.common.checks import Name
from neotroops.common.value import Value, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit


@frozen
class Mechanic(Value):
    """A house rule written as a name and a few pure functions. Add it to a ruleset's `mechanics`.

    - `attack(attacker, weapon, defender, distance)` returns modifiers to the attack test, by reason: `{"scope": 1}`.
      The defender is None for an attack on a spot.
    - `incoming(entity, hit, *, dice)` is called before the armor save of each hit. It returns the entity and the hit
      that gets through, or None in place of a hit that is stopped.
    - `save(defender, hit)` returns modifiers to an armor save, by reason. It is not called if no save is rolled.
    - `damaged(entity, hit, *, dice)` returns the entity, after a hit that was not wholly saved. The entity may be at 0
      hit points by then.
    - `attacked(entity, weapon, hits, *, dice)` returns the entity, after an attack on it that left it alive. `hits` is
      a tuple of the direct hits, and is empty after a miss.
    - `end_turn(entity, *, dice)` returns the entity, as a turn closes and if it is alive.

    An entity that a mechanic leaves at 0 hit points dies as it would from a hit, unless its drugs save it.
    Define the functions at the top level of a module, so that they can be sent to worker processes.
    """

    name: Name
    attack: Callable[[Entity, Weapon, Entity | None, float], Mapping[str, int]] | None = None
    save: Callable[[Entity, Hit], Mapping[str, int]] | None = None
    damaged: Callable[..., Entity] | None = None
    end_turn: Callable[..., Entity] | None = None
    incoming: Callable[..., tuple[Entity, Hit | None]] | None = None
    attacked: Callable[..., Entity] | None = None

    def __hash__(self) -> int:
        # A callable object need not be hashable.
        return hash(self.name)

    def _faults(self) -> Iterator[str]:
        functions = self.attack, self.incoming, self.save, self.damaged, self.attacked, self.end_turn
        if all(function is None for function in functions):
            yield "give a function for at least one of attack, incoming, save, damaged, attacked and end_turn"
