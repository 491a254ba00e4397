"""The layout of a sheet. Each game registers what goes on those of its own values."""

from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from neotroops.common.checks import refusal
from neotroops.common.tabular import escaped, render

Rows = Sequence[Sequence[str]]


class Sheet(NamedTuple):
    """A title, labelled lists of facts, and tables with their headers first. Whatever is empty is left out."""

    title: str
    facts: Sequence[tuple[str, Sequence[str]]]
    tables: Sequence[Rows]


@singledispatch
def contents(subject: object, rules: object) -> Sheet:
    raise refusal("entity", "an Entity, or a unit or character of X-Plorers or Aberrant", subject)


def written(sheet: Sheet, format: str) -> str:
    facts = [f"{label}: {', '.join(parts)}" for label, parts in sheet.facts if parts]
    if format == "markdown":
        blocks = [f"## {escaped(sheet.title)}", "\n".join(f"- {escaped(fact)}" for fact in facts)]
    else:
        blocks = ["\n".join([sheet.title, *facts])]
    for table in sheet.tables:
        if columns := [column for column in zip(*table, strict=True) if any(column[1:])]:
            header, *rows = zip(*columns, strict=True)
            blocks.append(render(header, rows, format))
    return "\n\n".join(blocks)


def signed(number: float) -> str:
    return f"{number:+.13g}" if number else "0"


def those_true(**traits: object) -> list[str]:
    """The names of the traits that hold, in words."""
    return [trait.replace("_", " ") for trait, holds in traits.items() if holds]
