"""One side's part of a battle's log."""

from neotroops.chance.log import Log, Note, Roll
from neotroops.common.checks import instance
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import choose
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.world.battle import reason_told


def witnessed(log: Log, side: str) -> Log:
    """What a side saw or heard of a battle that was played on RecordingDice.

    Harm names who caused it (`by`) only if the side saw that attack made. The outcome tells only of the side's own
    objectives.
    """
    headings = [event for event in instance("log", log, Log) if event.kind == "turn"]
    if any(heading.witnesses is None for heading in headings):
        raise InvalidValueError("this log does not say who witnessed what: it is not a skirmish's, or is of version 1")
    # A log with no turn in it, such as that of an intervention, may not name every side.
    sides = dict.fromkeys(name for event in headings or log for name in event.witnesses or ())
    side = choose("side", side, sides if headings else [*sides, instance("side", side, str)])
    events: list[Roll | Note] = []
    seen_attacking: dict[object, bool] = {}
    for event in log:
        seen = event.witnesses is None or side in event.witnesses
        if event.kind == "attack":
            seen_attacking[event.who] = seen
        if not seen:
            continue
        if isinstance(event, Note) and event.details.get("by") and not seen_attacking.get(event.details["by"]):
            event = event.updated(details={**event.details, "by": None})
        if isinstance(event, Note) and event.kind == "outcome":
            whole, reason = str(event.details.get("outcome")), str(event.details.get("reason"))
            told = {
                "outcome": whole.removesuffix(reason) + reason_told(reason, side),
                "reason": reason_told(reason, side),
            }
            event = event.updated(details={**event.details, **told})
        # Who else saw it would tell of their presence.
        events.append(unchecked_copy(event, witnesses=event.witnesses and (side,)))
    return Log(events)
