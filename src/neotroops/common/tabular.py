"""One table as plain text, Markdown, CSV or HTML. Whatever a user named stays text in each."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Sequence

from neotroops.common.names import choose

Cell = str | float

FORMATS = ("text", "markdown", "csv")

# GitHub adds ~ for striking out and $ for maths; notebooks have the maths too.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# A spreadsheet may split a line at a semicolon too, where that is the local separator.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def render(header: Sequence[str], rows: Sequence[Sequence[Cell]], format: str) -> str:
    """The table, with no final newline. Pass numbers as numbers: they are aligned right, and never guarded in CSV."""
    format = choose("format", format, FORMATS)
    lines = [[_written(cell, format) for cell in row] for row in (header, *rows)]
    if format == "csv":
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows(lines)
        return out.getvalue().removesuffix("\n")
    widths = [max(3 if format == "markdown" else 1, *map(_width, column)) for column in zip(*lines, strict=True)]
    numeric = [_numeric([row[column] for row in rows]) for column in range(len(header))]
    padded = [[_padded(*cell) for cell in zip(line, widths, numeric, strict=True)] for line in lines]
    if format == "text":
        padded.insert(1, ["-" * width for width in widths])
        return "\n".join("  ".join(line).rstrip() for line in padded)
    padded.insert(
        1, ["-" * (width - 1) + (":" if right else "-") for width, right in zip(widths, numeric, strict=True)]
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def html_table(header: Sequence[str], rows: Sequence[Sequence[Cell]], caption: str = "") -> str:
    """The table for a notebook's `_repr_html_`. Columns of figures, even as text, are aligned right."""
    sides = ["right" if _figures([row[column] for row in rows]) else "left" for column in range(len(header))]

    def line(tag: str, cells: Sequence[Cell]) -> str:
        pairs = zip((_written(cell, "html") for cell in cells), sides, strict=True)
        return "".join(
            ["<tr>", *(f'<{tag} style="text-align: {side}">{text}</{tag}>' for text, side in pairs), "</tr>"]
        )

    # The classes tell MathJax 2 and 3 to leave a name with dollar signs alone.
    lines = ['<table class="tex2jax_ignore mathjax_ignore">']
    lines += [f"<caption>{_written(caption, 'html')}</caption>"] if caption else []
    lines += [f"<thead>{line('th', header)}</thead>", "<tbody>", *(line("td", row) for row in rows), "</tbody></table>"]
    return "\n".join(lines)


def escaped(text: str) -> str:
    """Text that Markdown shows as it is, within a line."""
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def _written(cell: Cell, format: str) -> str:
    if not isinstance(cell, str):
        return str(cell) if isinstance(cell, int) else f"{float(cell):.12g}"
    text = " ".join(cell.replace("\t", " ").splitlines())
    if format == "csv":
        return _FORMULA.sub("'", text)
    if format == "html":
        return html.escape(text)
    return escaped(text) if format == "markdown" else text


def _numeric(column: Sequence[Cell]) -> bool:
    return {isinstance(cell, str) for cell in column if cell != ""} == {False}


def _figures(column: Sequence[Cell]) -> bool:
    return all(re.match(r"[<>+-]?\d|$", str(cell)) for cell in column)


def _width(text: str) -> int:
    """Columns on a terminal."""
    return sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text if not unicodedata.combining(it))


def _padded(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _width(text))
    return gap + text if right else text + gap
