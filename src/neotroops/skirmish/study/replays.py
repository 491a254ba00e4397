"""A battle as one HTML page, with a slider that steps through its turns."""

from collections.abc import Collection, Iterable, Iterator
from html import escape
from importlib import resources
from itertools import groupby, pairwise
from string import Template
from typing import Any

from neotroops.chance.log import Log
from neotroops.common.checks import flag, refusal, several
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import choose
from neotroops.skirmish.study.accounts import account
from neotroops.skirmish.study.maps import scene_for, turns_known
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.canvas import Canvas, page, tag
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.picture import Drawing, Scene, page_width, points_of
from neotroops.skirmish.world.symbols import key

# Pixels. A wide map would shrink until its labels were unreadable, so a phone is shown one drawn at its own width.
_PHONE = 400


def replay(battles: Iterable[Battle], *, log: Log | None = None, side: str | None = None, plan: bool = False) -> str:
    """One self-contained HTML page with a turn slider, the map and each turn's account.

    `battles` are the states of one battle in order, such as `[start, *turns(start, dice=dice)]`. The accounts, moves
    and shots come from the `log`. `side` and `plan` are as for `draw`.
    """
    if isinstance(battles, str) or not isinstance(battles, Iterable):
        raise refusal("battles", "a list of Battle, one for each turn", battles)
    states, plan = several("battles", list(battles), Battle), flag("plan", plan)
    if not states or any(before.turn > after.turn for before, after in pairwise(states)):
        raise InvalidValueError(Fault(("battles",), "must be one or more states of a battle, in the order of play"))
    side = None if side is None else choose("side", side, states[0].scenario.sides)
    events, first = turns_known(log, side), states[0].turn
    if log is not None and (missing := [it.turn for it in states if it.turn > first and it.turn not in events]):
        raise InvalidValueError(Fault(("log",), f"has no turn {missing[0]}; read `dice.log` after the last turn"))

    scenes = [scene_for(battle, side, plan, events.get(battle.turn, ())) for battle in states]
    # Each side keeps its colour throughout.
    sides = [*dict.fromkeys(name for scene in scenes for name in scene.sides)]
    scenes = [scene._replace(sides=sides) for scene in scenes]
    points = {point for scene in scenes for point in points_of(scene)}
    wide, narrow, reports = _Frames(points, max(map(page_width, scenes))), _Frames(points, _PHONE), []
    for frame, (battle, scene) in enumerate(zip(states, scenes, strict=True)):
        since = min(battle.turn, states[frame - 1].turn + 1) if frame else battle.turn
        told = Log([event for turn in range(since, battle.turn + 1) for event in events.get(turn, ())])
        narrow.add(frame, scene)
        reports.append(_report(frame, battle, wide.add(frame, scene), told))
    template = resources.files(__package__).joinpath("replay.html").read_text("utf-8")
    return Template(template).substitute(
        title=escape(states[0].scenario.name + (f", as known to {side}" if side else "")),
        last=len(states) - 1,
        wide=wide.svg("wide"),
        narrow=narrow.svg("narrow"),
        reports="\n".join(reports),
    )


class _Frames:
    """One SVG for all the turns. Each element is written once, with the frames in which it is shown."""

    def __init__(self, points: Collection[Point], width: int) -> None:
        self.points, self.width, self.used = points, width, set[str]()
        self.layers: dict[str, tuple[dict[str, Any], dict[str, list[int]]]] = {}

    def add(self, frame: int, scene: Scene) -> Drawing:
        drawing = Drawing(scene, Canvas(self.points, self.width))
        self.used |= drawing.used
        for style, elements in drawing.layers:
            _, frames = self.layers.setdefault(style["class_"], (style, {}))
            for element in dict.fromkeys(elements):
                frames.setdefault(element, []).append(frame)
        return drawing

    def svg(self, name: str) -> str:
        parts, canvas = [], Canvas(self.points, self.width)
        for style, frames in self.layers.values():
            alike = groupby(sorted(frames, key=frames.__getitem__), frames.__getitem__)
            if groups := [tag("g", "".join(elements), **_shown_in(shown)) for shown, elements in alike]:
                parts.append(tag("g", "\n".join(groups), **style))
        explained, height = key(self.used, canvas, canvas.height)
        return page([*parts, *explained], canvas.width, height, class_=name, aria_label="Map")


def _report(frame: int, battle: Battle, drawing: Drawing, told: Log) -> str:
    lines = [line for line in account(told, rolls=False).splitlines() if line.startswith(" ") and line.strip()]
    items = "".join(tag("li", escape(it.strip()), **{"class_": "roll"} if it.startswith("   ") else {}) for it in lines)
    parts = [tag("p", escape(str(drawing.scene.outcome)), class_="outcome")] if battle.outcome else []
    parts += [tag("p", escape(words), class_="side", style=f"border-color:{it}") for words, it in drawing.legend()]
    name = f"Turn {battle.turn}" if battle.turn else "Start"
    return tag("section", "".join(parts) + f"<ul>{items}</ul>", data_name=name, **_shown_in([frame]))


def _shown_in(frames: list[int]) -> dict[str, str]:
    return {"data_frames": " ".join(_runs(frames))} | ({"class_": "off"} if frames[0] else {})


def _runs(frames: list[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(frames), lambda it: it[1] - it[0]):
        numbers = [frame for _, frame in run]
        yield f"{numbers[0]}-{numbers[-1]}"
