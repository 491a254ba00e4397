"""Straight lines among walls."""

from collections.abc import Iterable

from neotroops.skirmish.world.geometry import Point, crossing, toward

# Walls count as this much longer, so that nothing slips through a joint or grazes an end.
OVERLAP = 0.01


class Barriers:
    def __init__(self, walls: Iterable[tuple[Point, Point]]) -> None:
        ends = [(toward(a, b, -OVERLAP), toward(b, a, -OVERLAP)) for a, b in walls]
        self.segments = [(min(a[0], b[0]), max(a[0], b[0]), min(a[1], b[1]), max(a[1], b[1]), a, b) for a, b in ends]

    def clear(self, a: Point, b: Point) -> bool:
        left, right = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
        bottom, top = (a[1], b[1]) if a[1] < b[1] else (b[1], a[1])
        for x0, x1, y0, y1, c, d in self.segments:
            if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and crossing(a, b, c, d) is not None:
                return False
        return True

    def shades(self, eye: Point, left: float, bottom: float, right: float, top: float) -> bool:
        """Whether one wall hides a whole box. A wall's shadow is convex, so the corners tell."""
        x0, x1, y0, y1 = min(left, eye[0]), max(right, eye[0]), min(bottom, eye[1]), max(top, eye[1])
        corners = (left, bottom), (right, top), (left, top), (right, bottom)
        for a0, a1, b0, b1, c, d in self.segments:
            if a0 <= x1 and a1 >= x0 and b0 <= y1 and b1 >= y0:
                for corner in corners:
                    if crossing(corner, eye, c, d) is None:
                        break
                else:
                    return True
        return False
