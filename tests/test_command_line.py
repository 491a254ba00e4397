"""python -m neotroops."""

import json
import os
import runpy
import subprocess
import sys
from contextlib import suppress

import pytest

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.__main__ import main

COMMAND = [sys.executable, "-m", "neotroops"]
HUNT = sk.load_scenario("ed-hunt")


@pytest.fixture
def run(capsys):
    def run(*args):
        assert main(["ed-hunt", *map(str, args)]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return out

    return run


def test_one_seeded_battle(run):
    dice = nt.RecordingDice(nt.Dice(0))
    sk.play(HUNT, dice=dice)
    assert run("--seed", 0) == f"ED hunt, seed 0\n\n{HUNT.description}\n\n{sk.account(dice.log)}\n"
    assert run("--seed", 0, "--brief").endswith(f"{sk.account(dice.log, rolls=False)}\n")


def test_a_drawn_seed_is_shown_and_repeats_the_battle(run):
    first = run()
    assert run("--seed", first.splitlines()[0].split()[-1]) == first


def test_json_and_maps(run, tmp_path):
    data = json.loads(run("--seed", 2, "--json", "--maps", tmp_path / "new" / "maps"))
    battle, log = nt.from_dict(data["battle"]), nt.from_dict(data["log"])
    assert battle == sk.play(HUNT, dice=nt.Dice(2))
    assert (data["seed"], data["outcome"]["winner"]) == (2, battle.outcome.winner)
    maps = sorted((tmp_path / "new" / "maps").iterdir())
    assert [path.name for path in maps] == [f"turn-{turn:03}.svg" for turn in range(battle.turn + 1)]
    assert maps[-1].read_text("utf-8") == sk.draw(battle, log=log)


def test_one_side_of_a_battle(run, tmp_path):
    dice = nt.RecordingDice(nt.Dice(2))
    battle = sk.play(HUNT, dice=dice)
    story = run("--seed", 2, "--side", "PATROL", "--maps", tmp_path)
    assert story.startswith("ED hunt, seed 2, as known to patrol\n")
    assert story.endswith(f"\n{sk.account(dice.log, side='patrol')}\n")
    assert max(tmp_path.iterdir()).read_text("utf-8") == sk.draw(battle, log=dice.log, side="patrol")
    assert HUNT.description not in story and "Hunter" not in min(tmp_path.iterdir()).read_text("utf-8")
    data = json.loads(run("--seed", 2, "--side", "patrol", "--json"))
    assert nt.from_dict(data["log"]) == sk.witnessed(dice.log, "patrol")
    assert "battle" not in data and data["outcome"].keys() == {"winner", "reason", "turn"}


DUEL = """max_turns = {}
spread = 3
units = [
    {{ side = "red", entity = "scientist", at = [0, 0] }},
    {{ name = "B", side = "blue", entity = "scientist", at = [900, 0] }},
]
zones.hut = {{ corners = [[890, -9], [910, 9]], walled = true }}
"""


def duel(folder, turns):
    (folder / "duel.toml").write_text(DUEL.format(turns))
    return str(folder / "duel.toml")


def test_no_stale_map_remains_and_no_other_file_is_touched(tmp_path, capsys):
    folder, theirs = tmp_path / "m", {"turn-009.svg": "<svg/>", "notes.txt": "mine"}
    assert main([duel(tmp_path, 4), "--maps", str(folder)]) == 0
    theirs["keep.svg"] = (folder / "turn-004.svg").read_text("utf-8")
    for name, content in theirs.items():
        (folder / name).write_text(content, "utf-8")
    assert main([duel(tmp_path, 1), "--side", "red", "--maps", str(folder)]) == 0
    found = {path.name: path.read_text("utf-8") for path in folder.iterdir()}
    assert found.keys() == {*theirs, "turn-000.svg", "turn-001.svg"} and theirs.items() < found.items()
    assert main([duel(tmp_path, 9), "--maps", str(folder)]) == 1
    assert "turn-009.svg: is not a map that neotroops wrote" in capsys.readouterr().err
    assert found == {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_a_replay_page_of_a_battle_with_rolled_starting_places(tmp_path):
    scenario, dice, page = sk.load_scenario(duel(tmp_path, 2)), nt.RecordingDice(nt.Dice(5)), tmp_path / "duel.html"
    battles = [first := sk.start(scenario, dice=dice), *sk.turns(first, dice=dice)]
    assert first != sk.start(scenario) and battles[-1] == sk.play(scenario, dice=nt.Dice(5))
    for options, shown in (([], {}), (["--side", "red", "--plan"], {"side": "red", "plan": True})):
        assert main([duel(tmp_path, 2), "--seed", "5", "--html", str(page), *options]) == 0
        assert page.read_text("utf-8") == sk.replay(battles, log=dice.log, **shown)


def test_a_map_file_or_a_scenario_is_drawn_without_a_battle(tmp_path, capsys, run):
    size, ends = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 4}}, [{"x": 5, "y": 1}, {"x": 6, "y": 1}]
    (path := tmp_path / "Lab.DD2VTT").write_text(json.dumps({"resolution": size, "portals": [{"bounds": ends}]}))
    assert main([str(path)]) == 0 and capsys.readouterr().out == sk.draw(sk.load_map(path)) + "\n"
    svg = tmp_path / "lab.svg"
    assert main([str(path), "--square", "2", "--no-crop", "--svg", str(svg)]) == 0
    assert capsys.readouterr().out.endswith("0 walls and 1 door\ndoor 1: from [10.0, 6.0] to [12.0, 6.0], shut\n")
    assert ">door 1<" in svg.read_text("utf-8")
    with pytest.raises(SystemExit, match="2"):
        main([str(path), "--trials", "5"])
    assert "--trials does not apply to a map file" in capsys.readouterr().err
    run("--svg", svg, "--side", "patrol")
    assert svg.read_text("utf-8") == sk.draw(HUNT, side="patrol")


def test_a_playtest(tmp_path, capsys):
    assert main([duel(tmp_path, 1), "--playtest", "--battles", "100", "--seed", "3"]) == 0
    assert capsys.readouterr().out == f"{sk.playtest(sk.load_scenario(duel(tmp_path, 1)), battles=100, seed=3)}\n"


def test_a_side_is_not_told_what_the_other_failed_to_do(tmp_path, capsys):
    goal = 'zones.lair = { at = [99, 99], radius = 1, secret = true }\n[[objectives]]\nside = "blue"\n'
    (path := tmp_path / "lair.toml").write_text(DUEL.format(1) + goal + 'reach = { zone = "lair" }')
    for side, told in (("blue", True), ("red", False)):
        page, maps = tmp_path / "page.html", tmp_path / "maps"
        assert main([str(path), "--side", side, "--json", "--html", str(page), "--maps", str(maps)]) == 0
        outputs = capsys.readouterr().out, page.read_text("utf-8"), (maps / "turn-001.svg").read_text("utf-8")
        assert ["lair" in it for it in outputs] == [told] * 3


def test_a_report_and_the_replay_of_a_trial(run):
    report = sk.report(HUNT, trials=6, seed=1)
    assert run("--trials", 6, "--seed", 1) == f"{report}\n"
    assert run("--trials", 6, "--seed", 1, "--format", "CSV") == f"{report.render('csv')}\n"
    again = nt.from_dict(json.loads(run("--seed", 1, "--trial", 4, "--json"))["battle"])
    assert again == sk.play(HUNT, dice=report.winners.dice_for(4))


def test_house_rules_reach_the_units(run, tmp_path):
    (path := tmp_path / "house.toml").write_bytes(b'\xef\xbb\xbf[weapons."Chain Gun"]\r\nrate_of_fire = 8\r\n')
    battle = nt.from_dict(json.loads(run("--seed", 1, "--rules", path, "--json"))["battle"])
    items = battle.scenario.units[0].entity.items
    assert {item.weapon.rate_of_fire for item in items if item.name == "Chain Gun"} == {8}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[weapons\n", "line 1"),
        (b"[weapons.nailer]\nrange = -1", "weapons.nailer.range: must be"),
        (b"[[units]]\nside = 'red'", "units"),
        (b"\x89PNG\r\n\x1a\n\x00", "UTF-8"),
    ],
)
def test_a_bad_rules_file_is_named(capsys, tmp_path, content, message):
    (path := tmp_path / "house.toml").write_bytes(content)
    assert main(["ed-hunt", "--rules", str(path)]) == 1
    out, err = capsys.readouterr()
    assert out == "" and err.startswith(f"error: {path}: ") and message in err


def test_the_best_build(capsys, tmp_path):
    varan = 'name = "A1"\nside = "red"\nat = [0, 0]\nvaran = { boost_ups = ["body", "body", "biotech"] }'
    target = 'side = "blue"\nat = [60, 0]\nentity = "scientist"'
    (path := tmp_path / "range.toml").write_text(f"max_turns = 1\n[[units]]\n{varan}\n[[units]]\n{target}")
    fixed = {"armor": ["scout", "combat"], "slots": ["patches", ...], "tools": [], "keep": ["boost_ups"]}
    best = sk.optimize(sk.load_scenario(path), "A1", battles=50, seed=1, gear=["nailer", "rail gun"], **fixed)
    args = [str(path), "--optimize=a1", "--battles=50", "--seed=1", "--keep=Boost-Ups", "--armor=scout"]
    args += ["--armor=combat", "--slots", "patches, ...", "--tools", "", "--gear", "Nailer,rail gun,"]
    assert main([*args, "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert nt.build_varan("A1", **data["build"]) == best.varan and data["comparison"] == best.comparison.to_dict()
    assert main([*args, "--format", "markdown"]) == 0 and f"| {best.gain} " in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_workers_give_the_same_report_with_a_progress_bar_on_a_terminal():
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    args = ["ed-hunt", "--trials", "6", "--seed", "1", "--workers", "2", "--json"]
    with subprocess.Popen(COMMAND + args, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 1024):
                shown += chunk
        os.close(screen)
        assert json.load(process.stdout) == sk.report(HUNT, trials=6, seed=1).to_dict()
    assert process.returncode == 0 and b"6/6" in shown


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["ed-hnt"], "did you mean 'ed-hunt'?"),
        (["gone.uvtt"], "gone.uvtt: cannot be read"),
        (["gone.toml"], "gone.toml: cannot be read"),
        (["ed-hunt", "--rules", "gone.toml"], "gone.toml: cannot be read"),
        (["ed-hunt", "--rules", ""], "cannot be read"),
        (["ed-hunt", "--side", "patrl"], "did you mean 'patrol'?"),
        (["ed-hunt", "--trials", "0"], "trials: must be a whole number of 1 or more"),
        (["ed-hunt", "--trials", "5", "--workers", "0"], "must be a whole number from 1 to 256"),
        (["ed-hunt", "--seed", "1", "--trial", "-1"], "of 0 or more"),
        (["ed-hunt", "--optimize", "ED 1"], "must be a varan, but ED 1 is a"),
        (["ed-hunt", "--optimize", "Hunter", "--battles", "0"], "battles: must be a whole number of 50 or more"),
        (["ed-hunt", "--optimize", "Hunter", "--gear", "..."], "gear: must be"),
        (["ed-hunt", "--optimize", "Hunter", "--armor", "..."], "armor"),
        (["ed-hunt", "--maps", __file__], "test_command_line.py"),
    ],
)
def test_bad_input_gives_a_message(capsys, args, message):
    assert main(args) == 1
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("error: ") and message in err


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--workers 2", "--workers needs --trials"),
        ("--trials 5 --maps here", "--maps is for one battle"),
        ("--optimize Hunter --brief", "--brief is for one battle, not for --optimize"),
        ("--optimize Hunter --trials 5", "give --trials or --optimize, not both"),
        ("--trials 5 --boost-ups body", "--boost-ups needs --optimize"),
        ("--trials 5 --side patrol", "--side is for one battle"),
        ("--playtest --html a.html", "--html is for one battle, not for --playtest"),
        ("--playtest --trials 5", "give --trials or --playtest, not both"),
        ("--trials 5 --battles 99", "--battles needs --optimize or --playtest"),
        ("--plan --html a.html", "--plan needs --side"),
        ("--rules a.toml --html ./a.toml", "a.toml is an input, and would be overwritten"),
        ("--square 2", "--square needs a map file"),
        ("--svg a.svg --seed 0", "--seed does not apply to --svg"),
        ("--trial 3", "needs the report's --seed"),
        ("--trials 5 --json --format csv", "not both"),
        ("--trials many", "invalid int value"),
    ],
)
def test_options_that_do_not_fit(capsys, args, message):
    with pytest.raises(SystemExit, match="2"):
        main(["ed-hunt", *args.split()])
    assert message in capsys.readouterr().err


def test_a_name_that_the_terminal_cannot_show(tmp_path):
    unit = '[[units]]\nname = "{0}"\nside = "{0}"\nentity = "trooper"\nat = [{1}, 0]\n'
    (tmp_path / "duel.toml").write_text(unit.format("Yö", 0) + unit.format("B", 30), "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, tmp_path / "duel.toml"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and r"Y\xf6 attacks B" in done.stdout


INTERRUPTED_MID_BATTLE = """
import sys, threading, time
from neotroops import __main__ as command

def report(scenario, *, executor, **options):
    endless = executor.submit(time.sleep, 3600)
    while not endless.running():
        time.sleep(0.01)
    raise KeyboardInterrupt

command.skirmish.report = report
code = command.main(["ed-hunt", "--trials", "9", "--workers", "2"])
print(sum(not thread.daemon for thread in threading.enumerate()))
sys.exit(code)
"""


@pytest.mark.slow
def test_ctrl_c_stops_busy_worker_processes_and_leaves_no_thread_to_race_the_exit():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_MID_BATTLE], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (130, "1\n", "interrupted\n")


def test_a_study_runs_with_standard_error_closed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["ed-hunt", "--trials", "1", "--json"]) == 0
    assert main(["no-such-scenario"]) == 1
    sys.stderr.close()
    assert json.loads(capsys.readouterr().out)["trials"] == 1


def test_windows_takes_61_workers_at_most(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        on_windows = runpy.run_path(sys.modules[main.__module__].__file__)["main"]
    assert on_windows(["ed-hunt", "--trials", "1", "--workers", "62"]) == 1
    assert "--workers: must be a whole number from 1 to 61, not 62" in capsys.readouterr().err


BUSY_WORKERS = """
import time
from neotroops import __main__ as command

def report(scenario, *, executor, **options):
    busy = [executor.submit(time.sleep, 60) for _ in range(2)]
    while not busy[-1].running():
        time.sleep(0.01)
    print("busy", flush=True)
    busy[0].result()

command.skirmish.report = report
command.main(["ed-hunt", "--trials", "9", "--workers", "2"])
"""


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_no_worker_outlives_a_killed_study(stop):
    with subprocess.Popen([sys.executable, "-c", BUSY_WORKERS], stdout=subprocess.PIPE, text=True) as study:
        assert study.stdout.readline() == "busy\n"
        getattr(study, stop)()
        # The workers share the pipe, so it closes only when the last of them has gone.
        assert study.communicate(timeout=30)[0] == ""
