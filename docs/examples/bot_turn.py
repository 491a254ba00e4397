"""One turn as a chat bot would run it: the player rolls real dice, and the party is saved between turns.

Usage: python bot_turn.py [party.json]. Run it again for the next turn. Type the faces when asked, or press Enter
to have them rolled.
"""

import json
import sys
from functools import partial
from pathlib import Path

import neotroops as nt

DISTANCE = 30


def new_party():
    boost_ups = ["body", "mobility", "biotech"]
    return [
        nt.build_varan("A1", armor="combat", boost_ups=boost_ups, slots=["rail gun"]),
        nt.build_varan("A2", armor="heavy", boost_ups=boost_ups, slots=["chain gun", "patches"]),
    ]


def save(path, party, enemy):
    saved = {"party": [nt.to_dict(varan) for varan in party], "enemy": nt.to_dict(enemy)}
    path.write_text(json.dumps(saved), encoding="utf-8")


def load(path):
    saved = json.loads(path.read_bytes())
    return [nt.from_dict(varan) for varan in saved["party"]], nt.from_dict(saved["enemy"])


def usable_weapon(attacker, defender):
    usable = (gun for gun in attacker.weapons if nt.can_attack(attacker, gun, defender, distance=DISTANCE))
    return next(usable, None)


def turn(party, enemy, *, dice):
    """Everyone fires at once, so all shots are rolled before any damage. The enemy picks the first varan standing."""
    party, fired_at_enemy = list(party), []
    victim = next(place for place, varan in enumerate(party) if varan.in_action)
    for place, varan in enumerate(party):
        if gun := usable_weapon(varan, enemy):
            shot = nt.fire(nt.plan_attack(varan, gun, enemy, distance=DISTANCE), dice=dice)
            party[place] = shot.attacker
            fired_at_enemy += shot.hits
    if gun := usable_weapon(enemy, party[victim]):
        reply = nt.attack(enemy, gun, party[victim], distance=DISTANCE, dice=dice)
        enemy, party[victim] = reply.attacker, reply.defender
    enemy = nt.take_hits(enemy, fired_at_enemy, dice=dice).entity
    return [nt.end_turn(varan, dice=dice).entity for varan in party], nt.end_turn(enemy, dice=dice).entity


def ask(need, own_dice):
    """The faces for one roll, from the player."""
    legal = [str(face) for face in range(1, need.sides + 1)]
    while True:
        print(f"Roll {need.count}d{need.sides} for {need.reason}")
        typed = sys.stdin.readline().replace(",", " ").split()
        if not typed:
            faces = own_dice.roll(need.count, need.sides)
            print("  Rolled for you:", *faces)
            return faces
        if len(typed) == need.count and all(face in legal for face in typed):
            return [int(face) for face in typed]
        print(f"  Type {need.count} of the numbers 1 to {need.sides}, or nothing to have them rolled.")


def with_real_dice(rule):
    """Rerun a rule with the faces so far until it needs no more. Between messages, a bot keeps only `faces`."""
    faces, own_dice = [], nt.Dice()
    while True:
        dice = nt.RecordingDice(nt.ScriptedDice(faces))
        try:
            return rule(dice=dice), dice.log
        except nt.NeedDice as need:
            faces += ask(need, own_dice)


def main(path):
    party, enemy = load(path) if path.exists() else (new_party(), nt.STANDARD.entities["ed"])
    if not enemy.in_action or not any(varan.in_action for varan in party):
        print(f"The fight is over. Delete {path} to start another.")
        return
    (party, enemy), log = with_real_dice(partial(turn, party, enemy))
    print(f"\n{log}\n")
    save(path, party, enemy)

    party, enemy = load(path)
    print(f"Saved to {path}. Enemy: {enemy}")
    for varan in party:
        print(f"\n{nt.sheet(varan)}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "party.json"))
