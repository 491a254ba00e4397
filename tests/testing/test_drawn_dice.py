import re
import sys

import pytest
from hypothesis import HealthCheck, Phase, given, settings

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing

shrinking = settings(phases=[Phase.generate, Phase.shrink], max_examples=300)
healthy = settings(suppress_health_check=[HealthCheck.too_slow], max_examples=15)


def report_of(check):
    with pytest.raises(AssertionError) as failure:
        check()
    return "\n".join(failure.value.__notes__)


def pasted(report):
    return [eval(text, vars(nt)) for text in re.findall(r"ScriptedDice\(\[.*\]\)", report)]


def trooper_survives(dice):
    trooper = nt.STANDARD.entities["trooper"]
    assert nt.attack(trooper, "assault rifle", trooper, distance=10, dice=dice).defender.alive


def test_a_failure_prints_the_shortest_script_and_it_replays():
    (script,) = pasted(report_of(shrinking(given(testing.dice())(trooper_survives))))
    # Three shots of which one reaches 4, then the lowest save.
    assert script.remaining == (1, 1, 4, 1)
    with pytest.raises(AssertionError):
        trooper_survives(script)
    assert script.remaining == ()


def test_the_script_is_printed_without_the_private_parts_of_hypothesis(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis.reporting", None)
    scripts = pasted(report_of(shrinking(given(testing.dice())(trooper_survives))))
    assert [script.remaining for script in scripts] == [(1, 1, 4), (1, 1, 4, 1)]


def test_two_dice_are_printed_in_order():
    @shrinking
    @given(testing.dice(), testing.dice())
    def check(first, second):
        assert not (second.total(1, 20) >= 17 and first.total() >= 3)

    assert [script.remaining for script in pasted(report_of(check))] == [(3,), (17,)]


def test_a_failing_entity_is_printed_ready_to_paste():
    @shrinking
    @given(testing.entities(damaged=True))
    def check(entity):
        assert not entity.condition.burning

    entity = eval(re.search(r"entity=(Entity\(.*\)),", report_of(check))[1], vars(nt))
    assert entity.condition.burning
    assert entity.hit_points == entity.max_hit_points


def test_a_failure_after_rerolls_replays():
    def never_a_scout(dice):
        assert nt.random_varan(dice=dice, slots=["chain gun", "nailer", "flamer", "rail gun"]).role != "scout"

    (script,) = pasted(report_of(settings(phases=[Phase.generate])(given(testing.dice())(never_a_scout))))
    with pytest.raises(AssertionError):
        never_a_scout(script)
    assert script.remaining == ()


@healthy
@given(testing.dice())
def test_a_rerolling_rule_passes_the_health_checks_and_replays(dice):
    recording = nt.RecordingDice(dice)
    varan = nt.random_varan(dice=recording)
    assert nt.random_varan(dice=nt.ScriptedDice(recording.faces)) == varan


@healthy
@given(testing.dice())
def test_a_plain_reroll_loop_ends(dice):
    while (face := dice.total()) < 6:
        pass
    assert face == 6


def test_every_face_and_no_other_comes_up():
    seen = set()

    @given(testing.dice())
    def collect(dice):
        seen.update((sides, face) for sides in (1, 3, 6) for face in dice.roll(3, sides))

    collect()
    assert seen == {(sides, face) for sides in (1, 3, 6) for face in range(1, sides + 1)}


@settings(max_examples=1)
@given(testing.dice())
def test_odds_refuses_them_as_outer_dice(outer):
    with pytest.raises(nt.OddsError):
        nt.odds(lambda dice: outer.total())


@pytest.mark.parametrize("rules", [None, nt.STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 1}})])
@pytest.mark.parametrize("strategy", [testing.scenarios, testing.battles])
def test_a_failing_scenario_or_battle_is_printed_in_full(strategy, rules):
    seen = []

    @settings(phases=[Phase.generate])
    @given(strategy(rules=rules))
    def check(value):
        seen.append(value)
        raise AssertionError

    modules = [module for name, module in sys.modules.items() if name.startswith(("neotroops.model", "neotroops.skir"))]
    names = {name: it for module in modules for name, it in vars(module).items() if isinstance(it, type)}
    assert eval(re.search(r"value=(\w+\(.*\)),", report_of(check))[1], names | vars(nt) | vars(sk)) == seen[-1]
