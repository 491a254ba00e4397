"""Play the varans through two missions, with typed orders and real dice. The engine plays the enemy.

Usage: python terminal_mission.py [save.json [seed]]. The game is saved at every stop, and resumed if the file exists.
"""

import random
import re
import sys
from pathlib import Path

import neotroops as nt
from neotroops import skirmish as sk

SIDE, FIRST, SECOND = "varans", sk.load_scenario("checkpoint"), sk.load_scenario("ed-hunt")
HELP = "Enter takes the order in brackets. Or type another, such as: attack sentry 1 with chain / run to 30 0 / ?"


def prompt(state, order):
    brief = re.sub(r"(\.\d)\d+", r"\1", str(order))  # An order holds its place exactly.
    return "".join(f"  {plan}\n" for plan in sk.preview(state, order)) + f"[{brief}] "


def ask_order(state, order):
    while typed := input(prompt(state, order)):
        try:
            if typed == "?":
                print(*sk.legal_orders(state, order.unit), sep="\n")
            elif verdict := sk.can_order(state, wanted := sk.parse_order(state, f"{order.unit}: {typed}", side=SIDE)):
                order = wanted
            else:
                print(verdict.reason)
        except nt.NeoTroopsError as error:
            print(error)
    return order


def ask_orders(state, view, offered):
    Path("map.svg").write_text(sk.draw(state, side=SIDE), "utf-8")
    print(f"Turn {view.turn}. Objective: {view.objective}. In sight:", *(f"{it.name};" for it in view.enemies))
    by_unit = {order.unit: order for order in offered}
    return [ask_order(state, by_unit.get(unit.name, sk.Order(unit.name))) for unit in view.friends]


def resolve(turn, orders, seed):
    """Play the turn again with the faces so far, until it needs no more. The enemy's dice fall the same each time."""
    seed, faces = f"{seed} {turn.battle.scenario.name} {turn.battle.turn}", []
    while True:
        players = dict.fromkeys([order.unit for order in orders], nt.ScriptedDice(faces))
        dice = nt.RecordingDice(nt.SplitDice(players, others=nt.Dice(seed), purposes=["attack", "save"]))
        try:
            battle = sk.resolve(turn, orders, dice=dice)
        except nt.NeedDice as need:
            typed = input(f"Roll {need.count}d{need.sides} for {need.reason} (Enter rolls for you): ").split()
            if len(typed) == need.count and {*typed} <= {*map(str, range(1, need.sides + 1))}:
                faces += map(int, typed)
            elif not typed:
                faces += nt.Dice(f"{seed} {len(faces)}").roll(need.count, need.sides)
        else:
            print(sk.account(dice.log, side=SIDE, rolls=False))
            return battle


def next_stop(state, seed):
    if isinstance(state, sk.Battle):
        orders = ask_orders(state, sk.view(state, SIDE), sk.suggest(state, SIDE))
        return sk.declare(state, orders, auto=[side for side in state.scenario.sides if side != SIDE])
    print("The enemy has moved. You may change targets and places, but not actions or weapons.")
    battle = resolve(state, ask_orders(state, state.view(SIDE), state.orders), seed)
    if battle.finished and battle.outcome.winner == SIDE and battle.scenario.name == FIRST.name:
        print("The survivors are patched up for the next mission.", SECOND.description)
        return sk.start(sk.carry_over(battle, SIDE, into=SECOND))
    return battle


def main(save="mission.json", seed=None):
    path, seed = Path(save), seed or random.random()
    state = nt.from_json(path.read_bytes()) if path.exists() else sk.start(FIRST)
    print(f"Resumed from {path}." if path.exists() else FIRST.description, HELP, sep="\n")
    try:
        while isinstance(state, sk.Turn) or not state.finished:
            path.write_text(nt.to_json(state := next_stop(state, seed)), "utf-8")
        print(f"The game is over. Delete {path} to play again.")
    except (EOFError, KeyboardInterrupt):
        print("\nRun it again to go on.")


if __name__ == "__main__":
    main(*sys.argv[1:])
