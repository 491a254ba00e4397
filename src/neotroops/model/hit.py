"""Hits, and the explosions that deal them."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, Protocol, TypeVar

import attrs

from neotroops.common.checks import Measure, Positive, flag, number, refusal
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.model.sections import STANDARD_BLASTS, BlastRules, Face
from neotroops.model.tags import Tags, as_tags

Kind = Literal["normal", "heat", "flame", "electric", "beam"]

# Keeps a half that floats make 0.49999... rounding up.
_SLACK = 1e-9


class _HasBlasts(Protocol):
    @property
    def blasts(self) -> BlastRules: ...


@frozen
class Hit(Value):
    """One hit: `power` (1 to 6) is the target of the armor save, and `damage` the number of dice saved.

    It has the `tags` of the weapon and the warhead that dealt it, for a `Mechanic` to read.
    """

    power: Face = 4
    damage: Positive = 1
    kind: Kind = "normal"
    tags: Tags = attrs.field(default=(), converter=as_tags)

    def __str__(self) -> str:
        return f"{self.power}/{self.damage}" + ("" if self.kind == "normal" else f" {self.kind}")

    def __repr__(self) -> str:
        kind = "" if self.kind == "normal" else f", kind={self.kind!r}"
        return f"Hit({self.power}, {self.damage}{kind}" + (f", tags={self.tags!r})" if self.tags else ")")


_ANY_HIT = Hit()


@frozen
class Explosion(Value):
    """An explosion: its own power and damage on a direct hit, and a weaker cloud around it.

    An electric one has a `radius`, and full power and damage throughout. All its hits have its `tags`.
    """

    power: Face
    damage: Positive
    shape: Literal["plain", "shaped", "shrapnel"] = "plain"
    kind: Kind = "normal"
    radius: Measure | None = None
    tags: Tags = attrs.field(default=(), converter=as_tags)

    def _faults(self) -> Iterator[str | Fault]:
        if (self.kind == "electric") != (self.radius is not None):
            yield Fault(("radius",), "is needed by an electric explosion, and allowed for no other")
        if self.kind == "electric" and self.shape != "plain":
            yield Fault(("shape",), f"must be plain for an electric explosion, not {self.shape}")

    @property
    def direct_hit(self) -> Hit:
        """What the one it strikes, or its carrier, takes."""
        return unchecked_copy(_ANY_HIT, power=self.power, damage=self.damage, kind=self.kind, tags=self.tags)

    @property
    def diameter(self) -> float:
        """Metres across the cloud, under the standard rules."""
        return self.diameter_under(None)

    @property
    def danger_radius(self) -> float:
        """Metres from the centre within which it can hurt, stray shrapnel included, under the standard rules."""
        return self.danger_radius_under(None)

    def diameter_under(self, rules: _HasBlasts | None) -> float:
        """`diameter` under other rules."""
        blasts = _blasts(rules)
        if self.radius is not None:
            return 2 * self.radius
        wide = self.shape == "shrapnel" or self.kind == "flame"
        return self._cloud_damage(blasts) * (blasts.wide_cloud if wide else 1)

    def danger_radius_under(self, rules: _HasBlasts | None) -> float:
        """`danger_radius` under other rules."""
        strays = self.damage * _blasts(rules).shrapnel_reach if self.shape == "shrapnel" else 0
        return max(strays, self.diameter_under(rules) / 2)

    def cloud_hit_at(self, distance: float, *, tight: bool = False, rules: _HasBlasts | None = None) -> Hit | None:
        """The hit taken this far from the centre, or None outside the cloud. A `tight` space makes it worse."""
        distance, tight, blasts = number("distance", distance, 0), flag("tight", tight), _blasts(rules)
        radius = self.diameter_under(rules) / 2
        if self.radius is not None:
            return self.direct_hit if distance <= radius else None
        if not radius or distance > radius:
            return None
        full = self._cloud_damage(blasts)
        near = max(1, math.floor(full * blasts.near_share + _SLACK))
        if tight and blasts.tight_space > 1:
            near = min(full, max(near + 1, math.floor(near * blasts.tight_space + _SLACK)))
        damage = math.floor(near - (near - 1) * distance / radius + 0.5 + _SLACK)
        return unchecked_copy(_ANY_HIT, power=blasts.cloud_power, damage=damage, kind=self.kind, tags=self.tags)

    def _cloud_damage(self, blasts: BlastRules) -> int:
        return math.floor(self.damage * blasts.shaped_share + _SLACK) if self.shape == "shaped" else self.damage

    def __str__(self) -> str:
        shape = "" if self.shape == "plain" else f" {self.shape}"
        return f"{self.direct_hit}{shape} explosion" + ("" if self.radius is None else f", radius {self.radius:g}")


Dealt = TypeVar("Dealt", Hit, Explosion)


def tagged(dealt: Dealt, tags: Sequence[str]) -> Dealt:
    return unchecked_copy(dealt, tags=as_tags((*dealt.tags, *tags))) if tags else dealt


def _blasts(rules: _HasBlasts | None) -> BlastRules:
    if rules is not None and not hasattr(rules, "blasts"):
        raise refusal("rules", "a Ruleset", rules)
    return STANDARD_BLASTS if rules is None else rules.blasts
