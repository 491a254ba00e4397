"""A battle's log as a turn-by-turn account."""

from itertools import groupby, pairwise

from neotroops.chance.log import Log, Note, Roll
from neotroops.common.checks import flag, instance
from neotroops.common.names import counted
from neotroops.skirmish.table.fog import witnessed

_FOR_MAPS = ("leg", "line of fire")
# These stand in for what a side has missed, so an account of everything has no need of them.
_FOR_ONE_SIDE = ("sighted", "lost", "unseen attack", "bang")
# It stands under each heading, unless something else does.
_QUIET = "  All is quiet"


def account(log: Log, *, rolls: bool = True, side: str | None = None) -> str:
    """The log of a battle played on RecordingDice, as text under a heading for each turn.

    Without `rolls`, only attack rolls are shown among what happened. With a `side`, only what it `witnessed` is.
    """
    rolls, log = flag("rolls", rolls), instance("log", log, Log) if side is None else witnessed(log, side)
    whole = any(len(event.witnesses or ()) > 1 for event in log)
    lines: list[str] = []
    for who, group in groupby(log, lambda event: event.who):
        events = list(group)
        saved = None if rolls else _last_save(events)
        for event in events:
            if isinstance(event, Roll):
                if rolls or (event.purpose == "attack" and event.target):
                    lines.append(f"      {event}")
                elif event.purpose == "dodge" and isinstance(event.result, int) and event.result:
                    lines.append(f"  {who} dodges {counted(event.result, 'hit')}")
            elif event.kind in ("turn", "outcome"):
                lines += ["", str(event), _QUIET] if event.kind == "turn" else ["", str(event)]
            elif event.kind not in _FOR_MAPS and not (whole and event.kind in _FOR_ONE_SIDE):
                lines.append(f"  {event}")
            if event is saved:
                lines.append(f"  {who} is hit, and takes no harm")
    told = (line for line, after in pairwise([*lines, ""]) if not (line is _QUIET and after))
    return "\n".join(told).lstrip("\n")


def _last_save(events: list[Roll | Note]) -> Roll | None:
    """If all of them held. Without its dice, a hit that was saved would seem to have been forgotten."""
    saves = [it for it in events if isinstance(it, Roll) and it.purpose == "save"]
    harmed = any(isinstance(it, Note) and "by" in it.details for it in events)
    return saves[-1] if saves and not harmed and all(save.result == len(save.kept) for save in saves) else None


def by_turn(log: Log) -> dict[object, list[Note]]:
    """The notes of each turn, beginning with its heading."""
    turns: dict[object, list[Note]] = {}
    notes: list[Note] = []
    for event in log:
        if isinstance(event, Note):
            if event.kind == "turn":
                notes = turns[event.details.get("turn")] = []
            notes.append(event)
    return turns
