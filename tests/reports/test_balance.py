import csv
import pickle
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction as F
from multiprocessing import get_context
from xml.etree import ElementTree

import pytest

import neotroops as nt

# A Rail Gun hits a trooper on 4-6, and only a 6 saves each of its 2 points.
RAIL_KILLS = F(1, 2) * (1 - F(1, 36))
BRUTE = nt.Entity("Brute", max_hit_points=3)


def cell(weapon, target, **options):
    (only,) = nt.balance_table([weapon], [target], **options).cells
    return only


def test_exact_cells_equal_hand_calculations():
    table = nt.balance_table(["rail gun", "chain gun"], ["trooper", BRUTE])
    assert table["Rail-Gun", "TROOPER"].chance == RAIL_KILLS
    assert table["rail gun", "trooper"].interval == (float(RAIL_KILLS),) * 2
    assert table["chain gun", "trooper"].chance == 1 - F(3, 4) ** 4
    assert (table["rail gun", "brute"].chance, table["rail gun", "brute"].damage) == (0, F(1, 2) * 2 * F(5, 6))
    assert table["chain gun", "brute"].chance == 4 * F(1, 4) ** 3 * F(3, 4) + F(1, 4) ** 4
    assert {each.method for each in table.cells} == {"exact"}


def test_the_attacker_lends_attributes_but_not_its_empty_gun():
    varan = nt.build_varan("A1", boost_ups=["body", "body", "mobility"], slots=["rail gun"])
    varan = varan.with_condition(items=[nt.ItemCondition(ammo=0), nt.ItemCondition()])
    assert cell("rail gun", "trooper", attacker=varan).chance == F(3, 4) * F(35, 36)
    assert cell("rail gun", "trooper", attacker="scientist").chance == F(3, 4) * F(35, 36)


def test_distance():
    assert cell("rail gun", "trooper", distance=150).chance == F(1, 4) * F(35, 36)
    assert [cell(name, "trooper", distance=201).method for name in ("rail gun", "smash")] == ["out of range"] * 2
    dart = nt.Weapon("Dart", range=3, limited=True, hit=nt.Hit())
    assert [cell(weapon, "trooper").distance for weapon in ("rail gun", dart, "smash")] == [10, 3, 0]


def test_turns_count_ammo_and_fire():
    assert cell("rail gun", "trooper", turns=3).chance == 1 - (1 - RAIL_KILLS) ** 3
    assert cell("law", "trooper", turns=3).chance == cell("law", "trooper").chance
    # It kills no one itself: half hit, half of those ignite, 5 in 6 keep burning, and half fail that save.
    match = nt.Weapon("Match", range=10, hit=nt.Hit(1, 1, kind="flame"), ammo=1)
    assert cell(match, nt.Entity("Straw"), turns=2).chance == F(1, 2) * F(1, 2) * F(5, 6) * F(1, 2)


def test_a_launcher_without_a_magazine_fires_its_whole_rate():
    mortar = nt.Weapon("Mortar", range=50, rate_of_fire=2, fires="grenade", blast=nt.Explosion(4, 1, shape="shaped"))
    # Each turn at least one of two hits, two add up to the same 4/1, and half of those are saved.
    # Three turns in four have a hit, two of which add up to no more than one, and half of those are saved.
    assert nt.balance_table([mortar], ["trooper"], turns=2, trials=1)["he mortar", "trooper"].chance == 1 - F(5, 8) ** 2


def test_a_cell_past_the_budget_is_simulated_around_the_truth():
    simulated = cell("rail gun", BRUTE, turns=2, budget=1, trials=2_000)
    # Both shots hit, and at least 3 of their 4 points get through.
    truth = F(1, 4) * (F(5, 6) ** 4 + 4 * F(5, 6) ** 3 * F(1, 6))
    damage = 4 * F(1, 2) * F(5, 6) - F(1, 4) * F(5, 6) ** 4
    assert simulated.method == "simulated"
    assert truth - 0.04 < simulated.interval[0] < truth < simulated.interval[1] < truth + 0.04
    assert damage - 0.11 < simulated.damage_interval[0] < damage < simulated.damage_interval[1] < damage + 0.11
    first, second = (cell("chain gun", "ed", trials=100, seed=seed) for seed in (0, 1))
    assert (first.method, first == second) == ("simulated", False)


def test_trials_that_all_agree_claim_no_certainty():
    harmless = cell(nt.Weapon("Feather", melee=True, hit=nt.Hit(1, 1)), BRUTE, budget=0, trials=100)
    # By the rule of three, what 100 runs never met may still have a chance of 3%.
    assert harmless.damage == harmless.damage_interval[0] == 0
    assert 3 * 0.03 < harmless.damage_interval[1] < 3 * 0.045


def test_within_narrows_the_sampled_cells():
    table = nt.balance_table(["rail gun"], ["trooper", "ed"], trials=10, within=0.01)
    low, high = table["rail gun", "ed"].interval
    assert 0 < high - low <= 0.02
    assert re.search(r"48\.61% +\d\.\d% \(\d\.\d-\d\.\d\)", str(table))


def test_a_notebook_shows_the_grid_with_names_as_text():
    table = nt.balance_table(
        ["rail gun"], [nt.STANDARD.entities["trooper"].updated(name="<b>")], attacker=nt.Entity("<i>")
    )
    shown = ElementTree.fromstring(table._repr_html_())
    assert [[each.text for each in row] for row in shown.iter("tr")] == [["Weapon", "<b>"], ["Rail Gun", "48.61%"]]
    assert shown.find("caption").text.endswith("Attacker: <i>. Every figure is exact.")


@pytest.mark.slow
def test_the_default_is_the_whole_catalogue_with_each_warhead():
    rules = nt.STANDARD.updated(warheads={"glue": {"rocket": {"power": 1, "damage": 1}}}, entities={"guard": {}})
    table = nt.balance_table(targets=["trooper"], trials=1, budget=0, rules=rules)
    assert len(nt.balance_table(["smg"], trials=1, budget=0, rules=rules).targets) == 11
    # 24 weapons that are not launchers, 6 launchers with 5 warheads each, and 2 that fire rockets.
    assert len(table.weapons) == 24 + 6 * 5 + 2
    assert {"Tank Cannon", "Frag Grenade", "Shaped Charge", "glue Rocker"} <= set(table.weapons)
    assert nt.balance_table(["emp rocker"], ["trooper"]).weapons == ("EMP Rocker",)


def test_a_warhead_row_fires_that_warhead():
    # A hit, or a miss by 1 to 3 m, deals the 4/1 that half fail to save.
    assert cell("emp grenade", "trooper").chance == (F(1, 2) + F(1, 2) * F(1, 2)) * F(1, 2)


@pytest.mark.slow
def test_an_executor_changes_nothing(capsys):
    rules = nt.STANDARD.updated(weapons={"rail gun": {"rate_of_fire": 2}})
    options = {"weapons": ["rail gun", "law"], "targets": ["trooper", "ed"], "trials": 50, "budget": 2_000}
    serial = nt.balance_table(**options, rules=rules)
    assert serial["rail gun", "trooper"].chance == 1 - (1 - RAIL_KILLS) ** 2
    for executor in (ThreadPoolExecutor(2), ProcessPoolExecutor(1, get_context("spawn"))):
        with executor:
            assert nt.balance_table(**options, rules=rules, executor=executor, progress=True) == serial
    assert "2/2" in capsys.readouterr().err
    assert pickle.loads(pickle.dumps(serial)) == serial


def test_each_format_says_which_cells_are_exact():
    sure = nt.Entity("=1+1", target=1, armor=nt.UNARMORED)
    table = nt.balance_table(["sniper rifle", "smash"], [sure], distance=5, attacker=nt.Entity("<A>"))
    assert str(table).splitlines() == [
        "Chance to put the target out of action in 1 turn, at 5 m. Attacker: <A>.",
        "",
        "Weapon        =1+1",
        "------------  ------------",
        "Sniper Rifle  100.00%",
        "Smash         out of range",
        "",
        "Every figure is exact.",
    ]
    assert "Attacker: &lt;A&gt;." in table.render("markdown")
    assert "| Sniper Rifle | 1.00 " in table.render("markdown", show="damage")
    sampled = nt.balance_table(["sniper rifle"], [sure], budget=0, trials=100)
    assert "100% (96-100)" in str(sampled)
    assert "simulated, with seed 0" in str(sampled)
    (row,) = csv.DictReader(sampled.render("csv").splitlines())
    assert (row["target"], row["method"], row["chance"]) == ("'=1+1", "simulated", "1")
    assert float(row["low"]) == pytest.approx(100 / (100 + 1.96**2), abs=0.003)  # Wilson's, for 100 of 100.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weapons": ["rial gun"]}, "did you mean 'rail gun'"),
        ({"weapons": "rail gun"}, "weapons: must be a list"),
        ({"weapons": []}, "one or more"),
        ({"weapons": [3]}, "must be a Weapon"),
        ({"weapons": ["extinguisher"]}, "cannot attack"),
        ({"weapons": ["rocker", "he rocker"]}, "given twice"),
        ({"targets": ["tnak", "eddd"]}, "2 faults"),
        ({"targets": [BRUTE, BRUTE]}, "given twice"),
        ({"targets": [BRUTE.with_condition(hit_points=0)]}, "out of action already"),
        ({"targets": [nt.STANDARD.updated(name="x").entities["ed"]]}, "pass them as rules="),
        ({"attacker": BRUTE.with_condition(burning=True)}, "on fire"),
        ({"attacker": 3}, "attacker: must be an Entity"),
        ({"distance": -1}, "distance"),
        ({"turns": 0}, "turns"),
        ({"trials": 0}, "trials"),
        ({"seed": 1.5}, "seed"),
        ({"budget": -1}, "budget"),
        ({"within": 0}, "within"),
        ({"executor": 2}, "executor"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        nt.balance_table(**{"weapons": ["rail gun"], "targets": ["trooper"], **options})


def test_bad_queries():
    table = nt.balance_table(["rail gun"], ["trooper"])
    for query in (lambda: table["rail gun"], lambda: table["rail gun", "ed"], lambda: table.render("html")):
        with pytest.raises(nt.InvalidValueError):
            query()
