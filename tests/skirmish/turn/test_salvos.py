"""Explosions that add up, shared bursts, parrying and the choice of a target."""

import pytest
from skirmish.kit import GUN, POST, armed, begun, blue, bomber, lost, notes, red, refused, rolls, shoot, stepped, told

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

HE = nt.Explosion(5, 4)
BOMBER = bomber(HE)
BURST = armed(GUN.updated(rate_of_fire=5, ammo=3))


def clouds(log):
    return [(note.details["blast"], note.details["x"], note.details["y"]) for note in notes(log, "cloud")]


def lob(*spots, bystander=(30, 2.5), faces=(), **settings):
    throwers = [red(BOMBER, (0, 5 * place), f"R{place}") for place in range(len(spots))]
    orders = [Order(unit.name, "attack", "bomb", at=spot) for unit, spot in zip(throwers, spots, strict=True)]
    return told(begun(*throwers, blue(POST, bystander), **settings), *orders, faces=[4] * len(spots) + [*faces])


def test_two_grenades_on_one_spot_are_one_whose_cloud_reaches_further():
    # 4 + 4/2 = 6: the cloud's radius is 3 and its damage 4 falling to 1, so 1.5 at 2.5 m, which rounds up.
    after, log = lob((30, 0), (30, 0), faces=[1, 1])
    assert (clouds(log), lost(after, "B")) == ([("5/6 explosion", 30, 0)], 2)


@pytest.mark.parametrize(
    ("spots", "expected"),
    [
        ([(30, 0), (31, 0)], [("5/6 explosion", 30.5, 0)]),
        ([(30, 0), (31.1, 0)], [("5/4 explosion", 30, 0), ("5/4 explosion", 31.1, 0)]),
        ([(29, 0), (31, 0), (30, 0)], [("5/6 explosion", 29.5, 0), ("5/4 explosion", 31, 0)]),
        ([(30, 0), (29, 0), (31, 0)], [("5/7 explosion", 30, 0)]),
    ],
)
def test_one_place_is_within_a_metre(spots, expected):
    assert clouds(lob(*spots, bystander=(30, 40))[1]) == expected


def test_a_wall_keeps_two_explosions_apart():
    _, log = lob((30, 2), (30, 3), bystander=(30, 40), walls=[sk.Wall((20, 2.5), (40, 2.5))])
    assert len(clouds(log)) == 2


def test_four_rockets_that_hit_one_target_are_one_explosion():
    battle = begun(red(bomber(HE, rate_of_fire=4)), blue(POST))
    after, log = told(battle, shoot(weapon="bomb"), faces=[4] * 4 + [4] * 8)
    assert (clouds(log), lost(after, "B")) == ([("5/8 explosion", 30, 0)], 8)
    assert {note.details["by"] for note in notes(log, "hit points")} == {"R"}


def test_two_targets_in_one_place_both_take_the_sum():
    battle = begun(red(BOMBER), red(BOMBER, (0, 5), "S"), blue(POST), blue(POST, (30, 1), "C"))
    after = stepped(battle, shoot(weapon="bomb"), shoot("S", "C", "bomb"), faces=[4, 4] + [1] * 12)
    assert (lost(after, "B"), lost(after, "C")) == (6, 6)


def test_spare_friends_counts_the_whole_salvo():
    battle = begun(red(bomber(HE, rate_of_fire=2)), red(POST, (30, 2.5), "Friend"), blue(POST))
    assert sk.preview(battle, shoot(weapon="bomb", spare_friends=True)) == []
    assert len(sk.preview(battle, shoot(weapon="bomb", spare_friends=True, shots=1))) == 1


def test_a_burst_is_shared_evenly_and_paid_for_once():
    battle = begun(red(BURST), blue(POST), blue(POST, (30, 10), "C"))
    after, log = told(battle, shoot(target=["c", "B"]), faces=[4, 4, 4, 4, 1] + [1] * 4)
    assert [len(roll.faces) for roll in rolls(log, "the attack")] == [3, 2]
    assert (lost(after, "C"), lost(after, "B"), after.unit("R").entity.ammo("gun")) == (3, 1, 2)


def test_the_share_of_a_target_that_is_lost_goes_to_the_others():
    battle = begun(red(BURST), blue(POST, (30, 20)), blue(at=(30, 9), name="C"), walls=[sk.Wall((15, -3), (15, 3))])
    _, log = told(battle, shoot(target=["B", "C"]), Order("C", "move", to=(30, 0)), faces=[1] * 5)
    assert [note.details["defender"] for note in notes(log, "attack")] == ["B"]


def test_a_shared_salvo_spends_each_warhead_once():
    launcher = armed("rocket pack")
    battle = begun(red(launcher), blue(POST), blue(POST, (30, 20), "C"))
    after = sk.step(battle, [shoot(weapon="rocket pack", target=["B", "C"], shots=3)], dice=nt.Dice(1))
    assert launcher.ammo("rocket pack") - after.unit("R").entity.ammo("rocket pack") == 3


def test_a_burst_needs_a_shot_for_each_target():
    battle = begun(red(), blue(), blue(at=(30, 9), name="C"))
    refused(battle, "the Gun has 1 shot for 2 targets", shoot(target=["B", "C"]))
    for action, target, why in [
        ("attack", ["B", "b"], "twice"),
        ("aim", ["B", "C"], "one unit"),
        ("attack", [], "empty"),
    ]:
        with pytest.raises(nt.InvalidValueError, match=why):
            Order("R", action, "gun", target)
    assert shoot(target=["B"]) == shoot()


def test_parrying_raises_the_target_value_against_melee_alone():
    knife = nt.Weapon("Knife", melee=True, hit=nt.Hit(4, 1))
    battle = begun(red(armed(knife, GUN)), blue(armed(knife), (1, 0)), blue(at=(9, 9), name="Bare"))
    for weapon, target in (("knife", 5), ("gun", 4)):
        _, log = told(battle, shoot(weapon=weapon), Order("B", "parry"), faces=[1])
        assert rolls(log, "the attack")[0].target == target
    refused(battle, "Bare cannot parry: it has no melee weapon", Order("Bare", "parry"))
    broken = armed(knife).with_condition(items=[nt.ItemCondition(ready=0)])
    refused(begun(red(broken), blue()), "R cannot parry: it has no melee weapon that it can use", Order("R", "parry"))


def test_any_number_of_nearer_enemies_behind_a_wall_do_not_hide_one_in_the_open():
    walled = [blue(at=(-8, y / 4), name=f"W{y}") for y in range(-10, 10)]
    battle = begun(red(), red(at=(-20, 0), name="Spotter"), *walled, blue(), walls=[sk.Wall((-4, -9), (-4, 9))])
    assert lost(stepped(battle, shoot(target=None), faces=[4, 1]), "B") == 1


def test_a_refusal_for_range_gives_the_distance_that_the_player_sees():
    battle = begun(red(armed("flamer")), blue(armed(run=30), (100, 0)))
    refused(battle, "R cannot attack B: 100 m is out of range", shoot(weapon="flamer"))
    refused(battle, "after its move, 90 m is out of range", shoot(weapon="flamer", to=(50, 0)))


@pytest.mark.parametrize(("spot", "landed", "hurled"), [((0, 30), (0, 34), (0, 32)), ((-30, 0), (-34, 0), (-32, 0))])
def test_scatter_and_hurling_go_by_the_line_of_fire(spot, landed, hurled):
    battle, order = begun(red(BOMBER), blue(POST.updated(weight=80), spot)), Order("R", "attack", "bomb", at=spot)
    assert clouds(told(battle, order, faces=[1, 4, 1])[1]) == [("5/4 explosion", *landed)]
    assert stepped(battle, order, faces=[4, 1, 1, 1]).unit("B").at == hurled
