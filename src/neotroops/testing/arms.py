"""Hypothesis strategies for hits, explosions and weapons."""

from typing import Any, get_args

from hypothesis import strategies as st

from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Form, Weapon
from neotroops.model.hit import Explosion, Hit, Kind
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.testing.basics import names, one_of_these, some_of

Tags = st.SearchStrategy[list[str]]

_POWERS = st.integers(1, 6)
_DAMAGE = st.integers(1, 8)
_YES = st.just(True)

_KINDS = get_args(Kind)
_TRAITS = some_of(energy=_YES, super_safe=_YES, heat_susceptible=_YES, electric_susceptible=_YES, heavy=_YES)
_FLIGHTS = st.sampled_from([{}, {"thrown": True}, {"slow": True}, {"slow": True, "tracking": True}])


def hits(*, rules: Ruleset | None = None) -> st.SearchStrategy[Hit]:
    """Hits of every power and kind with damage up to 8, and those of these rules' weapons."""
    rules = rules_for(rules, STANDARD)
    return _hits(tags_of(rules)) | one_of_these(weapon.hit for weapon in rules.weapons.values() if weapon.hit)


def explosions(*, rules: Ruleset | None = None) -> st.SearchStrategy[Explosion]:
    """Explosions of every power, shape and kind with damage up to 8, and those of these rules' weapons and warheads."""
    rules = rules_for(rules, STANDARD)
    listed = [blast for weapon in rules.weapons.values() for blast in (weapon.blast, weapon.explodes) if blast]
    return _explosions(tags_of(rules)) | one_of_these([*listed, *(blast for _, _, blast in warheads_of(rules))])


def weapons(*, rules: Ruleset | None = None) -> st.SearchStrategy[Weapon]:
    """Weapons of these rules, and invented ones. Each can attack, and can be given to `Entity(weapons=)`."""
    rules = rules_for(rules, STANDARD)
    invented = invented_weapons(rules, tags_of(rules))
    return one_of_these(weapon for weapon in rules.weapons.values() if weapon.offensive) | invented


def warheads_of(rules: Ruleset) -> list[tuple[str, Form, Explosion]]:
    """Each warhead's key, in each form that it comes in."""
    pairs = [(key, form) for key in rules.warheads for form in get_args(Form)]
    return [(key, form, blast) for key, form in pairs if (blast := getattr(rules.warheads[key], form))]


def tags_of(rules: Ruleset) -> Tags:
    """No tags, or a few of those that anything in these rules has. Rules without tags get some made-up ones."""
    guns = [*rules.weapons.values(), *(gun for entity in rules.entities.values() for gun in entity.weapons)]
    holders: list[Any] = [*guns, *(part for gun in guns for part in (gun.hit, gun.blast, gun.explodes) if part)]
    holders += [*rules.warheads.values(), *(blast for _, _, blast in warheads_of(rules))]
    holders += [*rules.armors.values(), *rules.boost_ups.values(), *rules.entities.values()]
    known = sorted({tag for holder in holders for tag in holder.tags})
    return st.lists(st.sampled_from(known or ["piercing", "poison", "troll"]), max_size=3)


def _hits(tags: Tags) -> st.SearchStrategy[Hit]:
    return st.builds(Hit, _POWERS, _DAMAGE, kind=st.sampled_from(_KINDS), tags=tags)


def _explosions(tags: Tags) -> st.SearchStrategy[Explosion]:
    shapes = st.sampled_from(["plain", "shaped", "shrapnel"])
    kinds = st.sampled_from([kind for kind in _KINDS if kind != "electric"])
    return st.builds(Explosion, _POWERS, _DAMAGE, shape=shapes, kind=kinds, tags=tags) | st.builds(
        Explosion, _POWERS, st.integers(1, 3), kind=st.just("electric"), radius=st.integers(0, 10), tags=tags
    )


@st.composite
def invented_weapons(draw: st.DrawFn, rules: Ruleset, tags: Tags) -> Weapon:
    sort = draw(st.sampled_from(["gun", "cannon", "launcher", "pack"]))
    parts: dict[str, Any] = {**draw(_TRAITS), "tags": draw(tags), "rate_of_fire": draw(st.integers(1, 6))}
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
        parts["explodes"] = draw(st.none() | _explosions(st.just([])))
        if sort == "gun" or (sort == "pack" and draw(st.booleans())):
            parts |= {"hit": draw(_hits(st.just([]))), "rapid": draw(st.booleans())}
        else:
            parts["blast"] = draw(_explosions(st.just([])))
    return Weapon(draw(names(f"Odd {sort.title()}")), **parts)
