"""Hypothesis strategies for Aberrant's weapons, characters, fights and units."""

from hypothesis import strategies as st

from neotroops.aberrant import STANDARD, Armor, Character, Fight, Power, Ruleset, Unit, Weapon
from neotroops.aberrant.character import ABILITIES, track_length
from neotroops.aberrant.traits import ATTRIBUTES, DAMAGE_TYPES
from neotroops.aberrant.units import TENTHS
from neotroops.common.names import normal
from neotroops.files.house_rules import rules_for
from neotroops.testing.basics import fresh_or_hurt, names, sides_of

_DOTS = st.integers(0, 5)


def aberrant_weapons(*, rules: Ruleset | None = None) -> st.SearchStrategy[Weapon]:
    """Weapons of these rules, and invented ones. Any of `aberrant_characters` under the same rules can use them."""
    invented = st.builds(
        Weapon,
        name=names("Weapon"),
        damage=st.integers(0, 12),
        adds=_DOTS,
        damage_type=st.sampled_from(DAMAGE_TYPES),
        attribute=st.sampled_from(["dexterity", "strength", "perception"]),
        ability=st.sampled_from(["firearms", "brawl", "melee", "gunnery"]),
        accuracy=st.integers(-2, 2),
        adds_strength=st.booleans(),
        size_bonus=st.integers(0, 3),
        heavy=st.booleans(),
        unarmed=st.booleans(),
    )
    return st.sampled_from(list(rules_for(rules, STANDARD).weapons.values())) | invented


def aberrant_characters(*, rules: Ruleset | None = None, damaged: bool = False) -> st.SearchStrategy[Character]:
    """Baselines, psions and novas, with gear from these rules or invented. `damaged` ones may even be dead."""
    return fresh_or_hurt(_characters(rules_for(rules, STANDARD)), _hurt, damaged)


def aberrant_fights(*, rules: Ruleset | None = None, damaged: bool = False) -> st.SearchStrategy[Fight]:
    """Fights of two or three sides, of up to three characters each, before initiative is rolled."""
    return sides_of(aberrant_characters(rules=rules, damaged=damaged)).map(Fight)


def aberrant_units(*, rules: Ruleset | None = None, damaged: bool = False) -> st.SearchStrategy[Unit]:
    """Units for mass combat, each its own side. `damaged` ones may have losses, or be routed or destroyed."""
    rules = rules_for(rules, STANDARD)
    fresh = st.builds(
        Unit,
        name=names("Unit"),
        combat_skill=st.integers(1, 10),
        coordination=st.integers(0, 10),
        firepower=st.integers(0, 15),
        mobility=st.integers(0, 200),
        endurance=st.integers(0, 10),
        support=_DOTS,
        size=st.integers(0, 12),
        power=_DOTS,
        tech_level=st.integers(0, 6),
        morale=st.integers(1, 10),
        ruleset=st.just(None if rules == STANDARD else rules.name),
    )
    return fresh_or_hurt(fresh, _mauled, damaged)


def _mauled(unit: Unit) -> st.SearchStrategy[Unit]:
    return st.builds(unit.with_condition, losses=st.integers(0, TENTHS), routed=st.booleans())


@st.composite
def _characters(draw: st.DrawFn, rules: Ruleset) -> Character:
    armor = st.sampled_from(list(rules.armors.values())) | st.builds(
        Armor, names("Armor"), _DOTS, _DOTS, st.none() | _DOTS
    )
    # House weapons may call for abilities of their own.
    others = sorted({normal(weapon.ability) for weapon in rules.weapons.values()} - set(ABILITIES))
    character = Character(
        draw(names("Character")),
        willpower=draw(st.integers(1, 10)),
        other_abilities={name: draw(_DOTS) for name in others},
        qualities=draw(st.dictionaries(st.sampled_from(["gifted", "seasoned"]), st.sampled_from(ATTRIBUTES))),
        weapons=draw(st.lists(aberrant_weapons(rules=rules), max_size=2, unique_by=lambda each: normal(each.name))),
        armor=draw(st.none() | armor),
        size=draw(st.just(0) | st.integers(-6, 10)),
        movement=draw(st.integers(0, 60)),
        extra_health_levels=draw(_DOTS),
        action_reduction=draw(_DOTS),
        high_pain_tolerance=draw(st.booleans()),
        low_pain_tolerance=draw(st.booleans()),
        pain_editor=draw(st.booleans()),
    )
    dots = {name: draw(st.integers(1, 5)) for name in ATTRIBUTES} | {name: draw(_DOTS) for name in ABILITIES}
    nature = draw(st.sampled_from(["baseline", "psi", "quantum"]))
    if nature != "baseline":
        dots[nature] = draw(st.integers(1, 5))
    powers = []
    if nature == "quantum":
        dots |= draw(st.dictionaries(st.sampled_from([f"mega_{name}" for name in ATTRIBUTES]), _DOTS, max_size=3))
        if "force field" not in others and draw(st.booleans()):
            powers = [Power("force field", draw(st.integers(1, 5)), draw(st.sampled_from(ATTRIBUTES)))]
    applying = [quality for quality in character.qualities if draw(st.booleans())]
    return character.updated(powers=powers, **dots).with_condition(qualities=applying)


@st.composite
def _hurt(draw: st.DrawFn, character: Character) -> Character:
    left = draw(st.integers(0, character.health_levels) | st.integers(0, track_length(character)))
    bashing = draw(st.integers(0, left))
    aggravated = draw(st.integers(0, left - bashing))
    return character.with_condition(
        bashing=bashing,
        lethal=left - bashing - aggravated,
        aggravated=aggravated,
        armor_damage=draw(st.integers(0, character.armor.health_levels if character.armor else 0)),
        actions=draw(st.integers(0, 3)),
        defence_lost=draw(st.integers(0, 3)),
    )
