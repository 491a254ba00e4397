"""Studies on threads, processes and a local Dask cluster."""

import pytest
from skirmish.kit import blaze_away, blue, red, varan
from skirmish.study.kit import ON_THE_LINE, shoot_nobody

import neotroops as nt
from neotroops import skirmish as sk

HOUSE = nt.STANDARD.updated(weapons={"nailer": {"rate_of_fire": 1}})
AMBUSH = sk.Scenario([red(varan("nailer")), blue(), blue(at=(40, 9), name="C")], max_turns=3).updated(rules=HOUSE)
SCRIPTED = sk.Scenario(
    [red(), blue(), blue(at=(40, 9), name="C", arrives=sk.Arrival(trigger="call"))],
    triggers=[sk.Trigger("call", when={"roll": 4}, do=[{"say": "Help is coming."}])],
    max_turns=3,
    spread=2,
)
SLOW = pytest.mark.slow


@pytest.fixture(params=["threads", pytest.param("processes", marks=SLOW), pytest.param("dask", marks=SLOW)])
def executor(request):
    return request.getfixturevalue(request.param)


def studies(executor):
    options, duel = {"seed": 5, "executor": executor}, sk.Scenario([red(), blue()])
    comparison = sk.compare({"aimed": duel, "snap": (duel, blaze_away)}, trials=21, **options)
    return {
        "report": sk.report(AMBUSH, trials=21, **options),
        "records": list(sk.records(AMBUSH, trials=9, **options)),
        "comparison": (comparison, comparison.difference("aimed", "snap", side="red")),
        "scripted": sk.report(SCRIPTED, trials=21, **options),
        "playtest": sk.playtest(ON_THE_LINE, battles=50, **options),
        "best": sk.optimize(AMBUSH.updated(max_turns=1), "R", battles=50, **options),
    }


@pytest.fixture(scope="module")
def serial():
    return studies(None)


def test_every_executor_gives_the_same(executor, serial):
    assert studies(executor) == serial and len(serial["report"].endings) > 1
    assert 0 < serial["scripted"].triggers["call"][True] < 1


def test_an_illegal_order_names_the_unit_the_turn_and_the_trial(executor):
    scenario, own = sk.Scenario([red(), blue(at=(900, 0))]), {"R": shoot_nobody}
    options = {"trials": 4, "seed": 7, "executor": executor}
    for study, where in (
        (lambda: sk.report(scenario, tactics=own, **options), ""),
        (lambda: list(sk.records(scenario, tactics=own, **options)), ""),
        (lambda: sk.compare({"a": AMBUSH, "b": (scenario, own)}, **options), ", with the variant 'b'"),
    ):
        with pytest.raises(nt.NeoTroopsError, match="^the tactics of R on turn 2: .*zzz") as caught:
            study()
        assert caught.value.__notes__[-1] == f"in trial 0 of seed 7{where}"


def test_a_process_pool_refuses_a_lambda(processes):
    with pytest.raises(nt.InvalidValueError, match="cannot pickle a lambda"):
        sk.report(AMBUSH, tactics=lambda view, unit: None, executor=processes)
