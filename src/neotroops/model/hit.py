"""Hits, and the explosions that deal them."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, Protocol, TypeVar

import attrs

from neotroops.common.checks import Count, Measure, Positive, flag, number, refusal
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.model.sections import STANDARD_BLASTS, BlastRules, Face
from neotroops.model.tags import Tags, as_tags

Kind = Literal["normal", "heat", "flame", "electric", "beam"]
Shape = Literal["plain", "shaped", "shrapnel"]

# Keeps a half that floats make 0.49999... rounding up.
_SLACK = 1e-9


class _HasBlasts(Protocol):
    @property
    def blasts(self) -> BlastRules: ...


@frozen
class Hit(Value):
    """One hit: `power` (1 to 6) is the target of the armor save, and `damage` the number of dice saved.

    `tags` come from the weapon and the warhead, for a `Mechanic` to read. `cover` is the defender's cover against the
    attack that scored this hit, and is added to the save.
    """

    power: Face = 4
    damage: Positive = 1
    kind: Kind = "normal"
    tags: Tags = attrs.field(default=(), converter=as_tags)
    cover: Count = 0

    def __str__(self) -> str:
        return f"{self.power}/{self.damage}" + ("" if self.kind == "normal" else f" {self.kind}")

    def __repr__(self) -> str:
        kind = "" if self.kind == "normal" else f", kind={self.kind!r}"
        tags, cover = f", tags={self.tags!r}" if self.tags else "", f", cover={self.cover}" if self.cover else ""
        return f"Hit({self.power}, {self.damage}{kind}{tags}{cover})"


_ANY_HIT = Hit()


@frozen
class Explosion(Value):
    """An explosion: its own power and damage on a direct hit, and a weaker cloud around it.

    An electric explosion has a `radius`, and its full power and damage throughout. Every hit has the `tags`.

    Where the rules have added up explosions, `parts` gives the (damage, shape, kind) of those whose own clouds may be
    worse than that of the sum. At each distance, the worst cloud counts.
    """

    power: Face
    damage: Positive
    shape: Shape = "plain"
    kind: Kind = "normal"
    radius: Measure | None = None
    tags: Tags = attrs.field(default=(), converter=as_tags)
    parts: Sequence[tuple[Positive, Shape, Kind]] = ()

    def _faults(self) -> Iterator[str | Fault]:
        if (self.kind == "electric") != (self.radius is not None):
            yield Fault(("radius",), "is needed by an electric explosion, and allowed for no other")
        if self.kind == "electric" and self.shape != "plain":
            yield Fault(("shape",), f"must be plain for an electric explosion, not {self.shape}")
        if self.parts and "electric" in (self.kind, *(kind for *_, kind in self.parts)):
            yield Fault(("parts",), "cannot be given for electric explosions, which do not add up")

    @property
    def direct_hit(self) -> Hit:
        """The hit on the entity that the explosive strikes, or that carries it."""
        return unchecked_copy(_ANY_HIT, power=self.power, damage=self.damage, kind=self.kind, tags=self.tags)

    @property
    def diameter(self) -> float:
        """The diameter of the cloud in metres, under the standard rules."""
        return self.diameter_under(None)

    @property
    def danger_radius(self) -> float:
        """The greatest distance at which the cloud or stray shrapnel can hit, under the standard rules."""
        return self.danger_radius_under(None)

    def diameter_under(self, rules: _HasBlasts | None) -> float:
        """`diameter` under other rules."""
        blasts = _blasts(rules)
        if self.radius is not None:
            return 2 * self.radius
        return max([_cloud_size(*part, blasts)[1] for part in self._clouds])

    def danger_radius_under(self, rules: _HasBlasts | None) -> float:
        """`danger_radius` under other rules."""
        shrapnel = max([damage for damage, shape, _ in self._clouds if shape == "shrapnel"], default=0)
        return max(shrapnel * _blasts(rules).shrapnel_reach, self.diameter_under(rules) / 2)

    def cloud_hit_at(self, distance: float, *, tight: bool = False, rules: _HasBlasts | None = None) -> Hit | None:
        """The hit taken this far from the centre, or None outside the cloud. A `tight` space makes it worse."""
        distance, tight, blasts = number("distance", distance, 0), flag("tight", tight), _blasts(rules)
        if self.radius is not None:
            return self.direct_hit if distance <= self.radius else None
        damage, kind = 0, self.kind
        for part in self._clouds:
            if (dealt := _cloud_damage(*_cloud_size(*part, blasts), distance, tight, blasts)) > damage:
                damage, kind = dealt, part[2]
        if not damage:
            return None
        return unchecked_copy(_ANY_HIT, power=blasts.cloud_power, damage=damage, kind=kind, tags=self.tags)

    @property
    def _clouds(self) -> tuple[tuple[int, Shape, Kind], ...]:
        return (self.damage, self.shape, self.kind), *self.parts

    def __str__(self) -> str:
        shape = "" if self.shape == "plain" else f" {self.shape}"
        return f"{self.direct_hit}{shape} explosion" + ("" if self.radius is None else f", radius {self.radius:g}")


def _cloud_size(damage: int, shape: Shape, kind: Kind, blasts: BlastRules) -> tuple[int, float]:
    """The damage that a cloud is based on, and its diameter."""
    if shape == "shaped":
        damage = math.floor(damage * blasts.shaped_share + _SLACK)
    return damage, damage * (blasts.wide_cloud if shape == "shrapnel" or kind == "flame" else 1)


def _cloud_damage(full: int, diameter: float, distance: float, tight: bool, blasts: BlastRules) -> int:
    radius = diameter / 2
    if not radius or distance > radius:
        return 0
    near = max(1, math.floor(full * blasts.near_share + _SLACK))
    if tight and blasts.tight_space > 1:
        near = min(full, max(near + 1, math.floor(near * blasts.tight_space + _SLACK)))
    return math.floor(near - (near - 1) * distance / radius + 0.5 + _SLACK)


Dealt = TypeVar("Dealt", Hit, Explosion)


def tagged(dealt: Dealt, tags: Sequence[str]) -> Dealt:
    return unchecked_copy(dealt, tags=as_tags((*dealt.tags, *tags))) if tags else dealt


def _blasts(rules: _HasBlasts | None) -> BlastRules:
    if rules is not None and not hasattr(rules, "blasts"):
        raise refusal("rules", "a Ruleset", rules)
    return STANDARD_BLASTS if rules is None else rules.blasts
