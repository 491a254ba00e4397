"""Hypothesis strategies for entities and varans."""

from collections.abc import Sequence
from typing import Any, get_args

from hypothesis import strategies as st

from neotroops.common.checks import label, several
from neotroops.common.names import normal
from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import UNARMORED, Armor
from neotroops.model.entity import Entity
from neotroops.model.item import Gear, as_it_comes
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament, Role
from neotroops.model.standard import STANDARD
from neotroops.model.stowing import items_for, with_hands
from neotroops.model.tables import DAMAGE_TABLES
from neotroops.rules.varans.building import build_varan
from neotroops.rules.varans.loadout import ARMS
from neotroops.testing.arms import Tags, invented_weapons, tags_of, warheads_of
from neotroops.testing.basics import fresh_or_hurt, names, one_of_these, some_of, with_what_fits
from neotroops.testing.conditions import hurt

_COUNT = st.integers(0, 5) | st.integers(0, 100)
_BONUS = st.integers(-2, 4)
_ARMOR = st.builds(Armor, save=st.integers(-2, 4), points=st.integers(0, 4)) | st.just(UNARMORED)
_STATS = some_of(
    **dict.fromkeys(["agility", "melee", "sensors", "ranged", "thrown", "attacks"], _BONUS),
    **dict.fromkeys(["large", "flies", "cloak", "infrared", "special", "enhanced"], st.just(True)),
    armor=_ARMOR,
    move=st.integers(0, 50),
    run=st.integers(0, 100),
    target=st.integers(1, 6),
    weight=st.sampled_from([20, 149, 150, 2_000]),
    weapons_per_turn=st.just(2),
    width=st.sampled_from([0.3, 1, 2, 3]),
)


def entities(
    *, rules: Ruleset | None = None, damaged: bool = False, counters: Sequence[str] = ()
) -> st.SearchStrategy[Entity]:
    """Entities for use with these rules: those of the catalogue, invented ones with the rules' tags, and `varans`.

    With `damaged` they may be in any condition: hurt, burning, short of ammo, with broken gear, or dead.
    `counters` names the counters that your mechanics use. Each is drawn from 0 to 100, even without `damaged`.
    """
    rules = rules_for(rules, STANDARD)
    fresh = one_of_these(rules.entities.values()) | _invented(rules, tags_of(rules)) | _varans(rules)
    return _with_counters(fresh_or_hurt(fresh, hurt, damaged), counters)


def varans(
    *, rules: Ruleset | None = None, damaged: bool = False, counters: Sequence[str] = ()
) -> st.SearchStrategy[Entity]:
    """Legal varans under these rules, from empty-handed to fully loaded. The options are as in `entities`.

    They carry anything in the catalogue that fits, whether or not a table of `random_varan` lists it.
    """
    return _with_counters(fresh_or_hurt(_varans(rules_for(rules, STANDARD)), hurt, damaged), counters)


def _with_counters(drawn: st.SearchStrategy[Entity], counters: Sequence[str]) -> st.SearchStrategy[Entity]:
    counts = {label("counters", name): _COUNT for name in several("counters", counters, str)}

    def counted(entity: Entity, values: dict[str, int]) -> Entity:
        for name, value in values.items():
            entity = entity.with_counter(name, value)
        return entity

    return st.builds(counted, drawn, st.fixed_dictionaries(counts)) if counts else drawn


def _weapons(rules: Ruleset, *mounts: str) -> st.SearchStrategy[Gear]:
    keys = [key for key, weapon in rules.weapons.items() if weapon.mount in mounts]
    return one_of_these(keys).flatmap(lambda key: _loaded(key, rules))


def _loaded(key: str, rules: Ruleset) -> st.SearchStrategy[Gear]:
    weapon = rules.weapons[key]
    warheads = [warhead for warhead, form, _ in warheads_of(rules) if form == weapon.fires]
    if not (warheads and weapon.ammo):
        return st.just(Gear(key))
    return st.builds(Gear, st.just(key), st.lists(st.sampled_from(warheads), max_size=min(weapon.ammo, 6)))


def _packs(rules: Ruleset) -> st.SearchStrategy[Gear]:
    stocks = [Gear(f"{form}s", [warhead]) for warhead, form, _ in warheads_of(rules)]
    spares = [Gear(f"{key} ammo") for key, weapon in rules.weapons.items() if weapon.ammo and not weapon.fires]
    return st.just(Gear("patches")) | _weapons(rules, "pack") | one_of_these(stocks) | one_of_these(spares)


def _spares_for(carried: list[Gear], rules: Ruleset) -> st.SearchStrategy[Gear]:
    """Left to chance, ammo would seldom meet its own gun."""
    guns = [(gear.name, rules.weapons[gear.name]) for gear in carried]
    stocks = [Gear(f"{form}s", [key]) for key, form, _ in warheads_of(rules) if any(it.fires == form for _, it in guns)]
    return one_of_these([*(Gear(f"{key} ammo") for key, gun in guns if gun.ammo and not gun.fires), *stocks])


@st.composite
def _invented(draw: st.DrawFn, rules: Ruleset, tags: Tags) -> Entity:
    kind = draw(st.sampled_from(["creature", "vehicle", "varan"]))
    carried = draw(st.lists(_weapons(rules, "slot", "tool", "npc", "natural"), max_size=3))
    packs = draw(st.lists(_packs(rules) | _spares_for(carried, rules), max_size=2))
    arms = st.sampled_from([None, *ARMS])
    gear = [each.updated(arm=draw(arms)) for each in carried] + packs
    items = [item for each in gear for item in items_for(each, rules)]
    odd = draw(st.none() | invented_weapons(rules, tags))
    if odd and normal(odd.name) not in rules.weapons:
        items += as_it_comes(odd)
    tables = [*filter(None, DAMAGE_TABLES.values()), *filter(None, (it.damage_table for it in rules.entities.values()))]
    stats: dict[str, Any] = {"kind": kind, "tags": draw(tags), **draw(_STATS)}
    return Entity(
        draw(names(kind.title())),
        max_hit_points=draw(st.integers(1, 10)),
        damage_table=draw(st.sampled_from([None] * 2 * len(tables) + tables)),
        items=with_hands(items, rules.weapons.values()),
        house_rules=rules.house_rules,
        **stats,
    )


@st.composite
def _varans(draw: st.DrawFn, rules: Ruleset) -> Entity:
    numbers = rules.varans
    pool = [key for key in rules.boost_ups for _ in range(min(numbers.boost_ups_alike, numbers.boost_ups + 3))]
    missions = draw(st.integers(0, max(0, min(3, len(pool) - numbers.boost_ups))))
    choices: dict[str, Any] = {
        "name": draw(names("Varan")),
        "armor": draw(one_of_these(rules.armors)),
        "armament": draw(st.sampled_from(get_args(Armament))),
        "boost_ups": draw(st.permutations(pool))[: numbers.boost_ups + missions],
        "role": draw(st.sampled_from([None, *get_args(Role)])),
        "missions": missions,
        "weight_variation": draw(st.sampled_from([0, -1, 1])) * numbers.weight_variation,
    }
    room = numbers.armament(choices["armament"]).slots
    guns = draw(st.lists(_weapons(rules, "slot"), max_size=room))
    tools = draw(st.lists(_weapons(rules, "tool"), max_size=len(ARMS)))
    packs = draw(st.lists(_packs(rules) | _spares_for(guns + tools, rules), max_size=room * numbers.packs_per_slot))
    offers = [("slots", gear) for gear in draw(st.permutations(guns + packs))] + [("tools", gear) for gear in tools]

    def build(taken: list[tuple[str, Gear]]) -> Entity:
        slots, tools = ([gear for place, gear in taken if place == wanted] for wanted in ("slots", "tools"))
        return build_varan(**choices, slots=slots, tools=tools, rules=rules)

    return with_what_fits(build, offers)
