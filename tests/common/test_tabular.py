import csv
import html
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import neotroops as nt
from neotroops.common.tabular import html_table, render

ROWS = [["Ada", 3, "+1"], ["Bo", -12.5, ""]]
HEADER = ["unit", "score", "bonus"]


def test_text_aligns_numbers_right():
    assert render(HEADER, ROWS, "text").splitlines() == [
        "unit  score  bonus",
        "----  -----  -----",
        "Ada       3  +1",
        "Bo    -12.5",
    ]


def test_wide_and_combining_characters_line_up():
    assert render(["a", "b"], [["兵士", "x"], ["e\u0301", "y"]], "text").splitlines()[2:] == [
        "兵士  x",
        "e\u0301     y",
    ]


def test_markdown():
    assert render(HEADER, ROWS, "Markdown").splitlines() == [
        "| unit | score | bonus |",
        "| ---- | ----: | ----- |",
        "| Ada  |     3 | +1    |",
        "| Bo   | -12.5 |       |",
    ]


@given(st.lists(st.sampled_from([*"\\`*_[]()|~$#<>&!;a-", "<script>", "&amp;", "](x)"]), min_size=1).map("".join))
def test_a_markdown_reader_shows_any_text_as_typed(text):
    page = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(render(["a", "b"], [[text, "x"]], "markdown"))
    )
    first, second = re.findall("<td>(.*)</td>", page)
    assert "<" not in first
    assert (html.unescape(first), second) == (text, "x")


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", " =1", "\t=1", "\r=1", "\uff1d1", '"=1'])
def test_csv_text_cannot_be_a_formula(text):
    header, row = csv.reader(io.StringIO(render([text], [[text]], "csv")))
    assert header[0][0] == row[0][0] == "'"
    assert row[0].endswith(text.strip())


def test_csv_keeps_numbers_and_plain_text():
    assert (
        render(["a", "b", "c", "d"], [[-1, -0.25, 'x, "y"', "a-b;=1"]], "csv")
        == 'a,b,c,d\n-1,-0.25,"x, ""y""",a-b;\'=1'
    )


@pytest.mark.parametrize(("format", "lines"), [("text", 3), ("markdown", 3), ("csv", 2)])
def test_a_row_is_one_line_and_a_table_may_have_none(format, lines):
    assert len(render(["a"], [["x\ny"]], format).splitlines()) == lines
    assert len(render(["a"], [], format).splitlines()) == lines - 1


def test_unknown_format():
    with pytest.raises(nt.UnknownNameError, match="did you mean 'markdown'"):
        render(HEADER, ROWS, "markdwn")


def test_html_keeps_text_as_text():
    name = '<script>"a" & $b$</script>'
    table = ElementTree.fromstring(html_table([name, "Wins", "Turns"], [[name, "<0.01%", 2.5], ["b", "", 3]], name))
    assert table.find("caption").text == name
    cells = [[cell.text for cell in row] for row in table.iter("tr")]
    assert cells == [[name, "Wins", "Turns"], [name, "<0.01%", "2.5"], ["b", None, "3"]]
    assert [cell.get("style").split()[-1] for cell in table.iter("th")] == ["left", "right", "right"]
    assert "caption" not in html_table(["a"], [])
