"""The shipped tactics. They use only a View, as anyone's can, and may improve between releases."""

from neotroops.skirmish.tactics.pursuit import pursue_objectives
from neotroops.skirmish.tactics.stances import advance, assault, hold

SHIPPED = {"hold": hold, "advance": advance, "assault": assault, "pursue objectives": pursue_objectives}

__all__ = ["SHIPPED", "advance", "assault", "hold", "pursue_objectives"]
