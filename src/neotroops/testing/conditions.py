"""Hypothesis strategies for what a fight does to an entity."""

from typing import Any, get_args

from hypothesis import strategies as st

from neotroops.model.catalogue import System
from neotroops.model.condition import WOUNDS, Limb
from neotroops.model.entity import Entity
from neotroops.model.item import Item, ItemCondition, is_natural
from neotroops.testing.basics import some_of

_LEVELS = st.integers(1, 3)
_YES = st.just(True)
_SYSTEMS = st.lists(st.sampled_from(get_args(System)), min_size=1, max_size=3)
_SENSORS = st.lists(st.just("sensors"), min_size=1, max_size=3)

# Each is a set of changes that go together. Few are drawn at once, so that most entities can still fight.
_ANYONE = [
    st.fixed_dictionaries({"burning": _YES, "just_ignited": st.booleans()}),
    st.just({"disabled": True}),
    some_of(cooling=st.integers(1, 6), counters=some_of(poison=_LEVELS)),
    some_of(
        **dict.fromkeys(["agility_change", "sensors_change", "attacks_change"], st.integers(-2, 2)),
        move_change=st.integers(-20, 10),
    ),
]
_VEHICLE = [some_of(drive_hits=_LEVELS), some_of(damaged_systems=_SENSORS, lost_systems=_SENSORS)]
_VARAN = [
    some_of(**dict.fromkeys(WOUNDS.values(), _LEVELS)),
    st.sampled_from([{"severed": [limb], WOUNDS[limb]: 2} for limb in get_args(Limb)]),
    some_of(damaged_systems=_SYSTEMS, lost_systems=_SYSTEMS),
    st.fixed_dictionaries({"doses": _LEVELS, "dosed": st.booleans()}),
    st.fixed_dictionaries({"regenerating": _YES, "rested": st.integers(0, 4)}),
]


@st.composite
def hurt(draw: st.DrawFn, entity: Entity) -> Entity:
    """The entity in any condition that its kind can be in. It shrinks to a fresh one."""
    troubles: list[st.SearchStrategy[Any]] = [*_ANYONE]
    if entity.kind == "vehicle" or entity.damage_table:
        troubles += _VEHICLE
    if entity.kind == "varan" or entity.damage_table:
        troubles += _VARAN
    if entity.cloak:
        troubles.append(st.just({"cloak_off": True}))
    changes: dict[str, Any] = {}
    for trouble in troubles:
        if _now_and_then(draw):
            changes |= draw(trouble)
    if entity.kind != "varan":
        changes = {key: it for key, it in changes.items() if key not in ("doses", "dosed", "regenerating", "rested")}
    spent = draw(st.integers(0, entity.armor.points))
    dead = _now_and_then(draw) and draw(st.booleans())
    return entity.with_condition(
        hit_points=0 if dead else entity.max_hit_points - draw(st.integers(0, entity.max_hit_points - 1)),
        armor_points=entity.armor.points - spent,
        lost_armor_points=draw(st.integers(0, spent)),
        items=[_worn(draw, item) for item in entity.items],
        **changes,
    )


def _now_and_then(draw: st.DrawFn) -> bool:
    return draw(st.integers(0, 3)) == 3


def _worn(draw: st.DrawFn, item: Item) -> ItemCondition:
    state = item.fresh
    if state.ammo:
        state = state.updated(ammo=draw(st.sampled_from([state.ammo, 0]) | st.integers(0, state.ammo)))
    if item.kind == "weapon" and item.weapon and item.weapon.energy:
        state = state.updated(power=draw(st.sampled_from(["on", "charged", "off", "starting"])))
    if is_natural(item) or not _now_and_then(draw):
        return state
    unusable = draw(st.integers(1, state.ready))
    fates = [draw(st.sampled_from(["gone", "malfunctioning", "damaged", "lost"])) for _ in range(min(unusable, 6))]
    state = state.updated(
        ready=state.ready - unusable,
        malfunctioning=fates.count("malfunctioning"),
        damaged=sorted(draw(_LEVELS) for _ in range(fates.count("damaged"))),
        beyond_repair=fates.count("lost"),
    )
    return state.updated(ammo=0) if state.ammo and not state.pieces else state
