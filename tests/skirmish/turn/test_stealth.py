"""What gives an attacker away, and what raises the alarm. A signature of 1, 2 or 3 carries 30, 120 or 600 m."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, notes, red, rolls, shoot, stepped, told, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SHADE = armed(GUN.updated(range=500), cloak=True)
KNIFE = nt.Weapon("Knife", melee=True, hit=nt.Hit(4, 1))
ASSASSIN = armed(KNIFE, cloak=True)
SCREEN = [sk.Wall((15, -3), (15, 3))]
HIT, MISS, KILL, UNSPOTTED = [4, 4], [1], [4, 1], [1]


def seen(battle, side):
    return [enemy.name for enemy in sk.view(battle, side).enemies]


def alarm(battle, side="blue"):
    return next(it.alarm for it in battle.sides if it.name == side)


def stab(*others, faces, **settings):
    battle = begun(red(ASSASSIN), blue(at=(1, 0)), *others, **settings)
    return told(battle, shoot(weapon="knife"), faces=faces)


def test_a_combat_blade_kills_a_sentry_unnoticed():
    units = red(varan(tools=["combat blade"])), blue(at=(1, 0)), blue(at=(1000, 0), name="Far")
    for seed in range(20):
        after = sk.step(begun(*units, walls=SCREEN), [shoot(weapon="combat blade")], dice=nt.Dice(seed))
        assert alarm(after) == (1 if after.unit("B").active else None)
        assert sk.view(after, "blue").leads == ()


@pytest.mark.parametrize("faces", [MISS, HIT])
def test_a_victim_who_lives_has_seen_its_attacker(faces):
    after, _ = stab(faces=faces)
    assert (alarm(after), seen(after, "blue")) == (1, ["R"])


@pytest.mark.parametrize(("x", "walls", "raised"), [(31, [], 1), (31.5, [], None), (21, SCREEN, None)])
def test_a_fallen_friend_in_sight_within_30_m_raises_the_alarm(x, walls, raised):
    after, log = stab(blue(at=(x, 0), name="Other"), faces=KILL, walls=walls)
    assert (alarm(after), len(notes(log, "body")), seen(after, "blue")) == (raised, raised or 0, [])


def test_a_body_is_found_by_one_who_walks_up_later():
    after, _ = stab(blue(at=(40, 0), name="Other"), faces=KILL)
    assert alarm(stepped(after, Order("Other", "move", to=(30, 0)))) == 2


@pytest.mark.parametrize(("x", "shown"), [(120, ["R"]), (121, [])])
def test_a_gun_gives_a_cloak_away_as_far_as_its_noise_carries(x, shown):
    after = stepped(begun(red(SHADE), blue(POST, (x, 0))), shoot(), faces=MISS)
    assert (seen(after, "blue"), alarm(after), sk.view(after, "blue").leads) == (shown, 1, ())


@pytest.mark.parametrize(("x", "leads"), [(120, ((0, 0),)), (121, ())])
@pytest.mark.parametrize("attacker", [SHADE, GUARD])
def test_out_of_sight_a_gun_is_heard_as_far(attacker, x, leads):
    units = red(attacker), blue(at=(0, 30)), sk.Unit("G", "green", GUARD, (x, 0))
    after, log = told(begun(*units, walls=SCREEN), shoot(), faces=MISS)
    assert (sk.view(after, "green").leads, len(notes(log, "heard"))) == (leads, len(leads))


@pytest.mark.parametrize(("infrared", "shown"), [(True, ["R"]), (False, [])])
def test_heat_counts_for_a_watcher_with_infrared(infrared, shown):
    rules = nt.STANDARD.updated(signatures={"projectile": {"noise": 0, "heat": 2, "visibility": 0}})
    battle = begun(red(SHADE), blue(POST.updated(infrared=infrared), (100, 0)), rules=rules)
    assert seen(stepped(battle, shoot(), faces=MISS), "blue") == shown


def test_what_a_sentry_saw_dies_with_it():
    battle = begun(red(SHADE), blue(), blue(at=(0, 300), name="Far"))
    after, log = told(battle, shoot(), Order("B", "prepare", "gun"), faces=[4, 1, 1])
    assert [note.who for note in notes(log, "attack")] == ["R", "B"]
    assert (alarm(after), seen(after, "blue"), sk.view(after, "blue").leads) == (None, [], ())


def test_one_without_a_cloak_may_come_round_a_wall_and_kill_unnoticed():
    units = red(armed(KNIFE, enhanced=True), (14, 2)), blue(at=(16, 2)), blue(at=(0, -200), name="Far")
    battle = begun(*units, walls=[*SCREEN, sk.Wall((-50, -20), (50, -20))])
    after = stepped(battle, Order("R", "attack", "knife", to=(15.5, 3.5)), faces=KILL)
    assert (after.unit("B").active, alarm(after), sk.view(after, "blue").leads) == (False, None, ())


@pytest.mark.parametrize(("x", "raised"), [(600, 1), (601, None)])
def test_an_explosion_is_heard_by_all_but_its_makers(x, raised):
    thrower = red(bomber(nt.Explosion(4, 2)), (-90, 0))
    battle = begun(thrower, blue(at=(x, 0)), walls=SCREEN)
    after = stepped(battle, Order("R", "attack", "bomb", at=(0, 0)), faces=[4])
    assert (alarm(after), alarm(after, "red")) == (raised, None)


def test_planting_a_charge_gives_nobody_away():
    battle = stepped(begun(red(varan("charges")), blue(at=(50, 0))), Order("R", "plant", at=(1, 0)), faces=[6] * 4)
    assert (alarm(battle), seen(battle, "blue")) == (None, [])


def test_a_spotting_roll_is_secret_and_never_asked_of_a_player():
    battle = begun(red(SHADE), blue(at=(10, 0)))
    dice = nt.RecordingDice(nt.SplitDice({"B": nt.ScriptedDice([])}, others=nt.ScriptedDice(UNSPOTTED)))
    sk.step(battle, dice=dice)
    assert [roll.witnesses for roll in rolls(dice.log, "spotting")] == [()]
    sk.step(battle, dice=nt.SplitDice({"B": nt.ScriptedDice([])}, others=nt.ScriptedDice(UNSPOTTED)))


def test_a_lead_outlives_the_hidden_unit_that_left_it():
    units = red(GUARD, (12, 9)), red(GUARD, (0, 0), "S"), blue()
    battle = stepped(begun(*units, walls=SCREEN), Order("R", "move", to=(12, 0)))
    after = stepped(battle, shoot("S", "R"), faces=KILL)
    assert (12, 9) in sk.view(after, "blue").leads


def test_the_cloak_is_switched():
    battle = begun(red(SHADE), blue())
    off = stepped(battle, Order("R", "uncloak"))
    assert (seen(off, "blue"), off.unit("R").entity.target_value) == (["R"], 4)
    on = stepped(off, Order("R", "cloak", to=(0, 5)))
    assert (seen(on, "blue"), on.unit("R").entity.target_value) == (["R"], 6)
    broken = begun(red(SHADE.with_condition(cloak_off=True, damaged_systems=["cloak"])), blue())
    reasons = [sk.can_order(*it).reason for it in ((battle, Order("R", "cloak")), (off, Order("R", "uncloak")))]
    reasons += [sk.can_order(battle, Order("B", "cloak")).reason, sk.can_order(broken, Order("R", "cloak")).reason]
    whys = ["its cloak is already on", "its cloak is already off", "it has no cloak", "its cloak is damaged"]
    assert [reason.partition(": ")[2] for reason in reasons] == whys
