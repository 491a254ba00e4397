"""A varan fires on an ED: one attack explained roll by roll, then the exact odds of several weapons."""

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

# The same rule, solved instead of rolled. An ED's rockets can set each other off in too many ways to solve,
# so these targets carry none; against an ED the table would simulate.
brute = nt.Entity("Brute", max_hit_points=3, armor=nt.Armor(save=1))
weapons = ["plasma gun", "rail gun", "chain gun", "law"]
print(nt.balance_table(weapons, ["trooper", "jeep", brute], attacker=varan, distance=25, budget=1_000_000))
