"""Reads a drawn map as a player would: places come from the coordinates on its grid."""

import re
from xml.etree import ElementTree

import shapely


class Map:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.words = [text.text for text in self.all("text")]
        self.key = [group[-1].text for group in self.root.findall("*[@class='key']")]

    def all(self, tag):
        return list(self.root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))

    def layer(self, name):
        return self.root.findall(f".//*[@class='{name}']/*")

    def tips(self, name):
        return [shape[0].text for shape in self.layer(name) if len(shape)]

    def metres(self, x, y):
        """To the nearest 5 cm."""
        across = [it for it in self.layer("grid") if it.get("text-anchor") == "middle"]
        up = next(it for it in self.layer("grid") if it.get("text-anchor") == "end")
        (first, left), (last, right) = ((int(it.text), float(it.get("x"))) for it in (across[0], across[-1]))
        scale = (right - left) / (last - first)
        # The text of a coordinate stands 3.5 pixels below its line.
        place = first + (float(x) - left) / scale, int(up.text) + (float(up.get("y")) - 3.5 - float(y)) / scale
        return tuple(round(it * 20) / 20 for it in place)

    def _points(self, data):
        return [self.metres(*pair) for pair in re.findall(r"[ML]([-\d.]+) ([-\d.]+)", data)]

    def lines(self, name):
        return [self._points(it.get("d")) for it in self.layer(name)]

    def places(self, name):
        return [
            self._points(it.get("d"))[0] if it.get("d") else self.metres(it.get("cx"), it.get("cy"))
            for it in self.layer(name)
        ]

    def area(self, name):
        area = shapely.Polygon()
        for ring in (ring for it in self.layer(name) for ring in it.get("d").split("Z")[:-1]):
            area ^= shapely.Polygon(self._points(ring))
        return area
