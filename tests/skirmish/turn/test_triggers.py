"""Every condition and effect of a script, from a trigger and from the gamemaster."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skirmish.kit import POST, begun, blue, lost, notes, red, shoot, stepped, told, waited
from skirmish.turn.kit import DEAD, DOWN, green

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.skirmish import Objective, Order, Trigger
from neotroops.testing.skirmish import scripted as with_a_script

# Red stands west of a long wall with a door in it, and blue stands east.
PLAN = {
    "walls": [sk.Wall((15, -50), (15, 50))],
    "doors": {"Gate": sk.Door((15, -1), (15, 1))},
    "zones": {"West": sk.Zone((0, 0), 3), "East": sk.Zone((30, 0), 3), "Strip": sk.Zone(corners=[(4, -9), (5, 9)])},
}
NOW = {"turn": 1}
KILL = [4, 1]


def scripted(*triggers, units=None, **settings):
    return begun(*(units or (red(), blue())), triggers=triggers, **PLAN | settings)


def fires(when, *orders, faces=(), **settings):
    return "T" in stepped(scripted(Trigger("T", when), **settings), *orders, faces=faces).script.fired


def firing_turns(battle, turns):
    log = []
    for _ in range(turns):
        battle, events = told(battle)
        log += [(battle.turn, note.details["trigger"]) for note in notes(events, "trigger")]
    return log


def test_a_trigger_fires_once_or_repeats_and_may_be_put_off():
    battle = scripted(
        Trigger("once", {"turn": 2}),
        Trigger("again", {"turn": 3}, repeat=True),
        Trigger("late", NOW, after=2),
        Trigger("late again", {"turn": 2}, after=1, repeat=True),
    )
    assert firing_turns(battle, 4) == [
        (2, "once"),
        *((3, name) for name in ("again", "late", "late again")),
        *((4, name) for name in ("again", "late again")),
    ]
    assert waited(battle, 4).script.fired == {"once": 1, "again": 2, "late": 1, "late again": 2}


def test_a_trigger_sees_what_those_before_it_did_and_none_loops():
    before, after = (Trigger(name, {"fired": "FIRST"}, repeat=True) for name in ("before", "after"))
    battle = scripted(before, Trigger("first", {"any": [NOW, {"fired": "after"}]}, repeat=True), after)
    assert firing_turns(battle, 2) == [(1, "first"), (1, "after"), (2, "before"), (2, "first"), (2, "after")]


def test_a_delayed_trigger_fires_though_its_condition_has_lapsed():
    battle = stepped(scripted(Trigger("T", {"entered": "west"}, after=1)))
    assert stepped(battle, Order("R", "move", to=(-9, 0))).script.fired == {"T": 1}


def test_alarm_and_opened():
    at_the_gate, opening = (red(at=(14, 0)), blue()), Order("R", "open", door="gate")
    for when in ({"alarm": "blue"}, {"opened": "gate"}, {"alarm": "blue", "opened": "gate"}):
        assert (fires(when, units=at_the_gate), fires(when, opening, units=at_the_gate)) == (False, True)
    assert not fires({"alarm": "blue", "opened": "gate"}, alarm=True)
    assert fires({"opened": "gate"}, doors={"gate": sk.Door((15, -1), (15, 1), blown=True)})


def test_entered_counts_those_in_the_zone_and_those_who_move_through_it():
    def moving(x, y=0):
        return Order("R", "move", to=(x, y))

    assert [fires({"entered": "strip"}, moving(x)) for x in (3.9, 4.5, 9)] == [False, True, True]
    assert not fires({"entered": "west"}, moving(-9))
    assert [fires({"entered": "east", "by": by}) for by in ("red", "blue", "b", ["R", "B"])] == [
        False,
        True,
        True,
        True,
    ]
    for absent in (red(DEAD, (4.5, 0), "S"), red(at=(4.5, 0), name="S", captive=True)):
        assert not fires({"entered": "strip"}, units=(red(), absent, blue()))


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ({"fallen": "Guard 1"}, True),
        ({"fallen": "guard"}, True),
        ({"fallen": "blue"}, False),
        ({"fallen": "blue", "count": 2}, True),
        ({"fallen": "blue", "count": 3}, False),
        ({"fallen": ["Guard", "Guard 1", "B"], "count": 3}, False),
        ({"fallen": "green"}, True),
        ({"fallen": ["G", "Late"]}, False),
        ({"fallen": "Late"}, False),
    ],
)
def test_fallen(when, holds):
    guards = blue(DEAD, (40, 0), "Guard 1"), blue(DOWN, (40, 9), "Guard 2")
    others = green(DEAD), green(name="Late", arrives=sk.Arrival(turn=9))
    assert fires(when, units=(red(), blue(), *guards, *others)) == holds


@pytest.mark.parametrize("optional", [False, True])
def test_met(optional):
    mission = [Objective("red", "reach", "strip", name="Line", optional=optional), Objective("red", "survive", turns=9)]
    assert not fires({"met": "line"}, objectives=mission)
    assert fires({"met": "line"}, Order("R", "move", to=(4.5, 0)), objectives=mission)


def test_a_roll_is_made_last_with_the_battles_dice_and_in_secret():
    assert [fires({"roll": 5}, faces=[face]) for face in (4, 5)] == [False, True]
    assert not fires({"roll": 1, "any": [{"turn": 2}, {"opened": "gate"}]}, faces=[])
    battle = scripted(Trigger("T", {"roll": 5}))
    roll = next(it for it in told(battle, faces=[6])[1] if it.kind == "roll")
    assert (roll.purpose, roll.witnesses) == ("trigger", ())
    chance = nt.odds(lambda dice: "T" in sk.step(sk.step(battle, dice=dice), dice=dice).script.fired)
    assert chance[True] == 1 - Fraction(4, 6) ** 2


def test_a_reserve_is_on_the_field_as_the_turn_of_its_trigger_ends():
    late = blue(at=(0, 9), name="Late", arrives=sk.Arrival(trigger="t"))
    battle = stepped(scripted(Trigger("T", NOW, after=1), units=(red(), blue(), late)))
    assert (battle.unit("Late").status, stepped(battle).unit("Late").seen_by) == ("waiting", ("red",))


def applied(*effects, faces=(), **settings):
    """The battle and the log after effects, which must do the same from a trigger and from the gamemaster."""
    after, log = told(scripted(Trigger("T", NOW, effects), **settings), faces=faces)
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    by_hand = sk.intervene(stepped(scripted(**settings)), *effects, dice=dice)
    assert state(by_hand) == state(after)
    assert list(dice.log) == list(log)[list(log).index(notes(log, "trigger")[0]) + 1 :]
    assert nt.from_json(nt.to_json(after)) == after
    return after, log


def state(battle):
    return battle.units, battle.sides, battle.doors, battle.pending, battle.outcome, battle.script.met


def heard(log, side):
    return [str(event) for event in sk.witnessed(log, side) if event.kind not in ("turn", "roll")]


def test_a_side_hears_only_what_it_is_told():
    _, log = applied({"say": "Hello {all}."}, {"say": "Psst.", "to": "RED"})
    assert (heard(log, "red"), heard(log, "blue")) == (["Hello {all}.", "Psst."], ["Hello {all}."])
    assert "The trigger T fires" in sk.account(log)


@pytest.mark.parametrize(
    ("was", "verbs", "now"),
    [
        ({"locked": True}, ["open"], "open"),
        ({"open": True}, ["shut"], "shut"),
        ({"open": True}, ["lock"], "locked"),
        ({"locked": True}, ["shut"], "locked"),
        ({"locked": True}, ["open", "shut"], "shut"),
        ({"blown": True}, ["lock"], "blown"),
    ],
)
def test_doors(was, verbs, now):
    after, _ = applied(*({verb: "gate"} for verb in verbs), doors={"Gate": sk.Door((15, -1), (15, 1), **was)})
    assert (after.field.doors["Gate"].state, bool(after.unit("B").seen_by)) == (now, now in ("open", "blown"))


def test_a_door_is_seen_to_move_but_not_to_lock_and_shuts_on_nobody():
    after, log = applied({"lock": "gate"})
    assert (heard(log, "red"), sk.view(after, "red").field.doors["Gate"].state) == ([], "shut")
    walls = [*PLAN["walls"], sk.Wall((20, -50), (20, 50))]
    _, log = applied({"open": "gate"}, walls=walls)
    assert (heard(log, "red"), heard(log, "blue")) == (["The door Gate opens"], [])
    doors = {"Gate": sk.Door((15, -1), (15, 1), open=True)}
    after, log = applied({"lock": "gate"}, doors=doors, units=(red(at=(15, 0)), blue()))
    assert (after.doors, notes(log, "no effect")[0].details["reason"]) == ({}, "something is in the doorway Gate")


def test_alarm_and_win():
    assert [side.alarm for side in applied({"alarm": "blue"})[0].sides] == [None, 1]
    outcome = applied({"win": "blue"}, {"win": "red"})[0].outcome
    assert (outcome, outcome.ending) == (sk.Outcome("blue", "scripted", 1, ("R", "B")), "scripted")


def test_a_win_is_judged_before_any_other_ending():
    battle = scripted(Trigger("T", {"fallen": "B"}, [{"win": "blue"}]), walls=[], doors={}, max_turns=1)
    assert stepped(battle, shoot(), faces=KILL).outcome.winner == "blue"


def test_a_task_is_told_to_its_side_alone_and_the_tactics_follow_it():
    after, log = applied({"task": {"flee": "east"}, "units": "blue"})
    assert (after.unit("B").task, heard(log, "red")) == (sk.Task("flee", "East"), [])
    assert heard(log, "blue") == ["B has a new task: flee through East"]
    assert sk.step(after, auto=["blue"], dice=nt.Dice(1)).outcome == sk.Outcome(
        "red", "last side in action", 2, ["R", "B"]
    )


def test_one_who_joins_another_side_fights_and_sees_for_it():
    units = red(), blue(), blue(at=(30, 9), name="C", task=sk.Task("guard", "east"))
    after, _ = applied({"join": "red", "units": "C"}, units=units)
    assert (after.unit("C").side, after.unit("C").task, after.unit("B").seen_by) == ("red", None, ("red",))
    assert stepped(after, shoot("C"), faces=KILL).outcome.winner == "red"


def test_an_objective_may_name_one_whom_a_trigger_will_have_join_or_will_carry():
    mission = [Objective("red", "reach", "west", units=["C"])]
    script = Trigger("T", {"turn": 2}, [{"join": "red", "units": "C"}, {"teleport": "west", "units": "C"}])
    battle = scripted(script, units=(red(), blue(), blue(POST, (30, 9), "C")), objectives=mission)
    assert waited(battle, 2).outcome.reason == "objectives met"


def test_teleporting_takes_free_places_from_the_middle_and_shows_each_end_apart():
    units = red(), red(at=(0, 9), name="S"), blue(), green(at=(0, 20))
    after, log = applied({"teleport": "east", "units": "red"}, units=units)
    assert [(it.at, it.post) for it in after.units[:2]] == [((30, -2.5),) * 2, ((30, 2.5),) * 2]
    assert heard(log, "blue")[:2] == ["R appears at (30, -2.5)", "S appears at (30, 2.5)"]
    assert [line for line in heard(log, "green") if "R " in line] == ["R vanishes", "R is lost from sight"]
    assert sk.view(after, "green").leads == ((0, 0), (0, 9))


def test_a_crowd_fits_a_small_zone_and_nobody_lands_in_a_wall():
    zones = {"dot": sk.Zone((30, 20), 0), "wall": sk.Zone((15, 20), 0), "astride": sk.Zone((15, 20), 3)}
    units = red(), red(at=(0, 9), name="S"), blue()
    places = {
        name: [it.at for it in applied({"teleport": name, "units": "red"}, zones=zones, units=units)[0].units[:2]]
        for name in zones
    }
    assert places == {"dot": [(30, 20)] * 2, "wall": [(0, 0), (0, 9)], "astride": [(12.5, 20), (17.5, 20)]}


def test_teleporting_frees_a_captive_and_meets_an_objective_at_once():
    units = red(), red(at=(30, 9), name="VIP", captive=True), blue()
    mission = [Objective("red", "reach", "west", units=["VIP"])]
    after, _ = applied({"teleport": "west", "units": "VIP"}, units=(red(at=(1.5, 0)), *units[1:]), objectives=mission)
    assert (after.unit("VIP").captive, after.outcome.turn) == (False, 1)


def test_removing_takes_a_unit_off_the_field_and_cancels_a_reserve():
    units = red(), blue(), blue(at=(40, 0), name="Late", arrives=sk.Arrival(turn=3))
    assert not applied({"remove": "B"}, units=units)[0].finished
    after, log = applied({"remove": "blue"}, units=units)
    assert ([it.status for it in after.units[1:]], after.outcome.winner) == (["removed"] * 2, "red")
    assert heard(log, "red") == ["Won by red on turn 1: last side in action"]


def test_a_hit_strikes_everyone_in_the_zone_and_raises_their_alarm():
    units = red(POST), red(POST, (0, 3.1), "S"), red(POST, (0, -3), "C", captive=True), blue()
    # Each of two takes 2 dice against 4: the first fails one, and the second both.
    after, log = applied({"hit": {"power": 4, "damage": 2}, "zone": "west"}, units=units, faces=[4, 3, 1, 1])
    assert ([lost(after, name) for name in "RSC"], [side.alarm for side in after.sides]) == ([1, 0, 2], [1, None])
    assert heard(log, "blue") == []


def test_a_blast_goes_off_at_the_middle_of_the_zone():
    # The cloud of a 5/4 is 4 m across: 3 dice (three quarters) at its centre, 1 at its edge, and nothing beyond.
    units = red(POST), red(POST, (0, 2), "S"), red(POST, (0, 2.1), "T"), blue()
    after, _ = applied({"blast": nt.Explosion(5, 4), "zone": "west"}, units=units, faces=[1] * 4)
    assert [lost(after, name) for name in "RST"] == [3, 1, 0]


@pytest.mark.parametrize("gone", [{"entity": DEAD}, {"status": "extracted"}, {"status": "removed"}])
def test_an_effect_on_one_who_has_died_or_left_does_nothing(gone):
    battle = scripted(units=(red(at=(9, 9)), red(name="S"), blue()))
    battle = battle.with_units(battle.unit("S").updated(**gone))
    effects = [
        {verb: what, "units": "S"} for verb, what in (("task", {"go": "east"}), ("join", "blue"), ("teleport", "east"))
    ]
    effects += [{"remove": "S"}, {"hit": {}, "zone": "west"}]
    assert sk.intervene(battle, *effects, dice=nt.ScriptedDice([])).unit("S") == battle.unit("S")


def test_an_intervention_is_checked_whole_before_anything_happens():
    dice = nt.RecordingDice(nt.Dice(1))
    with pytest.raises(nt.InvalidValueError) as caught:
        sk.intervene(scripted(), {"hit": {}, "zone": "west"}, {"open": "gaet"}, {"remve": "B"}, dice=dice)
    assert {str(it).partition(" (")[0] for it in caught.value.faults} == {
        "effects[1].open: unknown door 'gaet'; did you mean 'Gate'?",
        "effects[2].remve: unknown key 'remve'; did you mean 'remove'?",
    }
    assert not len(dice.log)
    with pytest.raises(nt.IllegalActionError, match="the battle is over"):
        sk.intervene(applied({"win": "red"})[0], {"say": "More?"}, dice=dice)


def is_late(battle):
    return battle.turn >= 2


def reinforce(battle, *, dice):
    battle = sk.intervene(battle, {"remove": "B"}, {"open": "gate"}, dice=dice)
    return battle.with_units(blue(at=(20 + dice.total(1), 0), name="New"))


def test_functions_do_the_rest_even_on_the_last_turn_and_are_saved_by_name():
    script = [Trigger("mine", is_late, reinforce), Trigger("next", {"entered": "east", "by": "blue"}, reinforce, 9)]
    battle = stepped(
        scripted(*script, Trigger("last", {"fired": "mine"}), units=(red(), blue(at=(40, 0))), max_turns=2)
    )
    with pytest.raises(nt.FileError, match="needs the trigger 'mine'.*pass it in triggers="):
        nt.from_json(nt.to_json(battle))
    assert nt.from_json(nt.to_json(battle), triggers=script) == battle
    after, log = told(battle, faces=[3])
    assert (after.unit("New").at, after.unit("New").seen_by, after.script.fired) == (
        (23, 0),
        ("red",),
        {"mine": 1, "last": 1},
    )
    assert [str(it) for it in notes(log, "outcome")] == ["A draw on turn 2: time ran out"]
    with pytest.raises(nt.NeedDice):
        stepped(battle)


@pytest.mark.parametrize(
    ("when", "do", "message"),
    [
        (lambda battle: 1, (), "the condition of the trigger 'T': must return True or False, not 1"),
        (NOW, lambda battle, dice: None, "the effect of the trigger 'T': must return a Battle, not None"),
        (NOW, lambda battle, dice: battle.updated(turn=7), "must return a battle with the same turn"),
        (NOW, lambda battle, dice: battle.updated(outcome=sk.Outcome(None, "x", 1, ())), "must not set an outcome"),
    ],
)
def test_a_function_that_answers_wrongly_is_named(when, do, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        stepped(scripted(Trigger("T", when, do)))


def test_a_script_runs_in_a_paused_turn_and_in_play():
    battle = scripted(Trigger("T", {"turn": 1, "roll": 4}, [{"win": "blue"}]))
    paused = nt.from_json(nt.to_json(sk.declare(battle)))
    assert sk.resolve(paused, dice=nt.ScriptedDice([4])).outcome.ending == "scripted"
    assert sk.play(battle, tactics=lambda view, unit: None, dice=nt.ScriptedDice([1, 2, 6])).outcome.turn == 3


def nested(depth):
    return {"any": [nested(depth - 1)]} if depth else NOW


@pytest.mark.parametrize(
    ("when", "do", "fault"),
    [
        ({}, [], "when: must be a table with some of the keys turn"),
        ({"by": "red"}, [], "when.by: goes only with `entered`"),
        ({"turn": 1, "count": 2}, [], "when.count: goes only with `fallen`"),
        ({"turn": None}, [], "when.turn: needs a value"),
        ({"roll": 7}, [], "when.roll: must be a whole number from 1 to 6"),
        ({"fallen": []}, [], "when.fallen: must be a side, a squad, a unit or a list of them"),
        ({"any": [{"opend": "gate"}]}, [], "when.any[0].opend: unknown key 'opend'; did you mean 'opened'?"),
        (nested(9), [], "may be nested 8 deep at most"),
        ({"any": [{"any": [NOW] * 60}] * 2}, [], "a trigger may have 100 conditions at most"),
        ({"fired": "T"}, [], "triggers[0].when: 'T' can never fire: it waits for itself"),
        ({"met": "x"}, [], "triggers[0].when.met: unknown objective 'x'"),
        ({"alarm": "green"}, [], "when.alarm: green is neutral"),
        (NOW, [{"win": "green"}], "do[0].win: green is neutral"),
        (NOW, [{"open": "gate", "say": "Hi"}], "do[0]: has both `say` and `open`"),
        (NOW, [{"units": "red"}], "do[0]: needs one of: say"),
        (NOW, [{"teleport": "west"}], "do[0].units: is required with `teleport`"),
        (NOW, [{"open": "gate", "zone": "west"}], "do[0].zone: does not go with `open`"),
        (NOW, [{"task": {"flee": "gate"}, "units": "R"}], "do[0].task: unknown zone 'gate'"),
        (NOW, [{"task": {"flea": "west"}, "units": "R"}], "did you mean 'flee'?"),
        (NOW, [{"say": "\x1b[2J"}], "do[0].say: must be printable text"),
        (NOW, [{"say": "x" * 2001}], "2,000 characters at most"),
        (NOW, [{"say": "x"}] * 101, "do: may be 100 effects at most"),
        (NOW, "import os", "do: must be a list of effects"),
    ],
)
def test_one_fault_in_a_trigger(when, do, fault):
    with pytest.raises(nt.InvalidValueError) as caught:
        scripted(Trigger("T", when, do), units=(red(), blue(), green()), neutral=["green"])
    assert [fault in str(it) for it in caught.value.faults] == [True]


def test_triggers_that_wait_on_each_other_are_refused_unless_one_has_another_way():
    late = blue(name="Late", at=(40, 0), arrives=sk.Arrival(trigger="b"))
    second = Trigger("b", {"fired": "a"})
    for when in ({"fired": "b"}, {"fallen": "Late"}, {"entered": "east", "by": "late"}):
        with pytest.raises(nt.InvalidValueError, match="'a' can never fire: it waits for 'b', which can never fire"):
            scripted(Trigger("a", when), second, units=(red(), blue(), late))
        assert scripted(Trigger("a", {"any": [when, nested(7)]}), second, units=(red(), blue(), late))


def test_a_thousand_triggers_may_wait_in_one_chain_and_no_more():
    chain = [Trigger(str(n), {"fired": str(n - 1)} if n else NOW) for n in range(1001)]
    assert len(stepped(scripted(*chain[:1000])).script.fired) == 1000
    assert len(stepped(scripted(*chain[999::-1])).script.fired) == 1
    with pytest.raises(nt.InvalidValueError, match="1,000 triggers at most"):
        scripted(*chain)


def test_a_trigger_prints_as_it_is_written():
    trigger = Trigger(
        "T", {"any": [{"fallen": "red"}]}, [{"task": {"go": [1, 2]}, "units": "R"}, {"hit": {}, "zone": "z"}]
    )
    assert eval(repr(trigger), vars(sk) | vars(nt) | {"Trigger": Trigger}) == trigger


@pytest.mark.slow
@settings(max_examples=15)
@given(testing.scenarios(scripts=False).flatmap(with_a_script), st.integers(0, 999), st.data())
def test_any_script_survives_saving_on_every_turn_and_matches_the_gamemaster(scenario, seed, data):
    battle = sk.start(scenario, dice=nt.Dice(seed))
    while not battle.finished and battle.turn < 4:
        orders, dice = data.draw(testing.orders(battle)), nt.RecordingDice(nt.Dice(seed + battle.turn))
        after, loaded = sk.step(battle, orders, dice=dice), nt.from_json(nt.to_json(battle))
        assert loaded == battle and sk.step(loaded, orders, dice=nt.ScriptedDice(dice.faces)) == after
        assert not [side for side in scenario.sides if "trigger" in sk.account(dice.log, side=side)]
        battle = after
    assert nt.from_json(nt.to_json(battle)) == battle
    # Reserves are left out: they arrive after a turn's triggers, and so before an intervention.
    effects = [effect for trigger in scenario.triggers for effect in trigger.do]
    plain = scenario.updated(triggers=(), units=[unit.updated(arrives=None) for unit in scenario.units])
    if not sk.start(plain).finished and not (before := sk.step(sk.start(plain), dice=(dice := nt.Dice(seed)))).finished:
        fired = sk.step(sk.start(plain.updated(triggers=[Trigger("T", NOW, effects)])), dice=nt.Dice(seed))
        assert state(sk.intervene(before, *effects, dice=dice)) == state(fired)


def test_a_captive_is_freed_by_an_effect_and_that_is_a_condition():
    units = red(), red(POST, (30, 9), "Doc", captive=True), blue()
    script = Trigger("loose", {"freed": "Doc"}), Trigger("power cut", {"turn": 2}, {"free": "doc"})
    assert firing_turns(scripted(*script, units=units), 3) == [(2, "power cut"), (3, "loose")]


def test_a_side_that_knew_of_a_lock_finds_it_unlocked_only_at_the_door():
    doors = {"Gate": sk.Door((15, -1), (15, 1), locked=True)}
    battle = stepped(scripted(units=(red(at=(14, 0)), blue()), doors=doors), Order("R", "open", door="gate"))
    battle = sk.intervene(stepped(battle, Order("R", "move", to=(9, 0))), {"unlock": "gate"}, dice=nt.Dice(1))
    beliefs = [
        sk.view(it, "red").field.doors["gate"].state for it in (battle, stepped(battle, Order("R", "move", to="gate")))
    ]
    assert (battle.field.doors["gate"].state, beliefs) == ("shut", ["locked", "shut"])


def test_a_removed_unit_does_not_keep_the_rest_of_its_squad_from_having_fallen():
    units = red(), blue(name="G 1"), blue(at=(30, 9), name="G 2"), blue(at=(30, 19), name="Boss")
    battle = scripted(Trigger("down", {"fallen": "G"}), units=units, walls=[], doors={})
    battle = stepped(sk.intervene(battle, {"remove": "G 2"}, dice=nt.Dice(1)))
    assert [len(it.script.fired) for it in (battle, stepped(battle, shoot(target="G 1"), faces=KILL))] == [0, 1]


def test_a_function_can_try_out_changes_on_the_last_turn_too():
    def seen_if_open(battle):
        return bool(sk.view(battle.updated(doors={"Gate": "open"}), "red").enemies)

    assert waited(scripted(Trigger("T", seen_if_open, repeat=True), max_turns=2), 2).script.fired["T"] == 2
