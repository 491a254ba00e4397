"""Mutated files for the loaders of all three games: only our errors come out, and whatever loads can be played.

For a long run: `PYTHONPATH=tests python tests/files/test_malformed.py FIRST_SEED END_SEED`.
"""

import json
import random
import sys
import tempfile
import tomllib
import traceback
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from functools import partial
from importlib import resources
from itertools import islice, product
from pathlib import Path

import pytest
from files.mutations import garbled, mutated, toml_file

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import skirmish
from neotroops import xplorers as xp

SAMPLES = Path(__file__).parent / "samples"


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
        gear = {"weapons": list(rules.weapons.values()), "armor": chance.choice([*rules.armors.values()])}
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
    (folder / "mutant.toml").write_bytes(toml_file(data, chance))
    try:
        rules = game.load_rules(folder / "mutant.toml")
    except nt.FileError as error:
        assert "mutant.toml: " in str(error).encode().decode()
        return False
    play_rules(game, rules, nt.Dice(seed), chance)
    return True


def play_battle(battle, dice):
    for after in tried(lambda: list(islice(skirmish.turns(battle, dice=dice), 3))) or ():
        assert "<svg" in str(skirmish.draw(after))


def try_scenario(folder, seed):
    """Whether a mutation of a shipped scenario loaded."""
    chance = random.Random(seed)
    name = chance.choice(["checkpoint", "ed-hunt", "lab-raid"])
    text = resources.files("neotroops").joinpath(f"data/scenarios/{name}.toml").read_text("utf-8")
    (folder / "mutant.toml").write_bytes(toml_file(tomllib.loads(text), chance))
    try:
        scenario = skirmish.load_scenario(folder / "mutant.toml")
    except nt.FileError:
        return False
    play_battle(scenario, nt.Dice(seed))
    return True


def saves():
    tank = xp.build("heavy vehicle", weapons=[xp.Weapon("gun", damage="2d6")], systems={"beam coating": 1})
    soldier = ab.Character("S", strength=3, weapons=[ab.STANDARD.weapons["rifle"]], armor=ab.STANDARD.armors["vest"])
    values = [nt.from_json(path.read_bytes()) for path in sorted(SAMPLES.glob("*.json"))]
    values += [nt.random_varan(dice=nt.Dice(seed)) for seed in (1, 2)]
    values += [nt.STANDARD.entities["ed"], tank, xp.Fight({"red": [tank], "blue": [tank.updated(name="Blue")]})]
    values += [soldier, ab.build_unit("A", [soldier] * 12, coordination=2, endurance=7)]
    values += islice(skirmish.turns(skirmish.load_scenario("ed-hunt"), dice=nt.Dice(1)), 2, 3)
    return [nt.to_dict(value) for value in values]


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
    players[skirmish.Battle] = play_battle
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


def test_mutated_scenarios(tmp_path):
    assert 3 < sum(try_scenario(tmp_path, seed) for seed in range(60)) < 55


def test_mutated_saves():
    valid = saves()
    assert 30 < sum(try_save(valid, seed) for seed in range(300)) < 270


def long_run(seeds, folder):
    loaders = {game.__name__: partial(try_rules, game, exported(game, folder), folder) for game in (nt, xp, ab)}
    loaders |= {"scenario": partial(try_scenario, folder), "save": partial(try_save, saves())}
    tally = Counter()
    for seed, (name, loader) in product(seeds, loaders.items()):
        try:
            tally[name, "loaded" if loader(seed) else "refused"] += 1
        except Exception:
            tally[name, "FAILED"] += 1
            print(name, seed, traceback.format_exc(limit=-2), flush=True)
    print(*sorted(tally.items()), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        long_run(range(*map(int, sys.argv[1:])), Path(scratch))
