"""Hypothesis strategies for X-Plorers."""

from hypothesis import strategies as st

from neotroops.common.checks import flag
from neotroops.common.names import choose
from neotroops.common.sides import everybody, in_name_order, regrouped, side_of_each, told_apart
from neotroops.testing.basics import fresh_or_hurt, sides_of, with_what_fits
from neotroops.xplorers import Area, Fight, Ruleset, Unit, Weapon, build
from neotroops.xplorers.terrain import Spot, can_be, surface
from neotroops.xplorers.unit import rules_of
from neotroops.xplorers.weapon import SCALES

_SCORES = st.integers(3, 18)
_POINTS = st.tuples(st.integers(-20, 20), st.integers(-20, 20))


def xplorers_weapons(*, bearer: str = "vehicle") -> st.SearchStrategy[Weapon]:
    """X-Plorers weapons of every sort that a unit of the `bearer` scale can use. A vehicle can use any scale."""
    scales = SCALES[: SCALES.index(choose("bearer", bearer, SCALES)) + 2]
    any_range = st.builds(
        Weapon,
        name=st.just("Weapon"),
        damage=st.builds("{}d{}{:+}".format, st.integers(1, 3), st.sampled_from([6, 3, 4, 8, 10]), st.integers(-2, 3)),
        scale=st.sampled_from([None, *scales]),
        kind=st.sampled_from(["kinetic", "beam", "laser", "plasma", "heat"]),
        close_combat=st.booleans(),
        twin_linked=st.booleans(),
        cost=st.integers(1, 2),
    )
    ranges = st.none() | st.integers(1, 60)
    return st.builds(lambda gun, metres: gun if gun.close_combat else gun.updated(range=metres), any_range, ranges)


def xplorers_units(*, rules: Ruleset | None = None, damaged: bool = False) -> st.SearchStrategy[Unit]:
    """X-Plorers units: plain ones of each scale, and legal builds on every chassis of the rules, with any systems.

    With `damaged` they may have lost hit points, be out of action, or have their Repair Systems shut down.
    """
    rules = rules_of(rules)
    units = st.sampled_from(SCALES).flatmap(_plain) | _built(rules)
    return fresh_or_hurt(units, lambda unit: _damaged(unit, rules), damaged)


def xplorers_fights(
    *, rules: Ruleset | None = None, damaged: bool = False, positions: bool = True
) -> st.SearchStrategy[Fight]:
    """Fights of two or three small sides. With `positions` they have terrain, flyers, divers and passengers."""
    sides = sides_of(xplorers_units(rules=rules, damaged=damaged))
    return _placed(sides, rules_of(rules)) if flag("positions", positions) else sides.map(Fight)


@st.composite
def _areas(draw: st.DrawFn, rules: Ruleset) -> Area:
    (x, y), width, depth = draw(_POINTS), draw(st.integers(1, 30)), draw(st.integers(1, 30))
    kinds = [kind for kind in rules.terrain.shares if kind not in ("air", "underwater")]
    return Area((x, y), (x + width, y + depth), draw(st.sampled_from(kinds)), draw(st.sampled_from([0, 0, 1, 8, 30])))


@st.composite
def _placed(draw: st.DrawFn, drawn: st.SearchStrategy[dict[str, list[Unit]]], rules: Ruleset) -> Fight:
    sides, terrain = in_name_order(draw(drawn)), draw(st.lists(_areas(rules), max_size=4))
    units, placed = everybody(sides), []
    seats: dict[str, list[str]] = {side: [] for side in sides}
    for unit, name, side in zip(units, told_apart(units), side_of_each(sides), strict=True):
        if seats[side] and unit.scale == "personal" and not unit.seats and draw(st.booleans()):
            placed.append(unit.updated(aboard=seats[side].pop()))
            continue
        x, y = at = draw(_POINTS)
        ground = surface(at, terrain).altitude
        # The last choice is west of every area.
        spots = [Spot(at, ground + draw(st.sampled_from([0, 5, -5]))), Spot(at, ground), Spot((x - 41, y), 0)]
        spot = next((each for each in spots if can_be(unit, each, terrain, rules)), spots[-1])
        placed.append(unit.updated(at=spot.at, altitude=spot.altitude))
        seats[side] += [name] * unit.seats * unit.in_action
    return Fight(regrouped(sides, placed), terrain=terrain)


def _armament(scale: str) -> st.SearchStrategy[list[Weapon]]:
    return st.lists(xplorers_weapons(bearer=scale), max_size=3).map(
        lambda weapons: [weapon.updated(name=f"Weapon {number}") for number, weapon in enumerate(weapons, 1)]
    )


def _plain(scale: str) -> st.SearchStrategy[Unit]:
    return st.builds(
        Unit,
        name=st.just(f"{scale.title()} unit"),
        scale=st.just(scale),
        max_hit_points=st.integers(1, 30),
        armor_class=st.integers(10, 20),
        physique=_SCORES,
        agility=_SCORES,
        intelligence=_SCORES,
        attack_bonus=st.integers(0, 6),
        save_number=st.none() | st.integers(8, 18),
        ports=st.booleans(),
        weapons=_armament(scale),
    )


@st.composite
def _built(draw: st.DrawFn, rules: Ruleset) -> Unit:
    key = draw(st.sampled_from(list(rules.chassis)))
    chassis = rules.chassis[key]
    pilot = draw(_plain("personal")).updated(weapons=())
    names = draw(st.lists(st.sampled_from(list(rules.systems)), unique=True, max_size=6))
    costs = {name: draw(st.sampled_from(rules.systems[name].costs(chassis.kind))) for name in names}

    def built(parts: list[str | Weapon]) -> Unit:
        systems = {part: costs[part] for part in parts if isinstance(part, str)}
        weapons = [part for part in parts if isinstance(part, Weapon)]
        return build(key, pilot=pilot, systems=systems, weapons=weapons, rules=rules)

    offers: list[str | Weapon] = [*names, *draw(_armament(chassis.scale))]
    return with_what_fits(built, offers)


def _damaged(unit: Unit, rules: Ruleset) -> st.SearchStrategy[Unit]:
    repairs = any(rules.systems[name].repair for name in unit.systems)
    return st.builds(
        lambda lost, suit_lost, shut_down: unit.with_condition(
            hit_points=unit.max_hit_points - lost,
            suit_hit_points=unit.max_suit_hit_points - suit_lost,
            repair_shut_down=shut_down,
        ),
        st.integers(0, unit.max_hit_points),
        st.integers(0, unit.max_suit_hit_points),
        st.booleans() if repairs else st.just(False),
    )
