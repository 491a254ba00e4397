"""A battle's log as a turn-by-turn account."""

from neotroops.chance.log import Log, Note, Roll
from neotroops.common.checks import flag, instance


def account(log: Log, *, rolls: bool = True) -> str:
    """The log of a battle played on RecordingDice, as text under a heading for each turn.

    Without `rolls`, only attack rolls are shown among what happened.
    """
    lines: list[str] = []
    rolls = flag("rolls", rolls)
    for event in instance("log", log, Log):
        if isinstance(event, Roll):
            if rolls or event.reason == "the attack":
                lines.append(f"      {event}")
        elif event.kind in ("turn", "outcome"):
            lines += ["", str(event)]
        elif event.kind not in ("leg", "line of fire"):  # These are for maps.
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
