"""docs/events.md lists every kind of note of Neo-Troops, with its details."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import neotroops as nt
from neotroops import skirmish as sk

PAGE = (Path(__file__).parent.parent / "docs" / "events.md").read_text("utf-8")
LISTED = {kind: set(re.findall(r"`(\w+)`", cell)) for kind, cell in re.findall(r"(?m)^\| `(.+?)` \|.*?\|(.*?)\|", PAGE)}


def written():
    """Every `dice.note(kind=...)`, `board.note(index, kind, ...)` and `board.tell(side, kind, ...)` in the source."""
    found, source = defaultdict(set), Path(nt.__file__).parent
    for path in (path for package in ("model", "rules", "skirmish") for path in (source / package).rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in ("note", "tell", "_note"):
                keywords = {keyword.arg: keyword.value for keyword in call.keywords}
                kind = keywords.get("kind") or call.args[1 + isinstance(call.func, ast.Name)]
                # A helper that writes notes is read where its kind is spelled out.
                if isinstance(kind, ast.Constant):
                    found[kind.value] |= keywords.keys() - {"who", "kind"}
    return found


def test_the_page_lists_what_the_source_writes():
    assert written() == LISTED


def test_battles_write_only_what_is_listed_and_harm_names_its_cause():
    causes = set()
    for name in ("lab-raid", "ed-hunt", "checkpoint", "infiltration"):
        dice = nt.RecordingDice(nt.Dice(1))
        battle = sk.play(sk.load_scenario(name), dice=dice)
        notes = [event for event in dice.log if isinstance(event, nt.Note)]
        assert all(note.details.keys() <= LISTED[note.kind] for note in notes)
        deaths = [note for note in notes if note.kind == "death"]
        assert sorted(note.who for note in deaths) == sorted(it.name for it in battle.units if not it.entity.alive)
        assert {note.details["by"] for note in deaths} - {None} <= {it.who for it in notes if it.kind == "attack"}
        causes |= {note.details["by"] for note in deaths}
    # A raid may be won without a death.
    assert causes - {None}
