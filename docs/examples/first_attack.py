"""A varan fires on an ED: one attack explained roll by roll, then the chances of several weapons."""

import neotroops as nt

varan = nt.build_varan(
    "A1",
    armor="combat",
    boost_ups=["body", "mobility", "biotech"],
    slots=["plasma gun", "rail gun", "chain gun", "law"],
)
ed = nt.STANDARD.entities["ed"]

dice = nt.RecordingDice(nt.Dice(3))
result = nt.attack(varan, "plasma gun", ed, distance=25, dice=dice)
print(dice.log)
print(f"\n{result.defender}. {varan.name}'s Plasma Gun has {result.attacker.ammo('plasma gun')} turns of fire left.\n")

# The same rule, asked for its chances: exact where that is cheap, and otherwise with an interval.
weapons = ["plasma gun", "rail gun", "chain gun", "law"]
print(nt.balance_table(weapons, ["trooper", "jeep", "ed"], attacker=varan, distance=25))
