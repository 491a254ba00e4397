"""The shipped tactics. A planner gives each unit an errand, and one score chooses its place and action for the turn."""

from functools import lru_cache

from neotroops.common.checks import Measure
from neotroops.common.value import Value, frozen
from neotroops.skirmish.tactics.score import decide
from neotroops.skirmish.tactics.weights import WEIGHTS, Weights
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import Unit

__all__ = ["SHIPPED", "Style", "advance", "assault", "hold", "pursue_objectives"]


def hold(view: View, unit: Unit) -> Order | None:
    """Stay near the post and fire from cover. Once alarmed, stand prepared, and defend a zone that is close by."""
    return decide(view, unit, WEIGHTS, "hold")


def advance(view: View, unit: Unit) -> Order | None:
    """Guard what the enemy is after, or else seek the enemy and close to the range of the most suitable weapon."""
    return decide(view, unit, WEIGHTS, "advance")


def assault(view: View, unit: Unit) -> Order | None:
    """As `advance`, but charge, firing on the way: into melee with a weapon for it, or else to close range."""
    return decide(view, unit, WEIGHTS, "assault")


def pursue_objectives(view: View, unit: Unit) -> Order | None:
    """Work on the side's objectives, by stealth while cloaked and unnoticed. With no objective, `advance`."""
    return decide(view, unit, WEIGHTS, "pursue objectives")


SHIPPED = {"hold": hold, "advance": advance, "assault": assault, "pursue objectives": pursue_objectives}


@frozen
class Style(Value):
    """The shipped tactics with some weights scaled: `tactics={"varans": Style(caution=2, haste=0.5)}`.

    `caution` scales the weight of harm risked, `haste` that of progress, and `stealth` that of staying unseen.
    Each unit keeps the `tactics` and the `task` that the scenario gives it, so `Style()` changes nothing.
    """

    caution: Measure = 1
    haste: Measure = 1
    stealth: Measure = 1

    def __call__(self, view: View, unit: Unit) -> Order | None:
        return decide(view, unit, _scaled(self), unit.tactics or "pursue objectives")


@lru_cache(maxsize=64)
def _scaled(style: Style) -> Weights:
    scales = {
        **dict.fromkeys(("caution", "cover"), style.caution),
        **dict.fromkeys(("mission", "escort", "advance", "post"), style.haste),
        **dict.fromkeys(("alarm", "surprise", "spotted", "patience", "lurking"), style.stealth),
    }
    return WEIGHTS._replace(**{name: getattr(WEIGHTS, name) * scale for name, scale in scales.items()})
