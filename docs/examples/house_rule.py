"""Try out house_rule.toml, which adds a weapon and a damage effect, before it reaches the table."""

from pathlib import Path

import neotroops as nt

rules = nt.load_rules(Path(__file__).with_suffix(".toml"))

print("Is the Coil Gun in line with its neighbours?\n")
print(nt.balance_table(["chain gun", "coil gun", "rail gun"], ["trooper", "jeep", "ed"], distance=40, rules=rules))


def left_burning(dice):
    jeep = nt.take_hit(rules.entities["jeep"], rules.weapons["coil gun"].hit, dice=dice, rules=rules).entity
    return jeep.alive and jeep.condition.burning


print(f"\nOne Coil Gun hit leaves a Jeep running but on fire: {float(nt.odds(left_burning)[True]):.1%}")

print("\nHow much do fuel fires add over a longer fight?")
for ruleset in (nt.STANDARD, rules):
    table = nt.balance_table(["chain gun"], ["apc"], turns=4, trials=3_000, budget=0, rules=ruleset)
    cell = table["chain gun", "apc"]
    low, high = cell.interval
    print(f"  {ruleset.name}: a Chain Gun stops an APC in 4 turns {float(cell.chance):.0%} ({low:.0%} to {high:.0%})")
