"""Mutated files for the loaders of all three games: only our errors come out, and whatever loads can be played.

For a long run: `PYTHONPATH=tests python tests/files/test_malformed.py FIRST_SEED ROUNDS`.
"""

import copy
import json
import random
import sys
import tempfile
import tomllib
import traceback
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import xplorers as xp

SAMPLES = Path(__file__).parent / "samples"
ODD = [0, 1, 2, 3, 6, 7, -1, 100, 1000, 10**4, 10**12, -(10**12), 10**30, 0.0, 0.5, 2.5, 1e-300, 1e308, float("nan")]
ODD += [float("inf"), True, False, None, "", " ", "none", "1", "é", "{x.y}", "a/b", "\0", "x" * 300, "1d6", "0d0"]
ODD += [[], [[]], [1], ["a"], [{}], {}, {"a": 1}, {"name": "x"}, {"1-6": "none"}, json.loads("[" * 90 + "]" * 90)]


def places(data, path=()):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield (*path, key), value
        yield from places(value, (*path, key))


def mutated(data, chance):
    """Values swapped for odd ones or for others of their type in the file, and keys dropped, copied or renamed."""
    data = copy.deepcopy(data)
    for _ in range(chance.choice([1, 1, 2, 3])):
        found = list(places(data))
        if not found:
            break
        (*path, key), old = chance.choice(found)
        parent = data
        for step in path:
            parent = parent[step]
        new_key = str(chance.choice(chance.choice(found)[0])) if isinstance(parent, dict) else key
        alike = [value for value in [*ODD, *(value for _, value in found)] if type(value) is type(old)]
        match chance.randrange(8):
            case 0:
                del parent[key]
            case 1:
                parent[new_key] = copy.deepcopy(old)
            case 2 | 3:
                parent[key] = copy.deepcopy(chance.choice(ODD))
            case 4 if type(old) in (int, float):
                parent[key] = chance.choice(ODD[:16])
            case _:
                parent[key] = not old if isinstance(old, bool) else copy.deepcopy(chance.choice(alike))
    return data


def garbled(content, chance):
    """Now and then, bytes cut out or put in."""
    if chance.random() > 0.1:
        return content
    at = chance.randrange(len(content) + 1)
    noise = bytes(chance.choices(b'[]{}"=.,:\\\n\r\xff\x00e9-', k=chance.randrange(3)))
    return content[:at] + noise + content[at + chance.choice([0, 1, 5, 10**6]) :]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return "1979-05-27" if value is None else repr(value) if isinstance(value, float) else json.dumps(value)


def tried(function, *arguments, **options):
    with suppress(nt.NeoTroopsError):
        return function(*arguments, **options)


def play_entity(entity, dice, rules=nt.STANDARD):
    both = {"dice": dice, "rules": rules}
    ed = rules.entities["ed"]
    assert nt.from_json(nt.to_json(entity)) == entity
    assert str(entity) and entity.target_value and entity.move >= 0
    for weapon in entity.weapons[:6]:
        tried(entity.ammo, weapon.name)
        tried(nt.attack, entity, weapon.name, ed, distance=min(weapon.range or 1, 60), **both)
    tried(nt.athletics, entity, rules=rules)
    hurt = entity
    for blast in nt.Explosion(6, 2, kind="flame"), nt.Explosion(6, 2, kind="electric", radius=1), nt.Explosion(5, 4):
        hurt = getattr(tried(nt.take_blast, hurt, blast, distance=0, **both), "entity", hurt)
        hurt = getattr(tried(nt.end_turn, hurt, **both), "entity", hurt)
    friend = nt.build_varan("F", boost_ups=["body", "body", "biotech"], slots=["rail gun"])
    friend, calm = (each.with_condition(cloak_off=True, burning=False, hit_points=1) for each in (friend, hurt))
    for name in [*list(calm.equipment)[:4], "armor", "sensors"]:
        tried(nt.repair, calm, name, tools=True, **both)
        tried(nt.move_slot, calm, name, friend, **both)
        tried(nt.move_ammo, calm, name, friend, **both)
        tried(nt.hand_over, calm, name, friend, rules=rules)
    tried(nt.move_slot, friend, 1, calm, replacing=1, **both)
    tried(nt.use_drugs, calm, **both)
    tried(lambda: nt.regenerate(nt.first_aid(calm), minutes=10**9, rules=rules))
    tried(lambda: nt.refit(nt.add_boost_up(nt.new_mission(nt.resupply(calm)), "body", rules=rules), rules=rules))


def play_unit(unit, dice, rules=xp.STANDARD):
    gun = xp.Weapon("gun", damage="2d6")
    other = xp.Unit("Other", scale="vehicle", max_hit_points=9, armor_class=10, weapons=[gun])
    tried(lambda: xp.play(xp.Fight({"red": [unit], "blue": [other]}), max_rounds=2, dice=dice, rules=rules))
    tried(xp.movement, unit, terrain="rough", rules=rules)
    tried(xp.repair, unit, dice=dice, rules=rules)
    tried(xp.maneuver, unit, dice=dice, rules=rules)
    tried(xp.transform, unit)


def play_character(character, dice, rules=ab.STANDARD):
    other = ab.Character("Other", strength=5, brawl=5)
    for weapon in ["fist", *character.weapons]:
        tried(ab.attack, character, weapon, other, dice=dice, rules=rules)
    hurt = getattr(tried(ab.attack, other, "fist", character, dice=dice, rules=rules), "defender", character)
    hurt = tried(ab.take_damage, hurt, 3, "lethal", rules=rules) or hurt
    tried(ab.healing_time, hurt, rules=rules)
    tried(ab.heal, hurt, timedelta(days=9), staff="physician", place="hospital", rules=rules)


def play_battalion(unit, dice, rules=ab.STANDARD):
    tried(lambda: ab.mass_battle([unit, unit.updated(name="B", side="B")], max_turns=2, dice=dice, rules=rules))


def play_rules(game, rules, dice, chance):
    if game is nt:
        for entity in tried(nt.random_varan, dice=dice, rules=rules), chance.choice(list(rules.entities.values())):
            if entity:
                play_entity(entity, dice, rules)
    elif game is xp:
        for chassis in chance.sample(list(rules.chassis), 3):
            if unit := tried(xp.build, chassis, systems=chance.sample(list(rules.systems), 1), rules=rules):
                play_unit(unit, dice, rules)
    else:
        gear = {"weapons": list(rules.weapons.values()), "armor": chance.choice([*rules.armor.values()])}
        soldier = tried(ab.Character, "S", **gear) or ab.Character("S")
        play_character(soldier, dice, rules)
        tried(ab.size_for_mass, 1500, rules=rules)
        if unit := tried(ab.build_unit, "A", [soldier] * 12, coordination=2, endurance=7, rules=rules):
            play_battalion(unit, dice, rules)


def try_rules(game, standard, folder, seed):
    """Whether a mutation of part of the game's exported rules, or of the sample house rules, loaded."""
    chance = random.Random(seed)
    data = {key: standard[key] for key in chance.sample(list(standard), 2)}
    if game is nt and seed % 4 == 0:
        data = tomllib.loads((SAMPLES / "house.toml").read_text("utf-8"))
    text = "\n".join(f"{json.dumps(key)} = {toml(value)}" for key, value in mutated(data, chance).items())
    (folder / "mutant.toml").write_bytes(garbled(text.encode(), chance))
    try:
        rules = game.load_rules(folder / "mutant.toml")
    except nt.FileError as error:
        assert "mutant.toml: " in str(error).encode().decode()
        return False
    play_rules(game, rules, nt.Dice(seed), chance)
    return True


def saves():
    tank = xp.build("heavy vehicle", weapons=[xp.Weapon("gun", damage="2d6")], systems={"beam coating": 1})
    soldier = ab.Character("S", strength=3, weapons=[ab.STANDARD.weapons["rifle"]], armor=ab.STANDARD.armor["vest"])
    values = [nt.from_json(path.read_bytes()) for path in sorted(SAMPLES.glob("*.json"))]
    values += [nt.random_varan(dice=nt.Dice(seed)) for seed in (1, 2)]
    values += [nt.STANDARD.entities["ed"], tank, xp.Fight({"red": [tank], "blue": [tank.updated(name="Blue")]})]
    return [
        nt.to_dict(value)
        for value in [*values, soldier, ab.build_unit("A", [soldier] * 12, coordination=2, endurance=7)]
    ]


def try_save(valid, seed):
    """Whether a mutation of one of the saves loaded."""
    chance, dice = random.Random(seed), nt.RecordingDice(nt.Dice(seed))
    try:
        value = nt.from_json(garbled(json.dumps(mutated(chance.choice(valid), chance)).encode(), chance))
    except nt.FileError as error:
        assert "saved data: " in str(error).encode().decode()
        return False
    assert nt.from_json(nt.to_json(value)) == value
    players = {nt.Entity: play_entity, xp.Unit: play_unit, ab.Character: play_character, ab.Unit: play_battalion}
    if isinstance(value, xp.Fight):
        tried(xp.play, value, max_rounds=2, dice=dice)
    elif type(value) in players:
        players[type(value)](value, dice)
    assert str(value) is not None and nt.from_json(nt.to_json(dice.log)) == dice.log
    return True


def exported(game, folder):
    game.export_rules(folder / f"{game.__name__}.toml")
    return tomllib.loads((folder / f"{game.__name__}.toml").read_text("utf-8"))


@pytest.mark.parametrize("game", [nt, xp, ab], ids=lambda game: game.__name__)
def test_mutated_rules(game, tmp_path):
    standard = exported(game, tmp_path)
    assert 10 < sum(try_rules(game, standard, tmp_path, seed) for seed in range(80)) < 70


def test_mutated_saves():
    valid = saves()
    assert 30 < sum(try_save(valid, seed) for seed in range(300)) < 270


if __name__ == "__main__":
    first, rounds = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as name:
        standards, valid, tally = {game: exported(game, Path(name)) for game in (nt, xp, ab)}, saves(), Counter()
        for seed in range(first, first + rounds):
            for game in [*standards, json]:
                try:
                    loads = (
                        try_save(valid, seed) if game is json else try_rules(game, standards[game], Path(name), seed)
                    )
                    tally[game.__name__, "loaded" if loads else "refused"] += 1
                except Exception:
                    tally[game.__name__, "FAILED"] += 1
                    print(game.__name__, seed, traceback.format_exc(limit=-2), flush=True)
    print(*sorted(tally.items()), sep="\n")
