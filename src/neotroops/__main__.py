"""neotroops SCENARIO: a map, one battle with its account, or a study of many battles."""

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
from typing import Any

import neotroops as nt
from neotroops import skirmish
from neotroops.chance.sampled.executors import start_worker, trial_dice
from neotroops.command.map_folders import replace_maps
from neotroops.command.options import BUILD_OPTIONS, is_map_file, parsed
from neotroops.common.checks import whole
from neotroops.common.names import choose, counted
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.world.battle import outcome_told, reason_told

_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # A process pool on Windows takes no more.
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stderr is None:  # It was closed, and `print` would send errors to standard output.
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    args = parsed(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(_run(args), flush=True)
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


def _run(args: argparse.Namespace) -> str:
    if is_map_file(args.scenario):
        square = {} if args.square is None else {"square": args.square}
        field = skirmish.load_map(args.scenario, **square, crop=not args.no_crop)
        return _written(skirmish.draw(field), field, args)
    scenario = skirmish.load_scenario(args.scenario, rules=None if args.rules is None else nt.load_rules(args.rules))
    if args.svg:
        return _written(skirmish.draw(scenario, side=args.side, plan=args.plan), None, args)
    run = _one if args.trials is None and args.optimize is None and not args.playtest else _many
    return run(scenario, secrets.randbits(32) if args.seed is None else args.seed, args)


def _written(picture: str, field: skirmish.Field | None, args: argparse.Namespace) -> str:
    """The picture itself, or else what was written to a file."""
    if not args.svg:
        return picture
    args.svg.write_text(picture, "utf-8")
    if field is None:
        return f"Wrote {args.svg}"
    lines = [f"Wrote {args.svg}: {counted(len(field.walls), 'wall')} and {counted(len(field.doors), 'door')}"]
    lines += [f"{name}: from {list(it.start)} to {list(it.end)}, {it.state}" for name, it in field.doors.items()]
    return "\n".join(lines)


def _one(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    dice = nt.RecordingDice(nt.Dice(seed) if args.trial is None else trial_dice(seed, whole("--trial", args.trial, 0)))
    side = None if args.side is None else choose("side", args.side, scenario.sides)
    battles = [skirmish.start(scenario, dice=dice)]
    for battle in skirmish.turns(battles[0], dice=dice):
        battles[len(battles) if args.maps or args.html else 0 :] = [battle]
    log, battle = skirmish.witnessed(dice.log, side) if side else dice.log, battles[-1]
    if args.maps:
        events, shown = by_turn(log), {"side": side, "plan": args.plan}
        maps = {it.turn: skirmish.draw(it, log=nt.Log(events.get(it.turn, ())), **shown) for it in battles}
        replace_maps(args.maps, maps)
    if args.html:
        args.html.write_text(skirmish.replay(battles, log=dice.log, side=side, plan=args.plan), "utf-8")
    if args.json:
        saved = nt.to_dict(battle)
        outcome = dict(saved["data"]["outcome"])
        if side:  # It knows how the battle ended, but not who else is left or what they failed to do.
            outcome["reason"] = reason_told(outcome["reason"], side)
            del outcome["survivors"]
        run = {"scenario": scenario.name, "seed": seed, "trial": args.trial, "outcome": outcome}
        return json.dumps(run | ({"side": side} if side else {"battle": saved}) | {"log": nt.to_dict(log)})
    heading = f"{scenario.name}, seed {seed}{'' if args.trial is None else f', trial {args.trial}'}"
    heading += f", as known to {side}" if side else ""
    story = skirmish.account(log, rolls=not args.brief) or _ending(battle, side)
    # The description is the gamemaster's, and may tell of things that a side does not know.
    return "\n\n".join(filter(None, [heading, "" if side else scenario.description.strip(), story]))


def _ending(battle: skirmish.Battle, side: str | None) -> str:
    return outcome_told(battle.outcome, side) if side else str(battle.outcome)


def _many(scenario: skirmish.Scenario, seed: int, args: argparse.Namespace) -> str:
    workers = 1 if args.workers is None else whole("--workers", args.workers, 1, _MOST_WORKERS)
    with _pool(workers) if workers > 1 else nullcontext() as pool:
        options: dict[str, Any] = {"seed": seed, "executor": pool, "progress": sys.stderr.isatty()}
        options |= {it: value for it in ("battles", *BUILD_OPTIONS) if (value := getattr(args, it)) is not None}
        study = (
            skirmish.playtest(scenario, **options)
            if args.playtest
            else skirmish.report(scenario, trials=args.trials, **options)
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
