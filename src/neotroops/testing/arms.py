"""Hypothesis strategies for hits, explosions and weapons."""

from typing import Any, get_args

from hypothesis import strategies as st

from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Form, Weapon
from neotroops.model.hit import Explosion, Hit, Kind
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.testing.basics import names, one_of_these, some_of

_POWERS = st.integers(1, 6)
_DAMAGE = st.integers(1, 8)
_YES = st.just(True)

_HITS = st.builds(Hit, _POWERS, _DAMAGE, kind=st.sampled_from(get_args(Kind)))
_EXPLOSIONS = st.builds(
    Explosion,
    _POWERS,
    _DAMAGE,
    shape=st.sampled_from(["plain", "shaped", "shrapnel"]),
    kind=st.sampled_from([kind for kind in get_args(Kind) if kind != "electric"]),
) | st.builds(Explosion, _POWERS, st.integers(1, 3), kind=st.just("electric"), radius=st.integers(0, 10))
TAGS = st.lists(st.sampled_from(["piercing", "poison", "troll"]), min_size=1, max_size=2)
_TRAITS = some_of(energy=_YES, super_safe=_YES, heat_susceptible=_YES, electric_susceptible=_YES, heavy=_YES, tags=TAGS)
_FLIGHTS = st.sampled_from([{}, {"thrown": True}, {"slow": True}, {"slow": True, "tracking": True}])


def hits(*, rules: Ruleset | None = None) -> st.SearchStrategy[Hit]:
    """Hits of every power and kind with damage up to 8, and those of these rules' weapons."""
    catalogue = rules_for(rules, STANDARD).weapons.values()
    return _HITS | one_of_these(weapon.hit for weapon in catalogue if weapon.hit)


def explosions(*, rules: Ruleset | None = None) -> st.SearchStrategy[Explosion]:
    """Explosions of every power, shape and kind with damage up to 8, and those of these rules' weapons and warheads."""
    rules = rules_for(rules, STANDARD)
    listed = [blast for weapon in rules.weapons.values() for blast in (weapon.blast, weapon.explodes) if blast]
    return _EXPLOSIONS | one_of_these([*listed, *(blast for _, _, blast in warheads_of(rules))])


def weapons(*, rules: Ruleset | None = None) -> st.SearchStrategy[Weapon]:
    """Weapons of these rules, and invented ones of every sort. Each can attack, and `Entity(weapons=)` takes it."""
    rules = rules_for(rules, STANDARD)
    return one_of_these(weapon for weapon in rules.weapons.values() if weapon.offensive) | invented_weapons(rules)


def warheads_of(rules: Ruleset) -> list[tuple[str, Form, Explosion]]:
    """Each warhead's key, in each form that it comes in."""
    pairs = [(key, form) for key in rules.warheads for form in get_args(Form)]
    return [(key, form, blast) for key, form in pairs if (blast := getattr(rules.warheads[key], form))]


@st.composite
def invented_weapons(draw: st.DrawFn, rules: Ruleset) -> Weapon:
    sort = draw(st.sampled_from(["gun", "cannon", "launcher", "pack"]))
    parts: dict[str, Any] = {**draw(_TRAITS), "rate_of_fire": draw(st.integers(1, 6))}
    if draw(st.integers(0, 3)) == 3:
        parts["melee"] = True
    else:
        parts |= {"range": draw(st.integers(2, 500)), "limited": draw(st.booleans()), **draw(_FLIGHTS)}
    if sort == "pack":
        parts |= {"mount": "pack", "rate_of_fire": 1}
    else:
        parts["mount"] = draw(st.sampled_from(["slot", "tool", "npc", "natural"]))
        parts["ammo"] = draw(st.none() | st.integers(1, 10))
    if sort == "launcher":
        key, form, blast = draw(one_of_these(warheads_of(rules)))
        parts |= {"fires": form, "warhead": rules.warheads[key].name, "blast": blast}
    else:
        parts["explodes"] = draw(st.none() | _EXPLOSIONS)
        if sort == "gun" or (sort == "pack" and draw(st.booleans())):
            parts |= {"hit": draw(_HITS), "rapid": draw(st.booleans())}
        else:
            parts["blast"] = draw(_EXPLOSIONS)
    return Weapon(draw(names(f"Odd {sort.title()}")), **parts)
