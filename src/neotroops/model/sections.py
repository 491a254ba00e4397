"""The sections of tunable numbers in a ruleset. data/neotroops/numbers.toml holds and explains the standard ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

import attrs

from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.files.reading import shipped_data
from neotroops.files.structuring import structure

Face = Annotated[int, Between(1, 6)]
Share = Annotated[float, Between(0, 1)]
Factor = Annotated[float, Between(1, 100)]
Length = Annotated[float, Between(0.001)]
Few = Annotated[int, Between(1, 100)]
Role = Literal["firepower", "melee", "scout", "assault", "support"]
Armament = Literal["light", "heavy"]


@frozen
class Section(Value):
    origin: Origin = attrs.field(default="user", kw_only=True)


@frozen
class NamedTargets(Section):
    targets: Mapping[str, Face]


@frozen
class AttributeRules(Section):
    lowest_target: Face
    target_steps: Sequence[Bonus]
    undodged_target: Face
    cloaked_target: Face
    parry: Count
    useless_at: Positive
    useless_arm: Bonus
    useless_legs_agility: Bonus
    head_wound: Bonus
    damaged_sensors: Bonus
    drive_moves: Sequence[Share]

    def _faults(self) -> Iterator[str | Fault]:
        if not self.drive_moves:
            yield Fault(("drive_moves",), "needs at least one share")


@frozen
class MovementRules(Section):
    turn_seconds: Length
    feats: Mapping[str, Bonus]
    wall_run: Share
    jump_length_per_height: Length
    running_jump: Measure
    standing_jump: Share


@frozen
class AttackRules(Section):
    aimed: Bonus
    superior_position: Bonus
    inferior_position: Bonus
    switching: Bonus
    reloading: Bonus
    long_range_per_shot: Bonus
    long_range: Factor
    extreme_range: Factor
    extreme_range_modifier: Bonus
    melee_reach: Measure
    rapid_die: Few
    rapid_average: Few
    spot_target: Face
    scatter_die: Few
    scatter_directions: Few
    most_cover: Count


@frozen
class DodgeRules(Section):
    target: Face
    range_step: Length
    projectile_speed: Length


@frozen
class BlastRules(Section):
    cloud_power: Face
    near_share: Share
    shaped_share: Share
    wide_cloud: Factor
    tight_space: Factor
    shrapnel_reach: Measure
    stray_target: Face
    stray_power: Face
    stray_damage: Positive
    thrown_under: Measure


@frozen
class FireRules(Section):
    ignites_on: Face
    power: Face
    damage: Positive
    helper: Bonus
    extinguisher: Bonus


@frozen
class DamageRules(Section):
    severs_on: Face
    wreck_explodes_on: Face
    wreck_power: Face
    wreck_damage: Few
    super_safe: Bonus


@frozen
class HealingRules(Section):
    drug_target: Face
    drug_per_dose: Bonus
    drug_hit_points: Positive
    regeneration_minutes: Length
    forced_dose_once_a_turn: bool = True


@frozen
class RepairRules(Section):
    malfunction_seconds: Count
    fails_on: Annotated[int, Between(1, 7)]
    transfer_die: Few
    transfer_seconds: Count


@frozen
class Signature(Value):
    """How noticeable something is. Each part runs from 0 to 3 under the standard rules."""

    noise: Count = 0
    heat: Count = 0
    visibility: Count = 0


@frozen
class SignatureRules(Section):
    projectile: Signature
    heat: Signature
    energy: Signature
    explosion: Signature
    idle: Signature
    loud_rate_of_fire: Positive
    loudest: Count
    spotting_target: Face
    spotting_range: Measure
    telling: Positive = 2
    heat_turns: Count = 2


@frozen
class PackSizes(Value):
    grenade: Few
    rocket: Few
    missile: Few
    charge: Few
    patch: Few


@frozen
class ArmamentRules(Value):
    slots: Few
    load: Count
    weight: Measure


@frozen
class LoadLevel(Value):
    agility: Bonus
    move: Measure
    jump: Measure


@frozen
class VaranRules(Section):
    hit_points: Positive
    lift: Measure
    run: Measure
    sensors: Bonus
    boost_ups: Annotated[int, Between(0, 100)]
    boost_ups_alike: Few
    heavy_gun_agility: Bonus
    weight: Measure
    naked_weight: Measure
    weight_per_point: Measure
    weight_variation: Share
    natural_weapon: Name
    packs_per_slot: Few
    pack: PackSizes
    light: ArmamentRules
    heavy: ArmamentRules
    load_levels: Sequence[LoadLevel]

    def _faults(self) -> Iterator[str | Fault]:
        if not self.load_levels:
            yield Fault(("load_levels",), "needs at least one level")
        if self.heavy.slots < self.light.slots:
            yield Fault(("heavy", "slots"), f"must be at least light's {self.light.slots}, not {self.heavy.slots}")

    def armament(self, name: Armament) -> ArmamentRules:
        return self.heavy if name == "heavy" else self.light


@frozen
class ByRole(Value):
    firepower: Bonus
    melee: Bonus
    scout: Bonus
    assault: Bonus
    support: Bonus


@frozen
class ByArmament(Value):
    light: Count
    heavy: Count


@frozen
class RandomVaranRules(Section):
    role_reroll: Bonus
    armor: ByRole
    armament: ByRole
    melee_weapon: ByRole
    heavy_weapons: ByRole
    heavy_weapons_tested: ByArmament
    heavy_weapons_target: Face
    maw_on: Face
    spare_tool: Name
    single_rocket: Name
    double_rocket: Name


# The properties of Entity and Explosion take no rules, so these sections are needed before any Ruleset is.
_SHIPPED = shipped_data("neotroops/numbers.toml")
STANDARD_ATTRIBUTES = structure(_SHIPPED["attributes"], AttributeRules)
STANDARD_BLASTS = structure(_SHIPPED["blasts"], BlastRules)
STANDARD_VARANS = structure(_SHIPPED["varans"], VaranRules)
