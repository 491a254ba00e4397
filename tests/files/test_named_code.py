"""Mechanics in rulesets, in saves and on their way to other processes."""

import json
import pickle
from functools import partial

import pytest
from files.mechanics import knit, mechanics_seen, outlast, pierce

import neotroops as nt
from neotroops import skirmish as sk

PIERCING, KNITTING = nt.Mechanic("piercing", save=pierce), nt.Mechanic("Slow knitting", end_turn=knit)
HOUSE = nt.STANDARD.updated(mechanics=[PIERCING, KNITTING])


def test_rules_with_mechanics_are_house_rules():
    assert (HOUSE.name, HOUSE.mechanics, nt.STANDARD.mechanics) == ("house", (PIERCING, KNITTING), ())
    assert HOUSE.entities["trooper"].house_rules.name == "house"
    assert HOUSE.updated(fire={"power": 5}).mechanics == HOUSE.mechanics
    assert HOUSE.updated(mechanics=[KNITTING]).mechanics == (KNITTING,)


def test_rules_are_equal_only_with_the_same_functions_in_the_same_order():
    assert {nt.STANDARD.updated(mechanics=(nt.Mechanic("piercing", save=pierce), KNITTING))} == {HOUSE}
    assert HOUSE.updated(mechanics=[KNITTING, PIERCING]) != HOUSE
    assert HOUSE.updated(mechanics=[nt.Mechanic("piercing", save=partial(pierce)), KNITTING]) != HOUSE


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda: nt.Mechanic("idle"), "give a function for at least one of"),
        (lambda: nt.Mechanic("flat", save={"flat": 1}), "save: must be a function, not {'flat': 1}"),
        (lambda: nt.Mechanic(pierce), "name: must be a name"),
        (lambda: HOUSE.updated(mechanics=PIERCING), "mechanics: must be a list"),
        (lambda: HOUSE.updated(mechanics=[pierce]), r"mechanics\[0\]: must be a Mechanic"),
        (lambda: HOUSE.updated(mechanics=["piercing"]), "the mechanic 'piercing' is code: give it in Python"),
        (
            lambda: HOUSE.updated(mechanics=[KNITTING, PIERCING.updated(name="slow_Knitting")]),
            r"mechanics\[1\]: two mechanics are named 'slow_Knitting'",
        ),
        (lambda: nt.from_json(nt.to_json(HOUSE), mechanics=HOUSE), "mechanics: must be a list of Mechanic"),
        (lambda: nt.from_json(nt.to_json(HOUSE), objectives=[PIERCING]), "objectives: must be a list of Objective"),
        (
            lambda: nt.from_json(nt.to_json(HOUSE), mechanics=[PIERCING, KNITTING.updated(name="Piercing")]),
            "two mechanics are named 'Piercing'",
        ),
    ],
)
def test_bad_mechanics(call, why):
    with pytest.raises(nt.InvalidValueError, match=why):
        call()


def test_a_save_holds_names_and_takes_the_code_from_the_caller():
    saved = nt.to_dict(HOUSE)
    assert saved["data"]["mechanics"] == [
        {"name": "piercing", "save": True},
        {"name": "Slow knitting", "end_turn": True},
    ]
    spare = nt.Mechanic("spare", save=pierce)
    assert nt.from_dict(saved, mechanics=[spare, KNITTING.updated(name="slow-knitting"), PIERCING]) == HOUSE
    reworked = nt.Mechanic("piercing", damaged=knit)
    assert nt.from_dict(saved, mechanics=[reworked, KNITTING]).mechanics == (reworked, KNITTING)


def test_a_missing_mechanic_is_refused_by_name():
    text = nt.to_json(sk.start(sk.load_scenario("ed-hunt", rules=HOUSE)))
    assert nt.from_json(text, mechanics=HOUSE.mechanics).scenario.rules == HOUSE
    with pytest.raises(nt.FileError) as caught:
        nt.from_json(text, mechanics=[PIERCING])
    assert str(caught.value) == (
        "saved data: data.scenario.rules.mechanics[1]: needs the mechanic 'Slow knitting'; "
        "a save holds no code, so pass it in mechanics="
    )
    with pytest.raises(nt.FileError, match=r"(?s)2 faults.*'piercing'.*'Slow knitting'"):
        nt.from_json(text)


def test_loading_calls_nothing_and_imports_nothing_that_a_save_names():
    calls = []
    spy = nt.Mechanic(
        "spy", **dict.fromkeys(["attack", "save", "damaged", "end_turn"], lambda *it, **_: calls.append(it))
    )
    saved = nt.to_dict(sk.start(sk.load_scenario("ed-hunt", rules=HOUSE.updated(mechanics=[spy]))))
    assert (nt.from_dict(saved, mechanics=[spy]).turn, calls) == (0, [])
    saved["data"]["scenario"]["rules"]["mechanics"] = [{"name": "spy", "save": "builtins.print"}]
    with pytest.raises(nt.FileError, match="save: must be a function, not 'builtins.print'"):
        nt.from_json(json.dumps(saved), mechanics=[spy])


def test_files_are_laid_over_mechanics_and_cannot_give_any(tmp_path):
    (tmp_path / "more.toml").write_text("fire.power = 5")
    assert nt.load_rules(tmp_path / "more.toml", rules=HOUSE).mechanics == HOUSE.mechanics
    nt.export_rules(tmp_path / "all.toml")
    assert nt.load_rules(tmp_path / "all.toml", rules=HOUSE) == HOUSE
    (tmp_path / "more.toml").write_text('mechanics = ["piercing"]')
    with pytest.raises(nt.FileError, match=r"more.toml: mechanics\[0\]: the mechanic 'piercing' is code"):
        nt.load_rules(tmp_path / "more.toml")


@pytest.mark.slow
def test_mechanics_travel_to_worker_processes(processes):
    assert pickle.loads(pickle.dumps(HOUSE)) == HOUSE
    run = nt.simulate(partial(mechanics_seen, HOUSE), trials=2, seed=1, executor=processes)
    assert dict(run.counts) == {(("piercing", -1), ("Slow knitting", None)): 2}


def test_one_that_cannot_travel_is_named(processes):
    rules = HOUSE.updated(mechanics=[PIERCING, nt.Mechanic("luck", save=lambda defender, hit: {})])
    with pytest.raises(nt.InvalidValueError, match="cannot pickle a lambda .*, as in the mechanic 'luck'. Define"):
        sk.report(sk.load_scenario("ed-hunt", rules=rules), trials=2, seed=1, executor=processes)


def test_a_custom_objective_is_saved_by_name():
    goal = sk.Objective("varans", "custom", name="Outlast them", met=outlast)
    scenario = sk.load_scenario("ed-hunt").updated(objectives=[goal])
    saved = nt.to_dict(sk.start(scenario))
    assert saved["data"]["scenario"]["objectives"] == [
        {"side": "varans", "kind": "custom", "name": "Outlast them", "met": True}
    ]
    others = [sk.Objective("patrol", "survive"), goal.updated(side="patrol", name="outlast-them")]
    loaded = nt.from_dict(saved, objectives=others)
    assert loaded == sk.start(scenario)
    assert sk.step(sk.step(loaded, dice=nt.Dice(1)), dice=nt.Dice(1)).outcome.winner == "varans"
    with pytest.raises(nt.FileError, match=r"objectives\[0\]: needs the objective 'Outlast them'; .* in objectives=$"):
        nt.from_dict(saved, mechanics=[PIERCING.updated(name="Outlast them")])
