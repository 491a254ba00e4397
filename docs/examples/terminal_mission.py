"""Play the varans through two missions, by typed orders and real dice. The engine plays the enemy.

Usage: python terminal_mission.py [save.json [seed]]. The game is saved at every stop, and resumed if the file exists.
"""

import random
import re
import sys
import textwrap
from itertools import zip_longest
from pathlib import Path

import neotroops as nt
from neotroops import skirmish as sk

SIDE, FIRST, SECOND = "varans", sk.load_scenario("checkpoint"), sk.load_scenario("ed-hunt")
PLACE = re.compile(r"\b(to|at) +\(?(-?\d+\.?\d*)[ ,]+(-?\d+\.?\d*)")
HELP = """Enter takes the order in brackets. Or type enough words of another, and any place to move to or aim at:
  attack sniper guard 3  /  attack chain sentry 1 to 10 -4  /  run to 30 0  /  throw at 45 -8  /  wait
Too few words list the orders that have them, and ? lists them. Also: sheet, map, undo, help, quit."""


class Undo(Exception):
    """Go back to the last stop."""


def ask(prompt):
    typed = input(prompt).strip().lower()
    if typed in ("undo", "quit"):
        raise Undo if typed == "undo" else EOFError
    return typed


def show(view, seen_before=()):
    for unit in view.friends:
        print(f"  {unit.entity} at ({unit.at[0]:.0f}, {unit.at[1]:.0f}), armor points {unit.entity.armor_points}")
    enemies = [f"{it.name} ({it.at[0]:.0f},{it.at[1]:.0f})" for it in view.enemies if it not in seen_before]
    heading = "Moved or new" if seen_before else "In sight"
    print(
        textwrap.fill(
            f"{heading}: {', '.join(enemies) or 'nobody'}", 110, initial_indent="  ", subsequent_indent="    "
        )
    )


def words(text):
    return set(re.findall(r"\w+", str(text).lower()))


def matches(state, offered, typed):
    """The orders that have all the typed words, or only the plainest of them. A place alone changes the one offered."""
    places = {key: (float(x), float(y)) for key, x, y in PLACE.findall(typed)}
    wanted = words(PLACE.sub("", typed))
    if places and not wanted:
        return [offered.updated(**places)]
    if places and wanted in ({"move"}, {"run"}):
        return [sk.Order(offered.unit, *wanted, **places)]
    found = [order for order in sk.legal_orders(state, offered.unit) if wanted <= words(order)]
    plainest = [order for order in found if all(words(order) <= words(other) for other in found)]
    return [order.updated(**places) for order in plainest or found]


def retyped(state, offered, typed):
    """The order that was typed, if it is just one and can be carried out. Otherwise the one offered, and why."""
    try:
        found = matches(state, offered, typed)
    except nt.InvalidValueError as error:
        print(error)
        return offered
    if len(found) == 1:
        if verdict := sk.can_order(state, found[0]):
            return found[0]
        print(verdict.reason)
    else:
        untargeted = [order for order in found if not order.target] if len(found) > 20 else []
        print(*untargeted or found or ["It has no such order now. Type ? for those it has."], sep="\n")
    return offered


def ask_order(state, unit, offered):
    """A typed order is shown with its attack rolls, and then taken with Enter."""
    shown = None
    while True:
        if offered != shown:
            shoots = offered.target and offered.action in ("attack", "aim", "throw", "plant")
            for plan in sk.preview(state, shown := offered) or (["No shot as things stand"] if shoots else []):
                print(f"    {plan}")
        match ask(f"[{offered}] "):
            case "":
                return offered
            case "help":
                print(HELP)
            case "sheet":
                print(nt.sheet(unit.entity))
            case "map":
                Path("map.svg").write_text(sk.draw(state, side=SIDE), "utf-8")
                print("Drawn in map.svg.")
            case typed:
                offered = retyped(state, offered, typed)


def ask_orders(state, view, offered):
    by_unit = {order.unit: order for order in offered}
    return [ask_order(state, unit, by_unit.get(unit.name, sk.Order(unit.name))) for unit in view.friends]


def ask_faces(need, own_dice):
    while typed := ask(f"Roll {need.count}d{need.sides} for {need.reason} (Enter rolls for you): "):
        faces = [int(face) for face in re.findall(r"\d+", typed)]
        if len(faces) == need.count and all(1 <= face <= need.sides for face in faces):
            return faces
        print(f"Type {need.count} of the numbers 1 to {need.sides}.")
    return own_dice.roll(need.count, need.sides)


def resolve(turn, orders, seed):
    """Rerun the turn with the faces so far until it needs no more. The enemy's dice fall the same each time."""
    seed = f"{seed} {turn.battle.scenario.name} {turn.battle.turn}"
    faces = {unit.name: [] for unit in turn.battle.units if unit.side == SIDE}
    own_dice, told = nt.Dice(f"{seed} own"), []
    while True:
        scripts = {name: nt.ScriptedDice(rolled) for name, rolled in faces.items()}
        dice = nt.RecordingDice(nt.SplitDice(scripts, others=nt.Dice(seed)))
        try:
            return sk.resolve(turn, orders, dice=dice)
        except nt.NeedDice as error:
            need = error
        finally:
            # A line can give way to another, as "takes no harm" does when the next hit is not saved.
            lines = sk.account(dice.log, side=SIDE, rolls=False).splitlines()
            for line, old in zip_longest(lines, told):
                if line not in (old, None):
                    print(line)
            told = lines
        faces[need.who] += ask_faces(need, own_dice)


def declare(battle):
    view = sk.view(battle, SIDE)
    print(f"\n{battle.scenario.name}, turn {view.turn} of {battle.scenario.max_turns}. Objective: {view.objective}")
    show(view)
    orders = ask_orders(battle, view, sk.suggest(battle, SIDE))
    return sk.declare(battle, orders, auto=[side for side in battle.scenario.sides if side != SIDE])


def react(turn, seed):
    print("\nThe enemy has moved. You may change targets and places, but not actions or weapons.")
    show(view := turn.view(SIDE), sk.view(turn.battle, SIDE).enemies)
    battle = resolve(turn, ask_orders(turn, view, turn.orders), seed)
    survived = any(unit.side == SIDE and unit.entity.in_action for unit in battle.units)
    if battle.finished and survived and battle.scenario.name == FIRST.name:
        battle = sk.start(sk.carry_over(battle, SIDE, into=SECOND))
        team = ", ".join(unit.name for unit in sk.view(battle, SIDE).friends)
        print(f"\nPatched up for the next mission: {team}. {SECOND.description}")
    return battle


def main(save="mission.json", seed=None):
    path, seed = Path(save), seed or random.random()
    stops = [nt.from_json(path.read_bytes()) if path.exists() else sk.start(FIRST)]
    print(f"Resumed from {path}." if path.exists() else FIRST.description, HELP, sep="\n")
    while True:
        path.write_text(nt.to_json(state := stops[-1]), "utf-8")
        if isinstance(state, sk.Battle) and state.finished:
            return print(f"\nThe game is over. Delete {path} to play again.")
        try:
            stops.append(react(state, seed) if isinstance(state, sk.Turn) else declare(state))
        except Undo:
            stops = stops[:-1] or stops
        except (EOFError, KeyboardInterrupt):
            return print(f"\nSaved in {path}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
