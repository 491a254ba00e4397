"""Seeded missions for judging tactics. A label such as "rescue/lopsided/12" names one mission and its dice.

Red is the side with the mission. In a lopsided mission, red has `MARGIN` times blue's points and at least two
fighters, every fighter can hack, blue has no cloaks and no reserves, and the time limit is several times the walk.
An even mission has equal points, and adds complications: tasks, reserves, worn varans and a third side.
"""

import math
import random
from typing import NamedTuple

import neotroops as nt
from neotroops import skirmish as sk

from .maps import box, building, moved, scattered, turning

# Tune on seeds from the first number, and report on seeds from the second.
TUNING, REPORTING = 0, 1_000_000

# The margin and the points were fixed before any mission was played.
MARGIN = 5
POINTS = {"trooper": 1, "apc": 3, "varan": 5, "ed": 5, "combat copter": 5, "tank": 10}

ENTITIES = nt.STANDARD.entities
SIDEARMS = [nt.STANDARD.weapons[name] for name in ("blaster", "smg", "sniper laser")]
INFANTRY = [["trooper"], ["varan"], ["varan", "trooper"]]
ARMORED = [["ed", "trooper"], ["apc", "varan", "trooper"], ["tank", "combat copter", "ed", "trooper"]]


class Site(NamedTuple):
    """Red starts at `home`, and blue guards the `goal`. `rooms` are boxes in which blue may stand."""

    walls: list
    doors: dict
    zones: dict
    bounds: tuple
    home: tuple
    goal: tuple
    rooms: list
    indoors: bool


def open_ground(rng, seed, length=None):
    """Scattered walls and cover, with red's end and the goal left clear."""
    half, depth = (length or rng.choice([140, 180, 240])) / 2, rng.choice([35, 50])
    walls = [it.updated(height=rng.choice([None, None, 1])) for it in scattered(seed, rng.choice([0, 3, 8]), 24)]
    zones = {
        f"cover {n}": sk.Zone((rng.uniform(-half, half), rng.uniform(-25, 25)), 4, cover=rng.randint(1, 2))
        for n in range(rng.randint(0, 5))
    }
    home, goal = (12 - half, rng.uniform(-15, 15)), (half - 20, rng.uniform(-15, 15))
    return Site(walls, {}, zones, ((-half, -depth), (half, depth)), home, goal, [(half - 45, -25, half - 5, 25)], False)


def compound(rng, seed):
    """A building in a yard. Its "door 1" is the only way in, and the goal is in one of the rooms furthest from it."""
    walls, doorways, rooms = building(seed, doors=1)
    states = [None, None, {}, {}, {"open": True}, {"locked": True, "keys": ["blue"]}]
    doors = {"door 1": doorways.pop("door 1")}
    doors |= {name: it.updated(**state) for name, it in doorways.items() if (state := rng.choice(states)) is not None}
    goal = middle(rng.choice(sorted(rooms, key=lambda room: -room[1])[:3]))
    zones = {f"desks {n}": sk.Zone(middle(rng.choice(rooms)), 1.5, cover=1) for n in range(rng.randint(0, 2))}
    home = rng.uniform(0, 40), -rng.choice([25, 50])
    return Site(walls, doors, zones, ((-20, -65), (80, 55)), home, goal, rooms, True)


def middle(room):
    return (room[0] + room[2]) / 2, (room[1] + room[3]) / 2


def armed_varan(rng):
    """A random varan that carries a gun with a range of 30 m or more."""
    while True:
        varan = nt.random_varan(dice=nt.Dice(rng.getrandbits(32)))
        if any(it.hit and it.mount == "slot" and (it.range or 0) >= 30 for it in varan.weapons):
            return varan


def sapper(rng):
    boost_ups = rng.choices(list(nt.STANDARD.boost_ups), k=2)
    others = [it for it in nt.STANDARD.boost_ups if it not in boost_ups]
    slots = [rng.choice(["chain gun", "nailer", "rail gun"]), "he charges"]
    return nt.build_varan("Sapper", boost_ups=[*boost_ups, others[0]], slots=slots)


def worn(varan, rng):
    """A varan as a hard mission might leave it: hurt, and with some of its magazines empty."""
    items = [it.updated(ammo=0) if it.ammo and rng.random() < 0.5 else it for it in varan.condition.items]
    return varan.with_condition(items=items, hit_points=rng.randint(1, varan.hit_points))


def force(rng, points, kinds):
    """Entities worth exactly so many points. Troopers make up any remainder."""
    entities = []
    while points:
        affordable = [it for it in kinds if POINTS[it] <= points] or ["trooper"]
        (kind,) = rng.choices(affordable, [POINTS[it] for it in affordable])
        entities.append(armed_varan(rng) if kind == "varan" else ENTITIES[kind])
        points -= POINTS[kind]
    return entities


def routed(battle):
    """An objective written as a function: at least half of blue is out of action."""
    blue = [it.entity.in_action for it in battle.units if it.side == "blue"]
    return 2 * sum(blue) <= len(blue)


class Draft:
    """A mission in the making. Each function in `KINDS` fills one in."""

    def __init__(self, kind, odds, seed):
        self.rng = rng = random.Random(f"{kind} {odds} {seed}")
        self.kind, self.lopsided, large = kind, odds == "lopsided", rng.random() < 0.15
        if kind in ("convoy", "ambush"):
            self.site = open_ground(rng, seed, length=rng.choice([300, 400]))
        else:
            self.site = rng.choice([open_ground, compound])(rng, seed)
        self.blue_points = (4 if large else rng.randint(1, 2)) if self.lopsided else 20 if large else rng.randint(5, 10)
        self.red_points = self.blue_points * (MARGIN if self.lopsided else 1)
        self.walls, self.doors, self.units, self.objectives = list(self.site.walls), dict(self.site.doors), [], []
        self.zones = self.site.zones | {"home": sk.Zone(self.site.home, 6), "goal": sk.Zone(self.site.goal, 1.8)}
        self.options = {"alarm": rng.random() < 0.3, "winner_on_timeout": "blue"}

    def add(self, side, entity, room, name=None, **details):
        """Put a unit on a free spot of a box."""
        field = sk.Field(walls=self.walls, zones=self.zones, doors=self.doors, bounds=self.site.bounds)
        for tries in range(1_000):
            at = tuple(round(self.rng.uniform(room[axis] + 0.7, room[axis + 2] - 0.7), 1) for axis in (0, 1))
            hut = not self.site.indoors and "hut" in self.doors and name != "VIP" and math.dist(at, self.site.goal) < 6
            if field.can_stand(at) and not hut and all(math.dist(at, it.at) > 2.2 - tries / 100 for it in self.units):
                break
        self.units.append(sk.Unit(name or f"{side} {len(self.units) + 1}", side, entity, at, **details))

    def near(self, point, metres=7):
        return point[0] - metres, point[1] - metres, point[0] + metres, point[1] + metres

    def post(self, entity):
        """Where a defender stands. Vehicles stay out of buildings."""
        return (-15, -15, 70, -5) if entity.large and self.site.indoors else self.rng.choice(self.site.rooms)

    def forces(self, red=None, *, red_defends=False):
        """Both sides' fighters. Blue has vehicles only where red has weapons that can hurt them."""
        rng = self.rng
        red = red or force(rng, self.red_points, rng.choice(INFANTRY if self.site.indoors else INFANTRY + ARMORED))
        if self.lopsided and len(red) == 1:
            red.append(ENTITIES["trooper"])
        heavy = any(it.large or it.kind == "varan" for it in red)
        kinds = ["trooper"] if self.lopsided or not heavy else rng.choice(INFANTRY + ARMORED)
        for side, entities in (("red", red), ("blue", force(rng, self.blue_points, kinds))):
            for number, entity in enumerate(entities):
                room = self.post(entity) if (side == "red") == red_defends else self.near(self.site.home)
                self.add(side, entity, room, computer=self.lopsided or number % 3 == 0)
        if red_defends:
            self.doors = {name: it.updated(keys=["red"] if it.keys else []) for name, it in self.doors.items()}

    def lock_up(self, **lock):
        """Put the goal behind a door, which is locked by default. Returns the door's name."""
        name = "door 1" if self.site.indoors else "hut"
        if not self.site.indoors:
            (x, y), facing = self.site.goal, self.rng.choice([-3, 3])
            self.zones["hut"] = sk.Zone(corners=[(x - 3, y - 3), (x + 3, y + 3)], walled=True)
            self.doors[name] = sk.Door((x + facing, y - 1), (x + facing, y + 1))
        self.doors[name] = self.doors[name].updated(**{"locked": True} | lock)
        return name

    def aim(self, kind, *zone, side="red", **details):
        self.objectives.append(sk.Objective(side, kind, *zone, **details))

    def garrison(self):
        """Give some of blue standing orders."""
        places = [it for it in self.zones if it not in ("home", "hut")]
        for index, unit in enumerate(self.units):
            if unit.side == "blue" and unit.entity.move:
                patrol = sk.Task("patrol", [unit.at, self.rng.choice(places)])
                orders = [{}, {}, {"tactics": "hold"}, {"task": patrol}, {"task": sk.Task("guard", "goal")}]
                self.units[index] = unit.updated(**self.rng.choice(orders))

    def complicate(self):
        rng = self.rng
        for index, unit in enumerate(self.units):
            changes = [{"prepared": True}, {"tactics": "assault"}]
            if unit.entity.kind == "varan":
                changes += [{"entity": worn(unit.entity, rng)}, {"entity": unit.entity.updated(cloak=False)}]
            elif unit.entity.weapons and not unit.entity.large:
                changes += [{"entity": nt.Entity("Guard", run=30, weapons=[rng.choice(SIDEARMS)])}]
            if unit.side == "blue" and unit.name.startswith("blue"):
                changes += [{"arrives": sk.Arrival(turn=4)}, {"arrives": sk.Arrival(after_alarm=2)}]
                changes += [{"task": sk.Task("flee", "home")}, {"task": sk.Task("go", "goal")}]
            if rng.random() < 0.25:
                self.units[index] = unit.updated(**rng.choice(changes))
        if rng.random() < 0.1:
            self.add("green", ENTITIES["trooper"], self.rng.choice(self.site.rooms))
            self.options["neutral"] = rng.choice([[], ["green"]])

    def scenario(self, name):
        site, rng = self.site, self.rng
        # A locked door takes about four turns, and a room about two to search.
        turns = 30 + round(math.dist(site.home, site.goal) / 5) + 4 * len(site.rooms) + 4 * len(self.doors)
        self.options.setdefault("max_turns", turns if self.lopsided or self.kind == "fight" else turns // 2)
        self.options["spread"] = rng.choice([0, 0, 2])
        terrain = {"walls": self.walls, "doors": self.doors, "zones": self.zones, "bounds": site.bounds}
        scenario = sk.Scenario(self.units, name=name, objectives=self.objectives, **terrain, **self.options)
        return moved(scenario, turning(rng.choice([0, 90, 180, 270]), rng.random() < 0.5))


def fight(draft):
    """To the death. No door is locked, so that the sides can reach each other."""
    draft.doors = {name: it.updated(locked=False, keys=[]) for name, it in draft.doors.items()}
    draft.forces()
    draft.options |= {"winner_on_timeout": None}


def eliminate(draft):
    draft.forces()
    draft.garrison()
    draft.add("blue", ENTITIES["trooper"], draft.near(draft.site.goal, 2), "Chief", tactics="hold")
    draft.aim("eliminate", units=["Chief"])


def reach(draft):
    draft.forces()
    draft.garrison()
    draft.aim("reach", "goal")


def hold(draft):
    draft.forces()
    draft.garrison()
    draft.aim("hold", "goal", turns=draft.rng.randint(2, 5))


def raid(draft):
    draft.forces()
    draft.garrison()
    draft.aim("hack", "goal", turns=draft.rng.randint(1, 3), target=3)
    draft.aim("extract", "home")


def custom(draft):
    draft.forces()
    draft.aim("custom", name="rout blue", met=routed)


def survive(draft):
    """The VIP starts under a roof, so that no first shot can decide the battle."""
    draft.lock_up(locked=False)
    draft.forces(red_defends=True)
    draft.add("red", ENTITIES["scientist"], draft.near(draft.site.goal, 2), "VIP")
    draft.aim("survive", turns=draft.rng.randint(12, 20), units=["VIP"])


def defence(draft):
    """Blue must hack the goal. One of red is posted there, since guards keep their posts until the alarm."""
    draft.forces(red_defends=True)
    sentry = min((it for it in draft.units if it.side == "red"), key=lambda it: it.entity.large)
    draft.units[draft.units.index(sentry)] = sentry.updated(at=draft.site.goal)
    draft.aim("hack", "goal", side="blue", turns=3)
    draft.options |= {"winner_on_timeout": "red", "max_turns": 30}


def escort(draft):
    """The VIP starts behind a wall, so that no first shot can decide the battle."""
    x, y = draft.site.home
    draft.walls += [] if draft.site.indoors else [sk.Wall((x + 2, y - 4), (x + 2, y + 4))]
    draft.add("red", ENTITIES["scientist"], draft.near((x, y), 2), "VIP")
    draft.forces()
    draft.garrison()
    draft.aim("reach", "goal", units=["VIP"])


def rescue(draft):
    """In a lopsided mission the VIP is always a captive, so that blue cannot shoot her before red arrives."""
    captive = draft.rng.random() < 0.5 or draft.lopsided
    draft.lock_up(keys=["blue"])
    draft.add("red", ENTITIES["scientist"], draft.near(draft.site.goal, 2), "VIP", captive=captive)
    # A vehicle cannot pass the door to free her.
    draft.forces(force(draft.rng, draft.red_points, draft.rng.choice(INFANTRY)))
    draft.garrison()
    draft.aim("extract", "home", units=["VIP"])


def unlock(draft):
    """Red must open a locked door, and may also visit the room behind it."""
    door = draft.lock_up(keys=["blue"])
    draft.forces()
    draft.garrison()
    draft.aim("open", door=door)
    if draft.rng.random() < 0.5:
        draft.aim("reach", "goal", optional=True, secret=True)


def breach(draft):
    """Only explosives open the way. Two of red carry charges."""
    draft.lock_up(hackable=False)
    rest = force(draft.rng, max(0, draft.red_points - 2 * POINTS["varan"]), draft.rng.choice(INFANTRY))
    draft.forces([sapper(draft.rng), sapper(draft.rng), *rest])
    draft.aim("reach", "goal")


def convoy(draft):
    """Red must bring its cargo to the far end of a long field, past blue."""
    draft.site = draft.site._replace(rooms=[(-60, -30, 60, 30)])
    draft.zones["goal"] = sk.Zone(draft.site.goal, 10)
    draft.forces(force(draft.rng, draft.red_points, draft.rng.choice(ARMORED)))
    draft.add("red", ENTITIES["apc" if draft.lopsided else "jeep"], draft.near(draft.site.home), "Cargo")
    draft.aim("reach", "goal", units=["Cargo"])


def ambush(draft):
    """Red's varans wait in cover, and must wreck blue's lorry before it reaches the far end."""
    rng, spot = draft.rng, (draft.rng.uniform(20, 70), draft.rng.uniform(-20, 20))
    draft.zones |= {"goal": sk.Zone(draft.site.goal, 10), "thicket": sk.Zone(spot, 8, cover=1)}
    for entity in force(rng, max(draft.red_points, 2 * POINTS["varan"]), ["varan"]):
        draft.add("red", entity, draft.near(spot, 5))
    for entity in force(rng, draft.blue_points, ["trooper"] if draft.lopsided else ["apc", "ed", "trooper"]):
        draft.add("blue", entity, draft.near(draft.site.home))
    draft.add("blue", ENTITIES["jeep"].updated(move=20, run=20), draft.near(draft.site.home), "Lorry")
    draft.aim("eliminate", units=["Lorry"])
    draft.aim("reach", "goal", side="blue", units=["Lorry"])


_KINDS = fight, eliminate, reach, hold, raid, custom, survive, defence, escort, rescue, unlock, breach, convoy, ambush
KINDS = {it.__name__: it for it in _KINDS}


def mirrored(seed):
    """A fight to the death between like forces, on ground that is the same after a half turn. It has no doors."""
    rng, across = random.Random(f"mirrored {seed}"), turning(180)
    walls, zones, indoors = [], {}, rng.random() < 0.3
    if indoors:
        # A hut for each side, with a doorway on two sides.
        x, y, size = rng.uniform(8, 25), rng.uniform(-20, 8), rng.uniform(8, 14)
        bottom, right, top, left = box(x, y, x + size, y + size)
        walls += [right, left, sk.Wall(bottom.start, (x + size - 3.5, y)), sk.Wall(top.start, (x + 3.5, y + size))]
    shift = turning(0, shift=(rng.uniform(15, 28), 0))
    walls += [moved(it, shift) for it in scattered(seed, 0 if indoors else rng.randint(0, 4), 14)]
    walls = [it.updated(height=1) if not indoors and rng.random() < 0.3 else it for it in walls]
    for n in range(rng.randint(0, 3)):
        zone = sk.Zone((rng.uniform(5, 60), rng.uniform(-25, 25)), rng.uniform(3, 5), cover=rng.randint(1, 2))
        zones |= {f"red cover {n}": zone, f"blue cover {n}": moved(zone, across)}
    entities = force(rng, rng.choice([5, 6, 8, 10, 10, 16]), rng.choice(INFANTRY + ARMORED))
    x, y = rng.uniform(56, 70), rng.uniform(-10, 10)
    places = [(round(x + 4 * (n // 6), 1), round(y + 4 * (n % 6) - 10, 1)) for n in range(len(entities))]
    red = [sk.Unit(f"red {n}", "red", it, at) for n, (it, at) in enumerate(zip(entities, places, strict=True), 1)]
    blue = [moved(it, across).updated(name=f"blue {n}", side="blue") for n, it in enumerate(red, 1)]
    walls += [moved(it, across) for it in walls]
    bounds = (-85, -45), (85, 45)
    return sk.Scenario(red + blue, name=f"mirrored/{seed}", walls=walls, zones=zones, bounds=bounds, alarm=True)


def mission(label):
    """The scenario for "KIND/lopsided/SEED", "KIND/even/SEED" or "mirrored/SEED"."""
    *parts, seed = label.split("/")
    if parts == ["mirrored"]:
        return mirrored(int(seed))
    kind, odds = parts
    draft = Draft(kind, odds, int(seed))
    KINDS[kind](draft)
    if not draft.lopsided and kind != "fight":
        draft.complicate()
    return draft.scenario(label)
