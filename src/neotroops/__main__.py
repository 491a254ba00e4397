"""neotroops SCENARIO: one battle with its account, a report of many, or the best build for a varan."""

import argparse
import io
import json
import multiprocessing
import os
import secrets
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import neotroops as nt
from neotroops import skirmish
from neotroops.chance.sampled.executors import start_worker, trial_dice
from neotroops.common.checks import whole
from neotroops.common.names import choose
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.study.builds import PARTS
from neotroops.skirmish.world.scenario_files import SHIPPED

_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # A process pool on Windows takes no more.
_INTERRUPTED = 130
_BUILD_OPTIONS = ("battles", *PARTS, "keep", "gear")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("neotroops", description="Play or study a scenario.", allow_abbrev=False)
    add = parser.add_argument
    add("scenario", help=f"a TOML file, or one of: {', '.join(SHIPPED)}")
    add("--rules", metavar="FILE", help="house rules in TOML; the scenario's own are laid over them")
    add("--seed", type=int, help="repeats a run; by default one is drawn and shown")
    add("--json", action="store_true", help="print JSON")
    add = parser.add_argument_group("one battle").add_argument
    add("--trial", type=int, metavar="N", help="replay trial N of a report made with the same --seed")
    add("--brief", action="store_true", help="show no dice but the attack rolls")
    add("--side", help="show only what this side saw and heard")
    add("--maps", type=Path, metavar="FOLDER", help="write an SVG map of each turn")
    add = parser.add_argument_group("many battles").add_argument
    add("--trials", type=int, metavar="N", help="report on N battles")
    add("--optimize", metavar="UNIT", help="find the best build for this varan")
    add("--workers", type=int, metavar="N", help="share the battles among N processes")
    add("--format", choices=("text", "markdown", "csv"), type=str.lower, help="the format of the tables")
    add = parser.add_argument_group("the best build", "A LIST is names with commas between them.").add_argument
    add("--battles", type=int, metavar="N", help="play at most N battles (default: 5000)")
    for option, text in {
        "armor": "the armors to choose from",
        "armament": "light, heavy or both",
        "boost-ups": "the boost-ups it must have; end with ... to leave the rest open",
        "slots": "its weapons and packs, likewise",
        "tools": "its tools, likewise",
        "keep": "the parts that stay as the varan has them, of the five above",
        "gear": "what open slots and arms are filled from (default: the catalogue)",
    }.items():
        add(f"--{option}", type=_names, action="extend", metavar="LIST", help=text)
    return parser


def _names(listed: str) -> list[Any]:
    names = filter(None, map(str.strip, listed.split(",")))
    return [... if name in ("...", "\N{HORIZONTAL ELLIPSIS}") else name for name in names]


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_args(argv)

    def given(*options: str) -> list[str]:
        return [f"--{it.replace('_', '-')}" for it in options if getattr(args, it) is not parser.get_default(it)]

    many = given("trials", "optimize")
    for rivals in (many, given("json", "format")):
        if len(rivals) > 1:
            parser.error(f"give {' or '.join(rivals)}, not both")
    for option in given("trial", "brief", "maps", "side") if many else ():
        parser.error(f"{option} is for one battle, not for {many[0]}")
    for option in () if many else given("workers", "format"):
        parser.error(f"{option} needs --trials or --optimize")
    for option in () if given("optimize") else given(*_BUILD_OPTIONS):
        parser.error(f"{option} needs --optimize")
    if args.trial is not None and args.seed is None:
        parser.error("--trial needs the report's --seed")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stderr is None:  # It was closed, and `print` would send errors to standard output.
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    args = _arguments(argv)
    seed = secrets.randbits(32) if args.seed is None else args.seed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        rules = None if args.rules is None else nt.load_rules(args.rules)
        scenario = skirmish.load_scenario(args.scenario, rules=rules)
        run = _one if args.trials is None and args.optimize is None else _many
        print(run(scenario, seed, args), flush=True)
    except BrokenPipeError:
        # The reader has had enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (nt.NeoTroopsError, OSError, BrokenExecutor) as error:
        print(f"error: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _one(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    dice = nt.RecordingDice(nt.Dice(seed) if args.trial is None else trial_dice(seed, whole("--trial", args.trial, 0)))
    side = None if args.side is None else choose("side", args.side, scenario.sides)
    battles = [skirmish.start(scenario)]
    for battle in skirmish.turns(battles[0], dice=dice):
        battles[len(battles) if args.maps else 0 :] = [battle]
    log, battle = skirmish.witnessed(dice.log, side) if side else dice.log, battles[-1]
    if args.maps:
        args.maps.mkdir(parents=True, exist_ok=True)
        notes = by_turn(log)
        for each in battles:
            picture = skirmish.draw(each, log=nt.Log(notes.get(each.turn, ())), side=side)
            (args.maps / f"turn-{each.turn:03}.svg").write_text(picture, "utf-8")
    if args.json:
        saved = nt.to_dict(battle)
        # A side may know how it ended, but not who else is left.
        outcome = {key: it for key, it in saved["data"]["outcome"].items() if not side or key != "survivors"}
        run = {"scenario": scenario.name, "seed": seed, "trial": args.trial, "outcome": outcome}
        return json.dumps(run | ({"side": side} if side else {"battle": saved}) | {"log": nt.to_dict(log)})
    heading = f"{scenario.name}, seed {seed}{'' if args.trial is None else f', trial {args.trial}'}"
    heading += f", as known to {side}" if side else ""
    story = skirmish.account(log, rolls=not args.brief) or str(battle.outcome)
    return "\n\n".join(filter(None, [heading, scenario.description.strip(), story]))


def _many(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    workers = 1 if args.workers is None else whole("--workers", args.workers, 1, _MOST_WORKERS)
    with _pool(workers) if workers > 1 else nullcontext() as pool:
        options: dict[str, Any] = {"seed": seed, "executor": pool, "progress": sys.stderr.isatty()}
        options |= {option: value for option in _BUILD_OPTIONS if (value := getattr(args, option)) is not None}
        study = (
            skirmish.report(scenario, trials=args.trials, **options)
            if args.optimize is None
            else skirmish.optimize(scenario, args.optimize, **options)
        )
    return json.dumps(study.to_dict(), indent=2) if args.json else study.render(args.format or "text")


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    with ProcessPoolExecutor(workers, initializer=start_worker) as pool:
        try:
            yield pool
        except KeyboardInterrupt:
            # One large battle can take minutes, so the workers get only a moment to finish.
            for worker in multiprocessing.active_children():
                deadline = threading.Timer(0.5, worker.terminate)
                deadline.daemon = True
                deadline.start()
            # Without waiting, Python's exit races the pool's own clean-up and can print a traceback.
            pool.shutdown(cancel_futures=True)
            raise


if __name__ == "__main__":
    sys.exit(main())
