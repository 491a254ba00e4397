"""The search for a varan's best build."""

import csv
import io
import json
import random
from collections import Counter
from itertools import combinations_with_replacement, product
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skirmish.kit import POST, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.study.builds import PARTS, Builds
from neotroops.skirmish.study.racing import Tally, race, scout
from neotroops.skirmish.study.recipes import recipe_of, set_by_hand

BOOSTS = ["body", "mobility", "biotech"]
FRAME = {"armor": "scout", "armament": "light", "boost_ups": BOOSTS, "tools": []}


def shooting_range(entity, metres=300, **settings):
    """One turn to fell a target that does nothing."""
    units = [red(entity, name="A1"), blue(POST.updated(max_hit_points=1), (metres, 0))]
    return sk.Scenario(units, max_turns=1, winner_on_timeout="blue", **settings)


# A Flamer falls far short of 300 m.
RANGE = shooting_range(varan("flamer"))


def builds_of(start=None, rules=nt.STANDARD, keep=(), gear=None, **fixed):
    return Builds(start or varan(), rules, dict.fromkeys(PARTS) | fixed, keep, gear)


@pytest.fixture(scope="module")
def best():
    return sk.optimize(RANGE, "a1", battles=200, seed=1, gear=["flamer", "sniper rifle", "power blades"], **FRAME)


def test_the_gun_that_reaches_is_found(best):
    assert "sniper rifle" in best.build["slots"]
    assert best.varan == nt.build_varan("A1", **best.build) == best.scenario.units[0].entity
    assert best.gain.interval[0] > 0.2 and best.comparison.reports["start"].winners["red"] == 0


def test_the_gain_is_measured_on_dice_that_the_search_never_used(monkeypatch):
    from neotroops.skirmish.study import trials

    used, real = [], trials.trial_dice
    monkeypatch.setattr(trials, "trial_dice", lambda *trial: used.append(trial) or real(*trial))
    found = sk.optimize(RANGE, "A1", battles=50, seed=1, keep=["slots", "tools"])
    assert len(used) == found.battles <= 50
    assert not set(used[:-10]) & set(used[-10:]) and Counter(used[-10:]) == {(1, trial): 2 for trial in range(5)}
    assert found.comparison == sk.compare({"best": found.scenario, "start": RANGE}, trials=5, seed=1)


@pytest.mark.slow
def test_the_whole_catalogue_is_searched():
    found = sk.optimize(RANGE, "A1", battles=300, seed=2)
    assert found.gain.interval[0] > 0.2 and 280 <= found.battles <= 300


def test_what_is_fixed_stays():
    start = shooting_range(varan("flamer", tools=["needler"], armament="heavy", role="scout"))
    fixed = {"armor": ["Combat", "heavy"], "boost_ups": ["body", "body", ...], "slots": ["nailer", ...]}
    found = sk.optimize(start, "A1", battles=50, seed=1, keep=["tools", "armament"], **fixed)
    build = found.build
    assert build["armor"] in ("combat", "heavy") and build["slots"][0] == "nailer"
    assert build["boost_ups"][:2] == ["body", "body"] and build["boost_ups"][2] != "body"
    assert (build["tools"], build["armament"], found.varan.build.role) == (["needler"], "heavy", "scout")


def test_what_was_set_by_hand_stays_and_damage_does_not():
    blessed = varan("flamer").updated(tags=["blessed"], run=77).with_condition(hit_points=1)
    seen = set()

    def look(view, unit):
        seen.add((tuple(unit.entity.tags), unit.entity.run))

    found = sk.optimize(shooting_range(blessed), "A1", battles=50, seed=1, tactics={"A1": look})
    assert seen == {(("blessed",), 77)} and found.varan.hit_points == found.varan.max_hit_points
    assert found.varan == nt.build_varan("A1", **found.build).updated(tags=["blessed"], run=77)


def test_house_rules_are_honoured():
    lance = {"range": 400, "mount": "slot", "hit": {"power": 6, "damage": 3}}
    rules = nt.STANDARD.updated(weapons={"lance": lance}, varans={"boost_ups": 1})
    scenario = shooting_range(nt.build_varan("A1", boost_ups=["body"], rules=rules), rules=rules)
    found = sk.optimize(scenario, "A1", battles=60, seed=1, gear=["flamer", "lance"], tools=[])
    assert "lance" in found.build["slots"] and len(found.build["boost_ups"]) == 1
    assert found.varan == nt.build_varan("A1", **found.build, rules=rules)
    assert "lance" in [option.value for option in builds_of(found.varan, rules).options]


def test_progress_is_shown(capsys):
    sk.optimize(RANGE, "A1", battles=50, seed=1, keep=["slots", "tools"], progress=True)
    out, err = capsys.readouterr()
    assert out == "" and "40/40" in err and "10/10" in err


def test_the_result_as_tables_and_data(best):
    data = json.loads(json.dumps(best.to_dict()))
    assert nt.build_varan(data["unit"], **data["build"]) == best.varan
    assert data["gain"] == {"value": best.gain.value, "interval": list(best.gain.interval)}
    lines = [" ".join(line.split()) for line in str(best).splitlines()]
    assert {"boost-ups body, mobility, biotech", "tools none", f"gain {best.gain}"} <= set(lines)
    rows = {row["figure"]: row for row in csv.DictReader(io.StringIO(best.render("csv")))}
    assert float(rows["gain"]["low"]) == pytest.approx(best.gain.interval[0])
    assert "sniper rifle" in "".join(ElementTree.fromstring(best._repr_html_()).itertext())


def test_the_builds_are_those_that_build_varan_allows():
    guns, tools, legal = ["chain gun", "mini gun", "power blades"], ["needler", "combat blade"], set()

    def some(options, counts):
        return [picked for count in counts for picked in combinations_with_replacement(options, count)]

    for armament, slots, arms in product(("light", "heavy"), some(guns, range(6)), some(tools, range(4))):
        try:
            nt.build_varan("A1", armament=armament, boost_ups=BOOSTS, slots=slots, tools=arms)
        except nt.InvalidValueError:
            continue
        legal.add((armament, slots, arms))
    builds = builds_of(keep=["armor", "boost_ups"], gear=guns + tools)
    listed = [(it["armament"], tuple(it["slots"]), tuple(it["tools"])) for it in map(builds.recipe, builds)]
    assert Counter(listed) == Counter(legal) and len(legal) > 20
    # Three of three kinds, but not all alike: 10 - 3.
    assert len(list(builds_of(keep=["armor", "armament", "slots", "tools"]))) == 7


def test_every_build_that_is_drawn_is_legal_and_all_the_catalogue_is_tried():
    builds, drawn = builds_of(), []
    scout(builds, 400, 1, lambda picks, each: drawn.extend(picks) or [Tally()] * len(picks), "1")
    carried = {item.name for picks in drawn for item in nt.build_varan("A1", **builds.recipe(picks)).items}
    assert carried >= {it.name for it in nt.STANDARD.weapons.values() if it.mount in ("slot", "tool", "pack")}


@settings(max_examples=40)
@given(st.integers())
def test_a_varan_is_read_back_into_its_build(seed):
    rolled = nt.random_varan("A1", dice=nt.Dice(seed))
    assert nt.build_varan("A1", **recipe_of(rolled, nt.STANDARD)) == rolled
    assert not set_by_hand(rolled, nt.STANDARD)


def test_a_race_finds_the_best_and_drops_the_weak_early():
    rates, found = [0.7, 0.62, *(0.6 - place / 100 for place in range(30))], 0
    for seed in range(20):
        generator, played = random.Random(seed), Counter()

        def play(runners, each, generator=generator, played=played):
            played.update(dict.fromkeys(runners, each))
            return [Tally(sum(generator.random() < rate for _ in range(each))) for rate in runners]

        found += race(sorted(rates), 4_000, play) == 0.7
        assert played.total() <= 4_000 and sorted(played.values())[15] <= 25 and max(played.values()) > 700
    assert found >= 18


def test_scouts_learn_what_each_option_is_worth():
    builds, generator = builds_of(), random.Random(1)
    wanted = {"heavy", "rail gun", "needler"}

    def has(picks):
        return len(wanted & {builds.options[at].value for at in picks if builds.options[at].part != "armament"})

    def play(drawn, each):
        return [Tally(0, generator.random() < 0.1 + 0.25 * has(picks)) for picks in drawn]

    assert [has(picks) for picks in scout(builds, 1_000, 3, play, "1")] == [3, 3, 3]


def never(view, unit):
    raise AssertionError("a battle was played")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unit": "B"}, "unit: must be a varan, but B is a creature"),
        ({"unit": "a2"}, "unknown unit 'a2'"),
        ({"scenario": sk.start(RANGE)}, "scenario: must be a Scenario"),
        ({"battles": 49}, "battles: must be a whole number of 50 or more"),
        ({"battles": float("nan")}, "battles: must be a whole number"),
        ({"seed": 1.5}, "seed"),
        ({"executor": 2}, "executor: must be"),
        ({"armor": "scot"}, "did you mean 'scout'"),
        ({"armor": []}, "armor: must be a name, or a list of one or more"),
        ({"armor": 3}, "armor"),
        ({"armament": "medium"}, "unknown armament 'medium'"),
        ({"boost_ups": ["body"]}, "has 3 boost-ups, not 1"),
        ({"boost_ups": ["body", "body", "body", ...]}, "at most 2 may be alike"),
        ({"slots": "rail gun"}, "slots: must be a list"),
        ({"slots": ["rail gn", ...]}, "did you mean 'rail gun'"),
        ({"slots": ["mini gun", "rail gun", "rocker", "nailer"], "armament": "light"}, "light armament has"),
        ({"tools": ["rail gun"]}, "list it in `slots`"),
        ({"keep": ["guns"]}, "unknown part 'guns'"),
        ({"keep": "armor"}, "keep: must be a list"),
        ({"keep": ["armor"], "armor": "scout"}, "cannot be both given and kept"),
        ({"gear": ["assault rifle"]}, r"gear\[0\]: .* no varan carries one"),
        ({"gear": ["nailer"], "keep": ["slots"]}, "there is no place for the Nailer"),
        ({"gear": ["nailer", "rail gun ammo"]}, "rail gun ammo"),
        ({"gear": ["mini gun"], "armament": "light", "slots": ["nailer", "chain gun", "maw", ...]}, "mini gun"),
    ],
)
def test_bad_input_is_refused_before_any_battle(options, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        sk.optimize(**{"scenario": RANGE, "unit": "A1", "tactics": never} | options)


def test_an_error_in_the_search_names_the_build():
    with pytest.raises(AssertionError, match="in trial 0 of seed .*, with the build .*'armor': 'scout'"):
        sk.optimize(RANGE, "A1", seed=1, tactics=never, **FRAME)
