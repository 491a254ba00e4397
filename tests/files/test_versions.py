"""Files of every format version open whole, and play on. The samples are never written again."""

import json
import tomllib
from pathlib import Path

import pytest
from files.mechanics import outlast, pierce

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import skirmish as sk
from neotroops import xplorers as xp

TESTS = Path(__file__).parents[1]
V1 = TESTS / "files" / "samples" / "v1"
SAVES = sorted([*TESTS.rglob("*[-_]v1.json"), *V1.glob("*.json")])


def kept(data):
    """Saved data without what a migration adds or starts again."""
    if isinstance(data, dict):
        migrated = ("width", "stat_line", "purpose", "rooms", "wrecks", "looked", "searched")
        return {key: kept(value) for key, value in data.items() if key not in migrated}
    return [*map(kept, data)] if isinstance(data, list) else data


@pytest.mark.parametrize("path", SAVES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_nothing_in_a_version_1_save_is_lost(path):
    saved = json.loads(path.read_bytes())
    assert saved["version"] == 1
    assert kept(nt.to_dict(nt.from_dict(saved))) == kept(saved) | {"version": 3}


def test_every_kind_of_version_1_has_a_sample():
    assert {json.loads(path.read_bytes())["kind"] for path in SAVES} == {
        *("entity", "log", "battle", "xplorers unit", "xplorers fight", "aberrant character", "aberrant unit")
    }


@pytest.mark.parametrize(
    ("name", "turn", "hit_points"), [("battle", 3, [5, 2, 2, 4]), ("house-battle", 2, [3, 0, 1, 1])]
)
def test_a_version_1_battle_plays_on(name, turn, hit_points):
    battle = nt.from_json((V1 / f"{name}.json").read_bytes())
    assert (battle.turn, [unit.entity.hit_points for unit in battle.units[:4]]) == (turn, hit_points)
    for seed in range(5):
        dice = nt.RecordingDice(nt.Dice(seed))
        end = sk.play(battle, dice=dice)
        assert end.finished and end.turn > turn and "turn" in sk.account(dice.log).lower()
        assert nt.from_json(nt.to_json(end)) == end


def test_the_house_rules_in_a_version_1_battle_serve_for_anything():
    rules = nt.from_json((V1 / "house-battle.json").read_bytes()).scenario.rules
    assert (rules.name, rules.weapons["chain gun"].rate_of_fire, rules.attacks.aimed) == ("Ours", 8, 3)
    # A number that is new since then has its standard value.
    plain = rules.updated(skirmish={"fuse_turns": 1}, attacks={"aimed": nt.STANDARD.attacks.aimed})
    for section in "attacks", "attributes", "blasts", "damage", "healing", "signatures", "varans", "skirmish":
        assert getattr(plain, section).updated(origin="user") == getattr(nt.STANDARD, section).updated(origin="user")
    assert nt.random_varan(dice=nt.Dice(1), rules=rules).house_rules.name == "Ours"
    assert sk.play(sk.load_scenario("lab-raid", rules=rules), dice=nt.Dice(1)).finished


def test_a_version_1_log_is_told_as_a_battle():
    assert "Guard 1" in sk.account(nt.from_json((V1 / "battle-log.json").read_bytes()))


@pytest.mark.parametrize(("game", "name"), [(nt, "rules"), (xp, "xplorers-rules"), (ab, "aberrant-rules")])
def test_rules_exported_by_version_1_give_every_number_that_they_state(game, name):
    def numbers(stated, held):
        for key, value in stated.items():
            inner = held[key] if hasattr(held, "keys") else getattr(held, key, None)
            if isinstance(value, dict) and not isinstance(inner, nt.Table):
                yield from numbers(value, inner)
            elif isinstance(value, int | float) and inner is not None:
                yield value, inner

    path = V1 / f"{name}.toml"
    stated, rules = tomllib.loads(path.read_text("utf-8")), game.load_rules(path)
    stated.pop("entities", None)  # An entity's properties are not its stat line.
    written, loaded = zip(*numbers(stated, rules), strict=True)
    assert written == loaded and len(written) > 50


def test_a_version_1_scenario_file_plays():
    scenario = sk.load_scenario(V1 / "scenario.toml")
    assert (len(scenario.units), len(scenario.walls), scenario.zones["sandbags"].cover) == (16, 4, 2)
    assert sk.play(scenario, dice=nt.Dice(1)).finished


V2 = V1.with_name("v2")
CODE = {
    "mechanics": [nt.Mechanic("piercing", save=pierce)],
    "objectives": [sk.Objective("varans", "custom", name="outlast", met=outlast)],
}


@pytest.mark.parametrize(
    "path",
    sorted([*TESTS.rglob("*[-_]v2.json"), *V2.glob("[!r]*.json"), V2 / "ruleset.json"]),
    ids=lambda it: f"{it.parent.name}/{it.stem}",
)
def test_nothing_in_a_version_2_save_is_lost(path):
    saved = json.loads(path.read_bytes())
    assert kept(nt.to_dict(nt.from_dict(saved, **CODE))) == kept(saved) | {"version": 3}


def test_old_catalogue_entities_and_stat_lines_get_their_width():
    jeep, rules = (nt.from_json((V2 / f"{name}.json").read_bytes()) for name in ("jeep", "ruleset"))
    assert (jeep.name, jeep.move, jeep.width) == ("Mine", 9, 2)
    assert [rules.entities[name].width for name in ("trooper", "ed", "apc")] == [0.5, 1, 3]
    own = {"format": "neotroops", "version": 2, "kind": "entity", "data": {"name": "Cart", "kind": "vehicle"}}
    assert nt.from_dict(own).width == 0.5


def test_no_new_refusal_stops_an_old_paused_turn_from_opening():
    # The tank was ordered through a gap of 1 m, the objective lay outside the bounds, and both varans were built under
    # the standard rules. The scenario's rules give the chain gun a rate of fire of 1, and leave a rail gun no room.
    turn = nt.from_json((V2 / "refused-now.json").read_bytes())
    battle = turn.battle
    assert turn.orders == (sk.Order("A1", "attack", "chain gun", to=(5, 0)), sk.Order("Tank"))
    assert battle.scenario.bounds == ((-40, -10), (40, 10))
    assert [battle.unit(name).entity.width for name in ("Tank", "Car")] == [3, 2]
    assert [battle.unit(name).entity.weapons[0].name for name in ("A1", "A2")] == ["Chain Gun", "Rail Gun"]
    assert battle.unit("A1").entity.weapons[0].rate_of_fire == 1
    assert nt.from_json(nt.to_json(turn)) == turn
    assert sk.play(sk.resolve(turn, dice=nt.Dice(1)), dice=nt.Dice(1)).finished


def test_an_old_search_starts_again_and_the_rooms_in_sight_are_seen():
    battle = nt.from_json((V2 / "turn.json").read_bytes(), **CODE).battle
    assert [(side.looked, side.searched, bool(side.rooms)) for side in battle.sides] == [("", 0, True)] * 2


def test_an_old_log_gets_its_purposes():
    log = nt.from_json((V1 / "battle-log.json").read_bytes())
    purposes = {(it.reason[:13], it.purpose) for it in log if it.kind == "roll"}
    assert {("the attack", "attack"), ("an armor save", "save")} <= purposes
    assert "other" not in dict(purposes).values()


def test_a_scenario_saves_its_house_rules_once():
    house = nt.STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 1}})
    scenario = sk.load_scenario("lab-raid", rules=house)
    assert "amendments" not in nt.to_json(scenario) and "amendments" in nt.to_json(scenario.units[0].entity)
    assert nt.from_json(nt.to_json(scenario)) == scenario


def test_a_version_2_turn_plays_on():
    turn = nt.from_json((V2 / "turn.json").read_bytes(), **CODE)
    battle, mender = turn.battle, turn.battle.unit("A1")
    assert (battle.field.doors["gate"].state, battle.scenario.walls[2].height) == ("open", 1)
    assert (mender.entity.counter("poison"), mender.jobs[0].seconds) == (2, 5)
    assert turn.orders[1].targets == ("Guard 1", "Guard 2") and "leader" in battle.unit("A2").entity.tags
    after = sk.resolve(turn, dice=nt.Dice(1))
    assert (after.turn, after.objective("varans").kind) == (2, "extract")
    assert sk.play(after, dice=nt.Dice(1)).finished


def test_a_version_2_log_knows_its_witnesses():
    log = nt.from_json((V2 / "log.json").read_bytes())
    assert ["A1" in str(sk.witnessed(log, side)) for side in ("varans", "guards")] == [True, False]


V3 = V1.with_name("v3")


@pytest.mark.parametrize("name", ["turn", "log"])
def test_nothing_in_a_version_3_save_is_lost(name):
    saved = json.loads((V3 / f"{name}.json").read_bytes())
    assert nt.to_dict(nt.from_dict(saved)) == saved


def test_a_version_3_turn_goes_on_with_its_script():
    turn = nt.from_json((V3 / "turn.json").read_bytes())
    assert (turn.battle.script.due, turn.battle.unit("Guard 2").status) == (((3, "gas"),), "removed")
    after = sk.resolve(turn, dice=nt.Dice(1))
    assert after.field.doors["front"].locked and not after.unit("Doctor").captive


def test_a_version_3_scenario_file_plays_under_its_house_rules():
    scenario = sk.load_scenario(V3 / "scenario.toml")
    guard = scenario.units[2].entity
    assert (guard.width, guard.weapons[0].rate_of_fire, len(scenario.triggers)) == (0.6, 2, 2)
    assert sk.play(scenario, dice=nt.Dice(1)).finished
