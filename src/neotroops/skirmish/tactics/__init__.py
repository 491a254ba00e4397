"""The shipped tactics. They use the public API alone, so this folder can be copied and changed."""

from .pursuit import pursue_objectives
from .stances import advance, assault, hold

SHIPPED = {"hold": hold, "advance": advance, "assault": assault, "pursue objectives": pursue_objectives}

__all__ = ["SHIPPED", "advance", "assault", "hold", "pursue_objectives"]
