"""A scenario's script: triggers, their conditions and effects, and what a battle remembers of them."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Annotated, Any, NoReturn, TypeVar

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Count, Name, Positive, instance, label, refusal
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.value import Record, Value, annotations, frozen, stated
from neotroops.files.structuring import by_normal_key, known_keys, structure
from neotroops.model.hit import Explosion, Hit
from neotroops.model.sections import Face
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.tasks import Task, read_task

T = TypeVar("T")

MOST_TRIGGERS = 1_000
MOST_NESTING = 8
# Of one trigger: its effects, and its conditions with all those under `any`.
MOST_PARTS = 100
LONGEST_MESSAGE = 2_000


class _Table(Record):
    """Users write it as a dict, so it prints as one."""

    def __repr__(self) -> str:
        return repr({field.name: held for field, held in stated(self)})


@frozen
class When(_Table):
    """A condition, which holds when all its keys do."""

    turn: Positive | None = None
    alarm: Name | None = None
    opened: Name | None = None
    entered: Name | None = None
    by: Sequence[Name] = ()
    fallen: Sequence[Name] = ()
    count: Positive | None = None
    met: Name | None = None
    fired: Name | None = None
    roll: Face | None = None
    any: Sequence["When"] = ()
    freed: Sequence[Name] = ()


@frozen
class Effect(_Table):
    """One of the VERBS, with the key that goes with it."""

    say: str | None = None
    open: Name | None = None
    shut: Name | None = None
    lock: Name | None = None
    alarm: Name | None = None
    win: Name | None = None
    task: Task | None = None
    join: Name | None = None
    teleport: Name | None = None
    remove: Sequence[Name] = ()
    hit: Hit | None = None
    blast: Explosion | None = None
    to: Name | None = None
    units: Sequence[Name] = ()
    zone: Name | None = None
    unlock: Name | None = None
    free: Sequence[Name] = ()

    @property
    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb))


# Each effect, and its second key. All of those but `to` are required.
VERBS = {
    "say": "to",
    **dict.fromkeys(("open", "shut", "lock", "unlock", "alarm", "win", "free", "remove"), ""),
    **dict.fromkeys(("task", "join", "teleport"), "units"),
    **dict.fromkeys(("hit", "blast"), "zone"),
}

_names = check_for(Sequence[Name])


def _one_or_more(given: object, faults: Faults) -> Sequence[str]:
    if not given or not isinstance(given, str | list | tuple):
        raise refusal("", "a side, a squad, a unit or a list of them", given)
    return tuple(_names([given] if isinstance(given, str) else given))


def _message(given: object, faults: Faults) -> str:
    text = instance("", given, str)
    if len(text) > LONGEST_MESSAGE:
        raise InvalidValueError(f"may have {LONGEST_MESSAGE:,} characters at most, not {len(text):,}")
    if not text.strip() or any(unicodedata.category(it) in ("Cc", "Cs") and it not in "\n\t" for it in text):
        raise refusal("", "printable text", text)
    return text


def _not_a_zone(given: object) -> NoReturn:
    raise refusal("", "the name of a zone", given)


_Reader = Callable[[Any, Faults], Any]
_READERS: dict[str, _Reader] = {
    **dict.fromkeys(("by", "fallen", "freed", "units", "free", "remove"), _one_or_more),
    "say": _message,
    "teleport": lambda given, _: label("", given) if isinstance(given, str) else _not_a_zone(given),
    "task": lambda given, _: read_task(given),
}


def _read(raw: object, cls: type[T], faults: Faults, **readers: _Reader) -> T:
    """The keys that are sound. Keeping them lets a file report an unknown door beside a misspelled key."""
    sound, readers = {}, _READERS | readers
    if not isinstance(raw, Mapping) or not raw:
        faults += refusal("", f"a table with some of the keys {', '.join(annotations(cls))}", raw).faults
        return cls()
    for key, given in known_keys(raw, cls, faults):
        with faults.at(key) as inner:
            plain = key not in readers
            held = check_for(annotations(cls)[key], structure)(given) if plain else readers[key](given, inner)
            if held is None:
                raise InvalidValueError("needs a value")
            sound[key] = held
    return cls(**sound)


def read_when(raw: object, faults: Faults, depth: int = 0, read: Iterator[int] | None = None) -> When:
    """A condition, as far as it is sound. What is wrong is added to the faults."""
    if isinstance(raw, When):
        return raw
    when = _read(raw, When, faults, any=partial(_alternatives, depth + 1, read or count(2)))
    for key, main in (("by", "entered"), ("count", "fallen")):
        if getattr(when, key) and main not in by_normal_key(raw) and not faults:
            faults.add(f"goes only with `{main}`", key)
    return when


def _alternatives(depth: int, read: Iterator[int], given: object, faults: Faults) -> tuple[When, ...]:
    if not isinstance(given, list | tuple) or not given:
        raise refusal("", "a list of conditions", given)
    if depth > MOST_NESTING:
        raise InvalidValueError(f"may be nested {MOST_NESTING} deep at most")
    found = []
    for index, each in enumerate(given):
        if next(read) > MOST_PARTS:
            raise InvalidValueError(f"a trigger may have {MOST_PARTS} conditions at most")
        with faults.at(index) as inner:
            found.append(read_when(each, inner, depth, read))
    return tuple(found)


def read_effects(raw: object, faults: Faults) -> tuple[Effect, ...]:
    """A list of effects, or a single one, as far as they are sound. What is wrong is added to the faults."""
    listed = [raw] if isinstance(raw, Mapping) else raw
    if not isinstance(listed, list | tuple):
        faults += refusal("", "a list of effects", raw).faults
        return ()
    if len(listed) > MOST_PARTS:
        faults.add(f"may be {MOST_PARTS} effects at most, not {len(listed):,}")
        return ()
    found = []
    for index, each in enumerate(listed):
        with faults.at(index) as inner:
            found.append(each if isinstance(each, Effect) else _effect(each, inner))
    return tuple(found)


def _effect(raw: object, faults: Faults) -> Effect:
    effect, keys = _read(raw, Effect, faults), by_normal_key(raw)
    verbs = [verb for verb in VERBS if verb in keys]
    if len(verbs) > 1:
        faults.add(f"has both `{verbs[0]}` and `{verbs[1]}`; give each effect a table of its own")
    elif not keys or keys.keys() - annotations(Effect).keys():
        pass  # What seems to be missing may be the misspelled key.
    elif not verbs:
        faults.add(f"needs one of: {', '.join(VERBS)}")
    else:
        second = VERBS[verbs[0]]
        faults += [Fault((key,), f"does not go with `{verbs[0]}`") for key in keys if key not in (*verbs, second)]
        if second in ("units", "zone") and second not in keys:
            faults.add(f"is required with `{verbs[0]}`", second)
    return effect


def _unless_code(read: _Reader, given: Any) -> Any:
    if callable(given):
        return given
    faults = Faults()
    found = read(given, faults)
    faults.raise_any()
    return found


@frozen
class Trigger(Value):
    """A scripted event: `Trigger("gas", when={"opened": "vault"}, do=[{"lock": "front"}], after=1)`.

    Triggers are checked in order as each turn closes. One whose condition holds fires `after` so many more turns, and
    applies its effects in order. It fires once, or with `repeat` at most once a turn.

    A condition has the keys `turn`, `alarm`, `opened`, `entered` with `by`, `fallen` with `count`, `freed`, `met`,
    `fired`, `roll` and `any`. `intervene` lists the effects. For anything else, give a function:
    `when(battle) -> bool`, or `do(battle, *, dice) -> Battle`. A save holds only the name of such a trigger, so pass
    it to `from_json` again.
    """

    name: Name
    when: Callable[[Any], bool] | object = attrs.field(converter=partial(_unless_code, read_when))
    do: Callable[..., Any] | object = attrs.field(default=(), converter=partial(_unless_code, read_effects))
    after: Count = 0
    repeat: bool = False


def effects_of(trigger: Trigger) -> tuple[Effect, ...]:
    """Empty if its `do` is a function."""
    return trigger.do if isinstance(trigger.do, tuple) else ()


@frozen
class ScriptState(Value):
    """How often each trigger has `fired`, and the turns on which delayed ones are `due`.

    `met` and `progress` are those of optional objectives, by their index in the scenario. `winner` is the side that a
    `win` effect has named. `closing` is true only in the battle that your own function is given in a turn.
    """

    fired: Mapping[str, Positive] = attrs.field(default=Catalog())
    due: Sequence[tuple[Annotated[int, Between(1)], Name]] = ()
    met: Sequence[Count] = ()
    progress: Sequence[tuple[Count, Positive]] = ()
    winner: Name | None = None
    closing: bool = False

    def faults_in(self, triggers: Sequence[Trigger], objectives: Sequence[Objective]) -> Iterator[Fault]:
        """What it refers to that a scenario with these triggers and objectives lacks."""
        names = {trigger.name for trigger in triggers}
        for name in (*self.fired, *(name for _, name in self.due)):
            if name not in names:
                yield Fault((), f"the scenario has no trigger {name!r}")
        for index in (*self.met, *dict(self.progress)):
            if index >= len(objectives) or not objectives[index].optional:
                yield Fault((), f"objective {index} of the scenario is not an optional one")
