"""The bot and the terminal examples, played by a script."""

import re
import runpy
from pathlib import Path

import pytest
from skirmish.kit import GUARD, POST, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk

EXAMPLES = Path(__file__).parent.parent / "docs/examples"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_bot_takes_orders_and_asks_only_for_attacks_and_saves():
    hidden = blue(GUARD.updated(cloak=True), (900, 0), "Lurker", tactics="hold")
    scenario = sk.Scenario([red(), blue(POST), hidden], walls=[sk.Wall((800, -99), (800, 99))])
    mission = runpy.run_path(str(EXAMPLES / "bot_turn.py"))["Mission"](scenario, "red", 1)
    assert "unknown unit 'b'" in mission.reply("b: wait")
    assert "cannot hack" in mission.reply("r hack")
    assert mission.reply("r: attack b with gun").startswith("R: attack B with Gun\nR's Gun on B at 30 m")
    assert mission.reply("GO") == "Roll 1d6 for R: the attack with the Gun"
    assert "is a d6" in mission.reply("7")
    assert "for the attack against 4: 6 -> 1 success" in mission.reply("6")
    assert mission.battle.turn == 1 and "Lurker" not in Path("red.svg").read_text("utf-8")


@pytest.fixture
def play(monkeypatch, capsys):
    """Types lines at the prompts for orders, and `rolls` or else sixes at those for dice. Gives the screen and save."""
    main = runpy.run_path(str(EXAMPLES / "terminal_mission.py"))["main"]
    duel = sk.Scenario([sk.Unit("A1", "varans", varan("sniper rifle"), (0, 0)), blue(POST, (200, 0))], name="Duel")
    monkeypatch.setitem(main.__globals__, "FIRST", duel)

    def played(lines, rolls=(), save="game.json"):
        lines, rolls = iter(lines), iter(rolls)

        def answer(prompt):
            roll = re.match(r"Roll (\d+)d(\d+)", prompt)
            if (typed := next(rolls, f"{roll[2]} " * int(roll[1])) if roll else next(lines, None)) is None:
                raise EOFError
            print(prompt + typed)
            return typed

        monkeypatch.setattr("builtins.input", answer)
        main(save, "1")
        return capsys.readouterr().out, nt.from_json(Path(save).read_bytes())

    return played


def test_typed_orders_and_real_dice_decide_a_turn(play):
    # Sensors +2 and aim +1 make four dice, of which the highest counts.
    screen, battle = play(
        ["dance", "?", "aim b with sniper", "", "run to 5 5", ""], rolls=["6 6", "1 2 3 7", "1 2 3 5"]
    )
    for said in "unknown action 'dance'", "A1: attack B with Sniper Rifle", "not its action or weapon":
        assert said in screen
    assert screen.count("Roll 4d6 for A1: the attack with the Sniper Rifle") == 3
    assert "1 2 3 5, keeps 5 -> 1 success" in screen and battle.turn == 1


def test_a_game_that_is_left_in_the_pause_goes_on_as_if_unbroken(play):
    assert isinstance(play(["aim b with sniper", ""])[1], sk.Turn)
    screen, resumed = play([""])
    assert screen.startswith("Resumed from game.json.")
    assert resumed == play(["aim b with sniper", "", ""], save="unbroken.json")[1]


def test_the_winners_of_the_first_mission_play_the_second(play):
    start = sk.start(
        sk.Scenario([sk.Unit("A1", "varans", varan("sniper rifle"), (0, 0)), blue(at=(200, 0))], name="Duel")
    )
    Path("game.json").write_text(nt.to_json(start), "utf-8")
    screen, end = play([""] * 1_000)
    assert "patched up" in screen and screen.endswith("The game is over. Delete game.json to play again.\n")
    assert (end.scenario.name, [it.name for it in end.units if it.side == "varans"]) == ("ED hunt", ["A1"])
