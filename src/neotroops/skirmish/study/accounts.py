"""A battle's log as a turn-by-turn account."""

from itertools import groupby, pairwise

from neotroops.chance.log import Log, Note, Roll
from neotroops.common.checks import flag, instance
from neotroops.common.names import counted
from neotroops.skirmish.table.fog import witnessed

_FOR_MAPS = ("leg", "line of fire")
# These stand in for what a side has missed, so an account of everything has no need of them.
_FOR_ONE_SIDE = ("sighted", "lost", "unseen attack", "bang")
# This line stands under the heading of a turn in which nothing else is told.
_QUIET = "  All is quiet"


def account(log: Log, *, rolls: bool = True, side: str | None = None) -> str:
    """The log of a battle that was played on RecordingDice, as text with a heading for each turn.

    `rolls=False` leaves out all dice but the attack rolls. With a `side`, the text has only what that side witnessed.
    """
    rolls, log = flag("rolls", rolls), instance("log", log, Log) if side is None else witnessed(log, side)
    whole = any(len(event.witnesses or ()) > 1 for event in log)
    lines: list[str] = []
    for who, group in groupby(log, lambda event: event.who):
        events = list(group)
        saved = None if rolls else _last_save(events)
        for event in events:
            if isinstance(event, Roll):
                # The die for a starting place only picks from a list, and tells a reader nothing.
                if (rolls and event.purpose != "spread") or (event.purpose == "attack" and event.target):
                    lines.append(f"      {event}")
                elif event.purpose == "dodge" and isinstance(event.result, int) and event.result:
                    lines.append(f"  {who} dodges {counted(event.result, 'hit')}")
            elif event.kind in ("turn", "outcome"):
                lines += ["", str(event), _QUIET] if event.kind == "turn" else ["", str(event)]
            elif event.kind == "message":
                addressed = f" to {event.details['to']}" if event.details.get("to") else ""
                lines += [f"  {line}" for line in f"Message{addressed}: {event}".splitlines()]
            elif event.kind not in _FOR_MAPS and not (whole and event.kind in _FOR_ONE_SIDE):
                lines.append(f"  {event}")
            if event is saved:
                lines.append(f"  {who} is hit, and takes no harm")
    told = (line for line, after in pairwise([*lines, ""]) if not (line is _QUIET and after))
    return "\n".join(told).lstrip("\n")


def _last_save(events: list[Roll | Note]) -> Roll | None:
    """The last armor save, if all succeeded. Without its dice, a hit that was saved would seem forgotten."""
    saves = [it for it in events if isinstance(it, Roll) and it.purpose == "save"]
    harmed = any(isinstance(it, Note) and "by" in it.details for it in events)
    return saves[-1] if saves and not harmed and all(save.result == len(save.kept) for save in saves) else None


def by_turn(log: Log) -> dict[object, list[Roll | Note]]:
    """The events of each turn, beginning with its heading. Those before the first heading are turn 0's."""
    events: list[Roll | Note] = []
    turns: dict[object, list[Roll | Note]] = {0: events}
    for event in log:
        if isinstance(event, Note) and event.kind == "turn":
            events = turns[event.details.get("turn")] = []
        events.append(event)
    return turns
