"""The documented limits of files, at the limit and past it."""

import pytest

import neotroops as nt

SAVED = nt.to_json(nt.Entity("E"))


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "house.toml").write_bytes(text.encode())
        return nt.load_rules(tmp_path / "house.toml")

    return loaded


def test_a_toml_file_may_have_1_mb(load):
    assert load("fire.power = 5 #".ljust(1_000_000)).fire.power == 5
    with pytest.raises(nt.FileError, match="house.toml: is larger than the limit of 1 MB"):
        load("#".ljust(1_000_001))


def test_json_may_have_50_mb_of_bytes():
    assert nt.from_json(SAVED.ljust(50_000_000)).name == "E"
    for text in SAVED.ljust(50_000_001), SAVED.replace('"E"', '"Ä"').ljust(50_000_000):
        with pytest.raises(nt.FileError, match="is larger than the limit of 50 MB"):
            nt.from_json(text)


def test_a_section_may_have_1000_entries(load):
    entries = [f"e{number} = {{}}\n" for number in range(1_001)]
    assert "e999" in load("[effects]\n" + "".join(entries[:-1])).effects
    with pytest.raises(nt.FileError, match="effects: may have 1,000 entries at most, not 1,001"):
        load("[effects]\n" + "".join(entries))


def test_an_entity_may_have_500_items(load):
    hundred = '{ name = "law", count = 100 },'
    assert len(load(f"entities.mule.weapons = [{hundred * 5}]").entities["mule"].items) == 500
    for more in '"law"', hundred * 1_000:
        with pytest.raises(nt.FileError, match="entities.mule.* 500 .*at most"):
            load(f"entities.mule.weapons = [{hundred * 5}{more}]")


def test_too_many_saved_items_are_refused_unread():
    with pytest.raises(nt.FileError, match="^saved data: data.items: may be 500 at most, not 501$"):
        nt.from_json(SAVED.replace('"name"', f'"items": {[0] * 501}, "name"'))


@pytest.mark.parametrize(("count", "last"), [(200, "k199: unknown key"), (900, "has more faults than the 200 listed")])
def test_200_faults_are_listed(load, count, last):
    with pytest.raises(nt.FileError) as caught:
        load("".join(f"k{number} = 1\n" for number in range(count)))
    assert len(caught.value.faults) == min(count, 201)
    assert str(caught.value.faults[-1]).startswith(last)


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 100_000,
        "a = " + "{ a = " * 100_000,
        "a" + ".a" * 100_000 + " = 1",
        "'#'" + '."#"' * 100_000 + " = 1",
    ],
    ids=["list", "table", "key", "quoted key"],
)
def test_deep_toml_is_refused(load, text):
    with pytest.raises(nt.FileError, match="is nested too deeply"):
        load(text)


@pytest.mark.parametrize(
    "line", ['name = "x" # {}', 'name = "{}"', "name = '{}'", 'name = """"{}"""', "name = '''\n{}'''"]
)
def test_dots_in_comments_and_text_are_no_keys(load, line):
    assert load(line.format("-." * 35) + "\nfire.power = 5").fire.power == 5
    with pytest.raises(nt.FileError, match="is nested too deeply"):
        load(line.format("x") + "\na" + ".a" * 40 + " = 1")


def test_deep_or_circular_saves_are_refused():
    with pytest.raises(nt.FileError, match="is nested too deeply"):
        nt.from_json("[" * 1_000_000)
    saved = nt.to_dict(nt.Entity("E"))
    saved["data"]["armor"] = saved["data"]["condition"] = saved["data"]
    with pytest.raises(nt.FileError, match="unknown key"):
        nt.from_dict(saved)
