"""The legal builds of one varan, less what the caller has fixed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from neotroops.common.checks import refusal, several
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import choose
from neotroops.model.catalogue import Form
from neotroops.model.entity import Entity
from neotroops.model.item import Item, in_pack, is_natural
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament
from neotroops.model.stowing import items_for
from neotroops.rules.varans.building import build_varan, checked_boost_ups
from neotroops.rules.varans.loadout import ARMS, packs_needed, slot_items, slots_used, tool_items
from neotroops.skirmish.study.recipes import Recipe, recipe_of

Part = Literal["armor", "armament", "boost_ups", "tools", "slots"]
PARTS: tuple[Part, ...] = get_args(Part)
# Arms and slots may be left empty.
OPTIONAL: tuple[Part, ...] = ("tools", "slots")


class Option(NamedTuple):
    """One thing that a part may take. Those of one `kind`, such as Rockers with any warhead, count as alike."""

    part: Part
    value: Any
    kind: str
    most: int = 1
    slots: int = 0
    packs: int = 0
    fires: str | None = None
    # The gun, or the form of warhead, without which it is dead weight.
    serves: str | None = None


# A build: the places of its options in `Builds.options`, in order.
Picks = tuple[int, ...]


class Builds:
    """What is fixed, and the options for the rest. `fixed` and `gear` are as `optimize` takes them."""

    def __init__(
        self, varan: Entity, rules: Ruleset, fixed: Mapping[Part, Any], keep: Sequence[Part], gear: Sequence[str] | None
    ) -> None:
        self.name, self.rules, self.start, self.gear = varan.name, rules, recipe_of(varan, rules), gear
        self.given = {part: value for part, value in fixed.items() if value is not None} | self._kept(varan, keep)
        if twice := [part for part in self._parts(keep) if fixed[part] is not None]:
            raise InvalidValueError(Fault((twice[0],), "cannot be both given and kept"))
        self.stem, self.free = self._stem()
        self.due = rules.varans.boost_ups + self.start.get("missions", 0)
        faults = Faults()
        boosts = checked_boost_ups(self.stem["boost_ups"], rules, faults)
        items = slot_items(self.stem["slots"], rules, faults) + tool_items(self.stem["tools"], rules, faults)
        faults.raise_any()
        weapons = [item.weapon for item in items if item.kind == "weapon" and item.weapon]
        self.slots_taken = slots_used(items)
        self.had = Counter([f"boost-up {it.name}" for it in boosts] + [it.name for it in weapons])
        self.had.update(f"{it.fires}s" for it in weapons if it.fires)
        self.options = [*self._frames(), *self._boost_ups(), *self._gear()]
        self.places = {part: [at for at, it in enumerate(self.options) if it.part == part] for part in PARTS}
        self._check()

    @staticmethod
    def _parts(keep: Sequence[Part]) -> list[Any]:
        return [choose("part", part, PARTS) for part in several("keep", keep, str)]

    def _kept(self, varan: Entity, keep: Sequence[Part]) -> dict[Part, Any]:
        kept = {part: self.start[part] for part in self._parts(keep)}
        loose = [item for item in varan.items if not (item.slot or item.arm or is_natural(item))]
        if loose and kept.keys() & OPTIONAL:
            raise InvalidValueError(Fault(("keep",), f"{self.name}'s {loose[0].name} is in no slot and on no arm"))
        return kept

    def _stem(self) -> tuple[Recipe, set[Part]]:
        """What every build begins with, and the parts that may have more."""
        stem, free = dict(self.start), set[Part](("armor", "armament"))
        for part in PARTS[2:]:
            listed = self.given.get(part, [...])
            if not isinstance(listed, list | tuple):
                raise refusal(part, "a list", listed)
            if any(entry is ... for entry in listed):
                free.add(part)
                listed = [entry for entry in listed if entry is not ... and entry not in ([], ())]
            stem[part] = list(listed)
        return stem, free

    def _frames(self) -> Iterator[Option]:
        for part, every in zip(PARTS, (list(self.rules.armors), get_args(Armament)), strict=False):
            allowed = self.given.get(part, every)
            if allowed in ([], ()):
                raise refusal(part, "a name, or a list of one or more", allowed)
            for value in allowed if isinstance(allowed, list | tuple) else [allowed]:
                if part == "armament" or isinstance(value, str):
                    value = choose(part, value, every)
                yield Option(part, value, f"{part} {value}")

    def _boost_ups(self) -> Iterator[Option]:
        for key, boost_up in self.rules.boost_ups.items() if "boost_ups" in self.free else ():
            yield Option("boost_ups", key, f"boost-up {boost_up.name}", self.rules.varans.boost_ups_alike)

    def _gear(self) -> list[Option]:
        """Weapons come before packs, which may need them."""
        options, faults = {}, Faults()
        for index, name in enumerate(_catalogue(self.rules) if self.gear is None else several("gear", self.gear, str)):
            with faults.at("gear", index):
                items = items_for(name, self.rules)
                option = _option(name, items, self.rules)
                if option.part in self.free:
                    options[tuple(items)] = option
                elif self.gear is not None:
                    raise InvalidValueError(f"there is no place for the {items[0].name}: `{option.part}` is fixed")
        faults.raise_any()
        return sorted(options.values(), key=lambda it: (it.part == "slots", it.packs > 0, -it.packs))

    def _check(self) -> None:
        """Let `build_varan` refuse what is fixed, and drop an armament that is too small for it."""
        errors, armaments = [], self.places["armament"]
        for armor in self.places["armor"]:
            for armament in list(armaments):
                picks: Picks = (armor, armament)
                while more := self.open("boost_ups", picks):
                    picks += (more[0],)
                try:
                    build_varan(self.name, **self.recipe(picks), rules=self.rules)
                except InvalidValueError as error:
                    errors.append(error)
                    armaments.remove(armament)
        if not armaments:
            raise errors[-1]
        for place in self.places["tools"] + self.places["slots"] if self.gear else ():
            if not any(self._can_take(place, (0, armament)) for armament in armaments):
                why = "nothing can use it" if self.options[place].serves else "what is fixed leaves it no place"
                raise InvalidValueError(Fault(("gear",), f"no build can have {self.options[place].value!r}: {why}"))

    def _can_take(self, place: int, frame: Picks) -> bool:
        """Whether an option fits by itself, or with one gun that it serves."""
        guns = [(gun,) for part in OPTIONAL for gun in self.open(part, frame)]
        return any(place in self.open(self.options[place].part, frame + gun) for gun in [(), *guns])

    def open(self, part: Part, picks: Picks) -> list[int]:
        """The options that a part can still take, once the parts before it have been chosen."""
        chosen = [self.options[place] for place in picks]
        room = {"boost_ups": self.due - len(self.stem["boost_ups"]), "tools": len(ARMS) - len(self.stem["tools"])}
        if part != "slots" and sum(it.part == part for it in chosen) >= room.get(part, 1):
            return []
        had = self.had + Counter(name for it in chosen for name in (it.kind, it.fires) if name)
        offered = [(place, self.options[place]) for place in self.places[part]]
        offered = [(place, it) for place, it in offered if had[it.kind] < it.most and (not it.serves or had[it.serves])]
        if part != "slots":
            return [place for place, _ in offered]
        free = self.rules.varans.armament(chosen[1].value).slots - self.slots_taken - sum(it.slots for it in chosen)
        packs = [it for it in chosen if it.packs]
        sizes = {it.packs: it for _, it in offered}
        filled = {size: len(self._stowed([*packs, it] if size else packs)) for size, it in sizes.items()}
        return [place for place, it in offered if it.slots + filled[it.packs] <= free]

    def _stowed(self, packs: list[Option]) -> list[list[Option]]:
        """Packs in ammo slots: the largest first, each in the first slot that has room."""
        slots: list[list[Option]] = []
        room: list[int] = []
        for pack in sorted(packs, key=lambda it: -it.packs):
            place = next((place for place, left in enumerate(room) if left >= pack.packs), len(room))
            if place == len(room):
                slots.append([])
                room.append(self.rules.varans.packs_per_slot)
            slots[place].append(pack)
            room[place] -= pack.packs
        return slots

    def __iter__(self) -> Iterator[Picks]:
        """Every build, once. There may be far too many to list."""
        return self._grown((), 0)

    def _grown(self, picks: Picks, step: int) -> Iterator[Picks]:
        if step == len(PARTS):
            yield picks
            return
        more = self.open(PARTS[step], picks)
        if not more or PARTS[step] in OPTIONAL:
            yield from self._grown(picks, step + 1)
        for place in more:
            if not picks or place >= picks[-1]:
                yield from self._grown((*picks, place), step)

    def recipe(self, picks: Picks) -> Recipe:
        """The arguments of `build_varan`."""
        chosen = [self.options[place] for place in picks]
        added = {part: [it.value for it in chosen if it.part == part and not it.packs] for part in PARTS}
        added["slots"] += [[it.value for it in slot] for slot in self._stowed([it for it in chosen if it.packs])]
        lists = {part: self.stem[part] + added[part] for part in PARTS[2:]}
        return self.stem | {"armor": added["armor"][0], "armament": added["armament"][0], **lists}

    def incumbent(self) -> Recipe | None:
        """The starting build with what is fixed laid over it, unless that is not among the builds."""
        recipe = dict(self.start)
        for part in PARTS[:2]:
            allowed = [self.options[place].value for place in self.places[part]]
            recipe[part] = recipe[part] if recipe[part] in allowed else allowed[0]
        for part in PARTS[2:]:
            if part not in self.free:
                recipe[part] = self.stem[part]
            elif self.stem[part] or (self.gear is not None and part in OPTIONAL):
                return None
        try:
            build_varan(self.name, **recipe, rules=self.rules)
        except InvalidValueError:
            return None
        return recipe


def _catalogue(rules: Ruleset) -> Iterator[str]:
    """The name of everything that a varan can carry: launchers and packs with each kind of warhead."""
    warheads = {form: [key for key, it in rules.warheads.items() if getattr(it, form)] for form in get_args(Form)}
    for key, weapon in rules.weapons.items():
        room = rules.varans.packs_per_slot if weapon.mount == "pack" else rules.varans.heavy.slots
        if weapon.mount in ("slot", "tool", "pack") and weapon.size <= room:
            yield from [f"{it} {key}" for it in warheads[weapon.fires]] if weapon.fires and weapon.ammo else [key]
            if weapon.ammo and not weapon.fires:
                yield f"{key} ammo"
    yield from (f"{warhead} {form}s" for form, keys in warheads.items() for warhead in keys)
    yield "patches"


def _option(name: str, items: list[Item], rules: Ruleset) -> Option:
    first, weapon = items[0], items[0].weapon
    faults = Faults()
    on_arm = weapon is not None and weapon.mount == "tool" and not in_pack(first)
    (tool_items if on_arm else slot_items)([name], rules, faults)
    if faults:
        raise InvalidValueError(faults[0].message)
    if weapon and not in_pack(first):
        fires = weapon.fires and f"{weapon.fires}s"
        slots = 0 if on_arm else weapon.size
        return Option("tools" if on_arm else "slots", name, weapon.name, 1 + weapon.paired, slots, 0, fires)
    by_hand = any(it.mount == "natural" and it.fires == first.form for it in rules.weapons.values())
    serves = weapon.name if weapon and first.kind == "spare ammo" else None
    serves = f"{first.form}s" if first.form and not by_hand else serves
    most = rules.varans.heavy.slots * rules.varans.packs_per_slot
    return Option(
        "slots", name, f"pack of {first.form or first.name}", most, 0, packs_needed(items, rules), None, serves
    )
