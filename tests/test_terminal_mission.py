"""The terminal example, played by a script."""

import re
import runpy
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import skirmish as sk

EXAMPLE = Path(__file__).parent.parent / "docs/examples/terminal_mission.py"
SHOT = ["aim sniper sentry 1", ""]


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Types lines at the prompts for orders, and `rolls` or else sixes at those for dice. Gives the screen and save."""
    monkeypatch.chdir(tmp_path)
    main = runpy.run_path(str(EXAMPLE))["main"]

    def played(lines, rolls=(), save="game.json"):
        lines, rolls = iter(lines), iter(rolls)

        def answer(prompt):
            roll = re.match(r"Roll (\d+)d(\d+)", prompt)
            typed = next(rolls, f"{roll[2]} " * int(roll[1])) if roll else next(lines, "quit")
            print(prompt + typed)
            return typed

        monkeypatch.setattr("builtins.input", answer)
        main(save, "1")
        return capsys.readouterr().out, nt.from_json(Path(save).read_bytes())

    return played


def test_typed_orders_and_real_dice_decide_a_turn(play):
    # Sensors +3 and aim +1 make five dice, of which the highest counts.
    orders = ["Run to 10, 2", "", *SHOT, "", "sentry 2", ""]
    screen, battle = play(orders, rolls=["6 6", "1 2 3 4 7", "1,2,3,2,5"])
    assert (battle.turn, battle.unit("Gunner").at) == (1, (10, 2))
    assert screen.count("Type 5 of the numbers 1 to 6.") == 2
    assert screen.count("Marksman attacks Sentry 2") == 1
    assert "1 2 3 2 5, keeps 5 -> 1 success" in screen
    assert set(re.findall(r"Roll \w+ for (\w+):", screen)) <= {"Gunner", "Marksman"}


def test_no_line_of_the_account_is_lost_while_the_dice_are_asked_for(play):
    screen, _ = play(["drugs", "", "wait", "", "", ""])
    assert "Gunner survives the dose" in screen


def test_a_mistake_is_explained_and_changes_nothing(play):
    mistakes = ["dance", "chain", "?", "attack chain gun at 5 5", "wait to 1 1", "sheet", "map", "help"]
    screen, turn = play(["wait", *mistakes, "", *SHOT, "", "run to 5 5"])
    for said in "no such order", "Gunner: throw", "needs a defender", "does not go with", "Hit points: 5/5":
        assert said in screen
    assert "not its action or weapon" in screen
    assert [order.action for order in turn.orders[:2]] == ["wait", "aim"]


def test_nothing_shows_the_tank_before_it_arrives(play):
    screen, _ = play(["map", "tank", "", "", "map"])
    assert "Tank" not in screen + Path("map.svg").read_text("utf-8")
    assert "Sentry" in Path("map.svg").read_text("utf-8")


def test_undo_goes_back_a_stop_at_a_time(play):
    start = sk.start(sk.load_scenario("checkpoint"))
    _, paused = play(["wait", "", *SHOT], save="paused.json")
    assert play(["wait", "", *SHOT, "", "", "undo"])[1] == paused
    assert play(["wait", "", *SHOT, "", "", "undo", "undo", "undo"], save="again.json")[1] == start


def test_a_game_that_is_left_in_the_pause_goes_on_as_if_unbroken(play):
    assert isinstance(play(["wait", "", *SHOT])[1], sk.Turn)
    screen, resumed = play(["", ""])
    assert screen.startswith("Resumed from game.json.")
    assert resumed == play(["wait", "", *SHOT, "", ""], save="unbroken.json")[1]


@pytest.mark.slow
def test_the_survivors_of_the_first_mission_play_the_second(play):
    screen, end = play([""] * 1_000)
    assert "Patched up for the next mission: Gunner, Marksman." in screen
    assert (end.scenario.name, end.finished) == ("ED hunt", True)
    assert [unit.name for unit in end.units if unit.side == "varans"] == ["Gunner", "Marksman"]
    assert screen.endswith("The game is over. Delete game.json to play again.\n")
