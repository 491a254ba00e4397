"""legal_orders, can_order, preview, suggest, and sides on auto."""

import pytest
from skirmish.kit import ED, GUN, POST, TROOPER, armed, begun, blue, red, refused, shoot, stepped, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

RAID = sk.start(sk.load_scenario("lab-raid"))
SCREEN = [sk.Wall((15, -3), (15, 3))]


def test_the_legal_orders_of_a_guard():
    battle = begun(red(), blue(), blue(at=(900, 0), name="Far"), blue(armed(cloak=True), (40, 0), "Hidden"))
    assert [str(order) for order in sk.legal_orders(battle, "r")] == [
        "R: attack with Gun",
        "R: attack B with Gun",
        "R: aim with Gun",
        "R: aim at B with Gun",
        "R: prepare with Gun",
        "R: wait",
    ]


def test_every_warhead_and_pair_of_arms_is_listed():
    orders = sk.legal_orders(begun(red(TROOPER), blue(ED, (10, 0))), "R")
    assert {it.warhead for it in orders if it.action == "throw"} == {"HE", "Frag", "EMP"}
    pairs = [it.weapons for it in sk.legal_orders(begun(red(ED), blue()), "R") if it.action == "prepare"]
    assert ("left Chain Gun", "right Rocket Pack") in pairs
    assert ("left Chain Gun", "left Rocket Pack") not in pairs


def test_nothing_is_legal_for_the_absent_or_once_the_battle_is_over():
    over = stepped(begun(red(), blue()), shoot(), faces=[4, 1])
    assert (sk.legal_orders(RAID, "Reserve 1"), sk.legal_orders(over, "R")) == ([], [])
    assert "the battle is over" in sk.can_order(over, Order("R")).reason


def test_a_verdict_says_why_and_only_what_is_no_order_raises():
    battle = begun(red(), blue())
    assert sk.can_order(battle, shoot()) == nt.Verdict(True)
    for order, why in [
        (shoot(weapon="gnu"), "did you mean 'Gun'"),
        (shoot(shots=2), "shots"),
        (Order("Q"), "unknown unit"),
    ]:
        assert why in sk.can_order(battle, order).reason
    for call in (sk.can_order, sk.preview):
        with pytest.raises(nt.InvalidValueError, match="order: must be an Order"):
            call(battle, "attack")
        with pytest.raises(nt.InvalidValueError, match="a Battle or a Turn"):
            call(battle.scenario, shoot())


@pytest.mark.parametrize("hidden", ["Guard 1", "Reserve 1", "ED 1"])
def test_a_hidden_name_reads_as_an_unknown_one(hidden):
    errors = {}
    for name in (hidden, "zzz"):
        with pytest.raises(nt.UnknownNameError) as caught:
            sk.step(RAID, [shoot("A1", name, "chain gun")], dice=nt.Dice(1))
        errors[name] = type(caught.value), str(caught.value).replace(name, "it")
    assert len(set(errors.values())) == 1
    known = {it.name for it in (*sk.view(RAID, "varans").friends, *sk.view(RAID, "varans").enemies)}
    for order in (shoot("A1", "zzz", "chain gun"), Order("Reserve"), Order("zzz")):
        reason = sk.can_order(RAID, order).reason
        assert {unit.name for unit in RAID.units if unit.name in reason} <= known


def test_a_preview_counts_cover_groups_a_change_of_weapon_and_mechanics():
    rules = nt.STANDARD.updated(mechanics=[nt.Mechanic("dusk", attack=lambda *_: {"dusk": -2})])
    units = red(armed(GUN, GUN.updated(name="Hose", rapid=True)), last_weapon="Gun"), blue(), blue(at=(30, 1), name="C")
    battle = begun(*units, zones={"pit": sk.Zone((30, 0), 3, cover=2)}, rules=rules)
    (plan,) = sk.preview(battle, shoot(weapon="hose", to=(25, 0)))
    assert (plan.distance, plan.cover, plan.rapid) == (20, 2, "rolled")
    assert {it.reason: it.value for it in plan.modifiers} == {"switching weapon": -1, "dusk": -2}


def test_a_preview_is_empty_without_a_shot_and_raises_for_a_refusal():
    battle = begun(red(), red(at=(0, 30), name="Spotter"), blue(), walls=SCREEN)
    assert (sk.preview(battle, shoot()), sk.preview(battle, Order("R"))) == ([], [])
    with pytest.raises(nt.IllegalActionError):
        sk.preview(battle, Order("R", "hack"))


def test_a_preview_does_not_peek_round_a_corner():
    battle = begun(red(varan("nailer")), blue(), walls=SCREEN)
    assert sk.preview(battle, shoot(weapon="nailer", target=None, to=(15, 9))) == []


def test_suggestions_are_what_play_would_do():
    battle = begun(*sk.squad("R", "red", TROOPER, (0, 0), count=6), *sk.squad("B", "blue", TROOPER, (60, 0), count=6))
    orders = sk.suggest(battle, "red") + sk.suggest(battle, "BLUE")
    assert sk.step(battle, orders, dice=nt.Dice(1)) == next(sk.turns(battle, dice=nt.Dice(1)))
    assert len({order.target for order in sk.suggest(battle, "red")}) > 2
    assert sk.suggest(battle, "r 4") == [orders[3]]
    assert sk.suggest(battle, "red", tactics=lambda view, unit: None) == []


def test_auto_plays_those_who_have_no_order_of_their_own():
    battle, asked = begun(red(), red(at=(0, 5), name="S"), blue(POST)), []

    def forward(view, unit):
        asked.append((unit.name, [order.unit for order in view.orders]))
        return Order(unit.name, "move", to=(5, 5))

    after = sk.step(battle, [Order("S")], auto=["red"], tactics=forward, dice=nt.Dice(1))
    assert (asked, [unit.at for unit in after.units]) == ([("R", ["S"])], [(5, 5), (0, 5), (30, 0)])
    assert sk.step(battle, tactics={"r": forward}, dice=nt.Dice(1)) == after


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"auto": ["guards"]}, r"unknown unit or side 'guards' \(the sides are: varans, garrison\)"),
        ({"auto": "garrison"}, "auto: must be a list"),
        ({"auto": [1]}, "unknown unit or side 1"),
        ({"tactics": sk.hold}, "would play nobody"),
        ({"tactics": "hold"}, "tactics: must be a function"),
    ],
)
def test_bad_auto_is_refused_before_any_die(options, why):
    with pytest.raises(nt.InvalidValueError, match=why):
        sk.step(RAID, **options, dice=nt.ScriptedDice([]))


@pytest.mark.parametrize("order", [shoot(weapon="gnu"), shoot(target="Q"), Order("R", "hack")])
def test_an_illegal_order_from_tactics_names_the_unit_and_the_turn(order):
    with pytest.raises(nt.NeoTroopsError, match="the tactics of R on turn 3"):
        sk.play(begun(red(), blue()), tactics=lambda view, unit: order if view.turn == 3 else None, dice=nt.Dice(1))
    refused(begun(red(), blue()), "R", order, error=nt.NeoTroopsError)


def test_orders_read_as_text():
    order = shoot(target=["B", "C"], to=(1.5, 2), shots=2, modifiers={"dark": -1}, drugs=True)
    assert str(order) == "R: attack B and C with gun at ROF 2 at -1 dark after a move towards (1.5, 2) and take a dose"
    assert str(Order("R", "attack", ["gun"], ["B", "C", "D"])) == "R: attack B, C and D with gun"
    assert str(Order("R", "run", to=(1, 2))) == "R: run towards (1, 2)"
    assert str(Order("R", "repair", item="nailer", target="S")) == "R: repair nailer of S"
    assert str(Order("R", "plant", door="lab")) == "R: plant on the door lab"
