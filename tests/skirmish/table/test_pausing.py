"""declare and resolve."""

import pytest
from skirmish.kit import GUN, POST, armed, begun, blue, lost, red, shoot, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SCREEN = [sk.Wall((15, -3), (15, 3))]
SHOT = shoot(weapon="rail gun")
HIT = [6, 6, 6, 1, 1]
# B steps behind the wall as C steps out.
SWAP = Order("B", "move", to=(30, 0)), Order("C", "run", to=(30, -9))


def paused(*orders, **options):
    mover = POST.updated(move=10)
    battle = begun(red(varan("rail gun", "nailer")), blue(mover, (30, 9)), blue(mover, (30, 0), "C"), walls=SCREEN)
    return sk.declare(battle, orders or [SHOT, *SWAP], **options)


def test_a_varan_looks_at_the_others_moves_and_turns_on_another():
    turn = paused()
    assert [(it.name, it.at) for it in turn.view("RED").enemies] == [("C", (30, -9))]
    assert [order.target for order in sk.legal_orders(turn, "R")] == ["B", None, "C"]
    assert sk.preview(turn, SHOT.updated(target="C"))[0].distance == pytest.approx(31.32, abs=0.01)
    after = sk.resolve(turn, [SHOT.updated(target="c", to=(0, -9))], dice=nt.ScriptedDice(HIT))
    assert (after.turn, after.unit("R").at, lost(after, "C")) == (1, (0, -9), 2)


def test_an_order_given_again_as_it_was_stands_though_its_target_is_lost():
    again = [shoot("r", "b", "RAIL GUN"), *SWAP]
    assert sk.resolve(paused(), again, dice=nt.Dice(1)) == sk.resolve(paused(), dice=nt.Dice(1))


@pytest.mark.parametrize(
    ("order", "why"),
    [
        (shoot(target="C", weapon="nailer"), "but not its action or weapon"),
        (shoot(target="C", weapon="gnu"), "but not its action or weapon"),
        (Order("R", "run", to=(1, 1)), "but not its action or weapon"),
        (SHOT.updated(target="C", drugs=True), "but not its action or weapon"),
        (SHOT.updated(to=(1, 1)), "does not see any such unit"),
        (Order("B", "move", to=(30, 1)), "only varans and enhanced units react"),
    ],
)
def test_a_bad_revision_is_refused_before_any_die(order, why):
    with pytest.raises(nt.NeoTroopsError, match=why):
        sk.resolve(paused(), [order], dice=nt.ScriptedDice([]))
    assert why in sk.can_order(paused(), order).reason


def test_one_who_declared_nothing_waits():
    turn = paused(*SWAP)
    assert (sk.legal_orders(turn, "R"), sk.can_order(turn, SHOT.updated(target="C")).allowed) == ([Order("R")], False)
    assert sk.resolve(turn, [Order("R")], dice=nt.Dice(1)).unit("R").at == (0, 0)


def test_an_enhanced_unit_revises_its_path_from_where_it_began():
    battle = begun(red(), blue(armed(GUN, enhanced=True)))
    turn = sk.declare(battle, [Order("B", "move", to=(30, 10))])
    assert (turn.view("red").enemies[0].at, turn.view("blue").friends[0].at) == ((30, 10), (30, 0))
    assert sk.resolve(turn, [Order("B", "move", to=(30, -10))], dice=nt.Dice(1)).unit("B").at == (30, -10)


def at_the_first(view, unit):
    return shoot(unit.name, view.enemies[0].name, "rail gun")


def test_your_own_tactics_must_be_given_again_to_react():
    turn = nt.from_json(nt.to_json(paused(*SWAP, tactics={"red": at_the_first})))
    with pytest.raises(nt.InvalidValueError, match="R was declared by tactics of your own"):
        sk.resolve(turn, dice=nt.Dice(1))
    assert [order.target for order in sk.suggest(turn, "red", tactics=at_the_first)] == ["C"]
    by_tactics = sk.resolve(turn, tactics=at_the_first, dice=nt.ScriptedDice(HIT))
    assert lost(by_tactics, "C") == 2
    assert lost(sk.resolve(turn, [SHOT.updated(target="C")], dice=nt.ScriptedDice(HIT)), "C") == 2


def test_a_saved_turn_with_an_impossible_order_is_refused():
    saved = nt.to_dict(paused())
    saved["data"]["orders"][0]["target"] = "C"
    with pytest.raises(nt.FileError, match="does not see any such unit"):
        nt.from_dict(saved)
