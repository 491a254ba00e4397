"""JSON, plain dicts and pickle."""

import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rules.varans.kit import with_item

import neotroops as nt
from neotroops import testing

SAMPLES = Path(__file__).parent / "samples"
HOUSE = nt.load_rules(SAMPLES / "house.toml")
TEXT = (SAMPLES / "varan-v1.json").read_text("utf-8")


def sample(name):
    return nt.from_json((SAMPLES / f"{name}-v1.json").read_bytes())


@given(testing.entities(damaged=True) | testing.entities(rules=HOUSE, damaged=True))
def test_any_entity_survives_json_dicts_and_pickle(entity):
    assert json.loads(nt.to_json(entity)) == nt.to_dict(entity)
    for copy in nt.from_json(nt.to_json(entity)), nt.from_dict(nt.to_dict(entity)), pickle.loads(pickle.dumps(entity)):
        assert (copy, hash(copy), repr(copy)) == (entity, hash(entity), repr(entity))


@given(testing.varans(), testing.hits(), st.integers(0, 99))
def test_a_loaded_varan_takes_a_hit_alike_and_the_log_survives(varan, hit, seed):
    dice = nt.RecordingDice(nt.Dice(seed))
    loaded = nt.from_json(nt.to_json(varan))
    assert nt.take_hit(loaded, hit, dice=dice) == nt.take_hit(varan, hit, dice=nt.Dice(seed))
    log = nt.from_json(nt.to_json(dice.log))
    assert (log, str(log)) == (dice.log, str(dice.log))


def test_the_stored_varan():
    varan = sample("varan")
    built = nt.build_varan(
        "Änkyrä",
        armor="combat",
        boost_ups=["body", "mobility", "biotech"],
        slots=["rail gun", "frag rocker", "patches"],
        role="assault",
    ).with_condition(
        hit_points=2,
        armor_points=0,
        lost_armor_points=1,
        left_arm_wounds=2,
        damaged_systems=["sensors"],
        doses=1,
        regenerating=True,
        rested=2.5,
    )
    built = with_item(built, "Rail Gun", ready=0, damaged=[2], ammo=0)
    assert varan == with_item(built, "Frag Rocket", ready=3, malfunctioning=1)


def test_the_stored_house_entity_holds_its_own_weapons_and_its_0_hit_points():
    hound = sample("hound")
    assert nt.end_turn(hound, dice=nt.Dice(1), rules=HOUSE).entity == HOUSE.entities["hound"].with_condition(
        hit_points=0
    )
    assert (hound.alive, hound.weapons[0].range, hound.house_rules.name) == (False, 42.5, "Café rules")


def test_the_stored_log():
    roll, note = sample("log")
    assert (roll.faces, roll.kept, roll.modifiers) == ((5, 2), (2,), (nt.Modifier(-1, "earlier doses"),))
    assert (note.kind, str(note)) == ("dose", "Änkyrä survives the dose, with 3 hit points")


def respelled(data):
    if isinstance(data, dict):
        return {key.replace("_", " ").title(): respelled(data[key]) for key in reversed(data)}
    return [respelled(each) for each in data] if isinstance(data, list) else data


@pytest.mark.parametrize("name", ["varan", "hound", "log"])
def test_a_save_loads_alike_however_it_was_saved(name):
    data = json.loads((SAMPLES / f"{name}-v1.json").read_bytes())
    text = json.dumps(respelled(data), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    for saved in text, "\ufeff" + text, text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"):
        assert nt.from_json(saved) == sample(name)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"version": 1', '"version": 4', "has format version 4, newer than version 3"),
        ('"version": 1', '"version": "1"', "version: must be a whole number of 1 or more, not '1'"),
        ('"version": 1', '"version": 1, "version": 1', "gives the key 'version' twice"),
        ('"version": 1', '"version": 1, "Version": 1', "gives a key twice"),
        ('"version": 1', '"version": 1, "notes": 1', "unknown key 'notes'"),
        ('"neotroops"', '"other"', "was not saved by neotroops"),
        ('"entity"', '"os.system"', "kind: unknown kind 'os.system'"),
        ('"hit_points": 2', '"hit_points": 6', "data.condition.hit_points: must be from 0 to 5, not 6"),
        ('"hit_points": 2', '"hit_points": NaN', "data.condition.hit_points: must be a whole number"),
        ('"hit_points": 2', '"hit_points": 2,', "is not valid JSON"),
        ('"doses"', '"dosis"', "data.condition.dosis: unknown key 'dosis'; did you mean 'doses'?"),
        ('"doses"', '"\\ud800"', 'data.condition."\\ud800": unknown key'),
    ],
)
def test_a_bad_save_says_what_is_wrong_and_where(old, new, fault):
    with pytest.raises(nt.FileError) as caught:
        nt.from_json(TEXT.replace(old, new, 1))
    assert str(caught.value).startswith(f"saved data: {fault}")


def test_a_newer_version_is_refused_before_its_content_is_read():
    with pytest.raises(nt.FileError, match="^saved data: has format version 7, newer .* upgrade neotroops$"):
        nt.from_dict({"format": "neotroops", "version": 7, "kind": "fleet", "ships": []})


def test_bad_arguments():
    for call, why in [
        (lambda: nt.to_json(nt.Hit()), "value: must be one of: entity, ruleset, log"),
        (lambda: nt.to_json(nt.Entity("E"), indent=-1), "indent: must be a whole number from 0 to 16"),
        (lambda: nt.from_json(SAMPLES), "text: must be JSON as text or bytes"),
        (lambda: nt.from_json(" "), "is not valid JSON: .*: it is empty$"),
        (lambda: nt.from_json('{\n  "version": 2,5\n}'), 'is not valid JSON: .*: "version": 2,5$'),
        (lambda: nt.from_json("[]"), "must be an object with format, version, kind and data"),
        (lambda: nt.from_json('"Ä"'.encode("cp1252")), "is not UTF-8 text"),
    ]:
        with pytest.raises(nt.InvalidValueError, match=why):
            call()
