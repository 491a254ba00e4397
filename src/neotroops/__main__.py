"""python -m neotroops SCENARIO: one battle with its account, or a report of many."""

import argparse
import io
import json
import multiprocessing
import os
import secrets
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import neotroops as nt
from neotroops import skirmish
from neotroops.chance.sampled.executors import trial_dice
from neotroops.common.checks import whole
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.world.scenario_files import SHIPPED

_MOST_WORKERS = 256
_INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m neotroops", description="Play a scenario.", allow_abbrev=False)
    add = parser.add_argument
    add("scenario", help=f"a TOML file, or one of: {', '.join(SHIPPED)}")
    add("--seed", type=int, help="repeats a run; by default one is drawn and shown")
    add("--json", action="store_true", help="print JSON")
    add = parser.add_argument_group("one battle").add_argument
    add("--trial", type=int, metavar="N", help="replay trial N of a report made with the same --seed")
    add("--brief", action="store_true", help="show no dice but the attack rolls")
    add("--maps", type=Path, metavar="FOLDER", help="write an SVG map of each turn")
    add = parser.add_argument_group("many battles").add_argument
    add("--trials", type=int, metavar="N", help="report on N battles")
    add("--workers", type=int, metavar="N", help="share them among N processes")
    add("--format", choices=("text", "markdown", "csv"), type=str.lower, help="the report's format")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    for option in ("workers", "format") if args.trials is None else ("trial", "brief", "maps"):
        if getattr(args, option) is not parser.get_default(option):
            parser.error(f"--{option} {'needs' if args.trials is None else 'is for one battle, not for'} --trials")
    if args.json and args.format:
        parser.error("give --json or --format, not both")
    if args.trial is not None and args.seed is None:
        parser.error("--trial needs the report's --seed")
    seed = secrets.randbits(32) if args.seed is None else args.seed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        scenario = skirmish.load_scenario(args.scenario)
        print(_one(scenario, seed, args) if args.trials is None else _many(scenario, seed, args), flush=True)
    except BrokenPipeError:
        # The reader has had enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (nt.NeoTroopsError, OSError, BrokenExecutor) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _one(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    dice = nt.RecordingDice(nt.Dice(seed) if args.trial is None else trial_dice(seed, whole("--trial", args.trial, 0)))
    battles = [skirmish.start(scenario)]
    for battle in skirmish.turns(battles[0], dice=dice):
        battles[len(battles) if args.maps else 0 :] = [battle]
    log, battle = dice.log, battles[-1]
    if args.maps:
        args.maps.mkdir(parents=True, exist_ok=True)
        notes = by_turn(log)
        for each in battles:
            picture = skirmish.draw(each, log=nt.Log(notes.get(each.turn, ())))
            (args.maps / f"turn-{each.turn:03}.svg").write_text(picture, "utf-8")
    if args.json:
        saved = nt.to_dict(battle)
        run = {"scenario": scenario.name, "seed": seed, "trial": args.trial, "outcome": saved["data"]["outcome"]}
        return json.dumps(run | {"battle": saved, "log": nt.to_dict(log)})
    heading = f"{scenario.name}, seed {seed}{'' if args.trial is None else f', trial {args.trial}'}"
    story = skirmish.account(log, rolls=not args.brief) or str(battle.outcome)
    return "\n\n".join(filter(None, [heading, scenario.description.strip(), story]))


def _many(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    workers = 1 if args.workers is None else whole("--workers", args.workers, 1, _MOST_WORKERS)
    with _pool(workers) if workers > 1 else nullcontext() as pool:
        report = skirmish.report(scenario, trials=args.trials, seed=seed, executor=pool, progress=sys.stderr.isatty())
    return json.dumps(report.to_dict(), indent=2) if args.json else report.render(args.format or "text").rstrip("\n")


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    # Ctrl-C is the parent's to handle, or each worker would print a traceback.
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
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
