"""Aberrant: a nova takes on a squad, and then two battalions meet."""

from functools import partial

import neotroops as nt
from neotroops import aberrant as ab

WEAPONS = ab.STANDARD.weapons

NOVA = ab.Character(
    "Nova",
    strength=5,
    dexterity=4,
    stamina=4,
    wits=4,
    willpower=6,
    quantum=3,
    mega_strength=3,
    mega_dexterity=1,
    mega_stamina=2,
    brawl=5,
    action_reduction=4,
    armor=ab.Armor("quantum skin", soak=3),
)
RIFLEMAN = ab.Character(
    "Rifleman", dexterity=3, firearms=2, weapons=[WEAPONS["rifle"]], armor=ab.STANDARD.armors["vest"]
)
GUNNER = RIFLEMAN.updated(name="Gunner", weapons=[WEAPONS["machine gun"]], movement=10)


def nova_wins(squad, *, dice):
    return ab.fight({"nova": [NOVA], "squad": squad}, dice=dice).winner == "nova"


def nova_against_a_squad():
    dice = nt.RecordingDice(nt.Dice(7))
    ab.attack(NOVA, "fist", RIFLEMAN, called_for_damage="large", dice=dice)
    print(f"One punch:\n{dice.log}\n")
    print("The rifleman after one punch, exactly:")
    print(nt.odds(lambda dice: ab.attack(NOVA, "fist", RIFLEMAN, called_for_damage="large", dice=dice).defender.state))
    print()
    for size in 4, 8:
        squad = [GUNNER] + [RIFLEMAN] * (size - 1)
        fights = nt.simulate(partial(nova_wins, squad), trials=30, seed=1)
        low, high = fights.interval(True)
        print(f"The nova beats a squad of {size} in {float(fights[True]):.0%} of fights ({low:.0%} to {high:.0%}).")


def two_battalions():
    platoon, veteran = [RIFLEMAN] * 27 + [GUNNER] * 3, RIFLEMAN.updated(firearms=3)
    regulars = ab.build_unit("Regulars", [veteran] * 270 + [GUNNER] * 30, coordination=3, endurance=7, morale=5)
    militia = ab.build_unit("Militia", platoon * 35, coordination=2, endurance=7, morale=7, support=1)
    dice = nt.RecordingDice(nt.Dice(2))
    battle = ab.mass_battle([regulars, militia], dice=dice)
    print(f"\n{regulars}\n{militia}\n")
    print("\n".join(str(event) for event in dice.log if event.kind in ("turn", "losses", "rout")))
    print(f"{battle.winner or 'Nobody'} won after {battle.seconds} seconds: {battle.reason}.\n")
    print("The winners of 500 battles (None when both sides break):")
    print(nt.simulate(lambda dice: ab.mass_battle([regulars, militia], dice=dice).winner, trials=500, seed=1))


if __name__ == "__main__":
    nova_against_a_squad()
    two_battalions()
