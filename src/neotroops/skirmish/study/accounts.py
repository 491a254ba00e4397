"""A battle's log as a turn-by-turn account."""

from neotroops.chance.log import Log, Note, Roll
from neotroops.common.checks import flag, instance
from neotroops.skirmish.table.fog import witnessed

_FOR_MAPS = ("leg", "line of fire")
# These stand in for what a side has missed, so an account of everything has no need of them.
_FOR_ONE_SIDE = ("sighted", "lost", "unseen attack", "bang")


def account(log: Log, *, rolls: bool = True, side: str | None = None) -> str:
    """The log of a battle played on RecordingDice, as text under a heading for each turn.

    Without `rolls`, only attack rolls are shown among what happened. With a `side`, only what it `witnessed` is.
    """
    rolls, log = flag("rolls", rolls), instance("log", log, Log) if side is None else witnessed(log, side)
    whole = any(len(event.witnesses or ()) > 1 for event in log)
    lines: list[str] = []
    for event in log:
        if isinstance(event, Roll):
            if rolls or event.reason == "the attack":
                lines.append(f"      {event}")
        elif event.kind in ("turn", "outcome"):
            lines += ["", str(event)]
        elif event.kind not in _FOR_MAPS and not (whole and event.kind in _FOR_ONE_SIDE):
            lines.append(f"  {event}")
    return "\n".join(lines).lstrip("\n")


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
