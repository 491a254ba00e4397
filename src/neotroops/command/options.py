"""The command's options, and which of them go together."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from neotroops.skirmish.study.builds import PARTS
from neotroops.skirmish.world.map_files import MAP_SUFFIXES
from neotroops.skirmish.world.scenario_files import SHIPPED

STUDIES = ("trials", "optimize", "playtest")
BUILD_OPTIONS = (*PARTS, "keep", "gear")
_MAP_OPTIONS = ("square", "no_crop")


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("neotroops", description="Play, draw or study a scenario.", allow_abbrev=False)
    add = parser.add_argument
    add("scenario", help=f"a TOML file, a map file to draw ({', '.join(MAP_SUFFIXES)}), or: {', '.join(SHIPPED)}")
    add("--rules", metavar="FILE", help="house rules in TOML; the scenario's own are laid over them")
    add("--seed", type=int, help="repeats a run; by default one is drawn and shown")
    add("--json", action="store_true", help="print JSON")
    add = parser.add_argument_group("one battle").add_argument
    add("--trial", type=int, metavar="N", help="replay trial N of a report made with the same --seed")
    add("--brief", action="store_true", help="show no dice but the attack rolls")
    add("--side", help="show only what this side saw and heard")
    add("--maps", type=Path, metavar="FOLDER", help="write an SVG map of each turn")
    add("--html", type=Path, metavar="FILE", help="write a page that replays the battle")
    add("--plan", action="store_true", help="show --side the whole floor plan, without its secrets")
    add = parser.add_argument_group("a map, without a battle").add_argument
    add(
        "--svg", type=Path, metavar="FILE", help="write a map of the start; a map file is otherwise drawn to the output"
    )
    add("--square", type=float, metavar="METRES", help="the size of a map file's squares (default: 1.5)")
    add("--no-crop", action="store_true", help="keep what lies outside a map file's picture")
    add = parser.add_argument_group("many battles").add_argument
    add("--trials", type=int, metavar="N", help="report on N battles")
    add("--playtest", action="store_true", help="check how far the win rate can be trusted, and what looks wrong")
    add("--optimize", metavar="UNIT", help="find the best build for this varan")
    add("--battles", type=int, metavar="N", help="the most battles for --playtest (2000) or --optimize (5000)")
    add("--workers", type=int, metavar="N", help="share the battles among N processes")
    add("--format", choices=("text", "markdown", "csv"), type=str.lower, help="the format of the tables")
    add = parser.add_argument_group("the best build", "A LIST is names with commas between them.").add_argument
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


def parsed(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser()
    args = parser.parse_args(argv)

    def given(*options: str) -> list[str]:
        return [f"--{it.replace('_', '-')}" for it in options if getattr(args, it) is not parser.get_default(it)]

    def allow_only(options: tuple[str, ...], reason: str) -> None:
        for option in given(*(it for it in vars(args) if it not in ("scenario", *options))):
            parser.error(f"{option} does not apply to {reason}")

    for output in filter(None, (args.svg, args.html)):
        if os.path.realpath(output) in [os.path.realpath(it) for it in (args.scenario, args.rules) if it]:
            parser.error(f"{output} is an input, and would be overwritten")
    if is_map_file(args.scenario):
        allow_only(("svg", *_MAP_OPTIONS), "a map file; draw it with --svg FILE, or name it as a scenario's `map`")
        return args
    for option in given(*_MAP_OPTIONS):
        parser.error(f"{option} needs a map file")
    if args.svg:
        allow_only(("svg", "rules", "side", "plan"), "--svg, which plays no battle")
    many = given(*STUDIES)
    for rivals in (many, given("json", "format")):
        if len(rivals) > 1:
            parser.error(f"give {' or '.join(rivals[:2])}, not both")
    for option in given("trial", "brief", "maps", "html", "side", "plan") if many else ():
        parser.error(f"{option} is for one battle, not for {many[0]}")
    for options, needed in (
        (("workers", "format"), STUDIES),
        (("battles",), ("optimize", "playtest")),
        (BUILD_OPTIONS, ("optimize",)),
        (("plan",), ("side",)),
        (("plan",), ("maps", "html", "svg")),
    ):
        for option in () if given(*needed) else given(*options):
            parser.error(f"{option} needs --{' or --'.join(needed)}")
    if args.trial is not None and args.seed is None:
        parser.error("--trial needs the report's --seed")
    return args


def is_map_file(name: str) -> bool:
    return name.lower().endswith(MAP_SUFFIXES)
