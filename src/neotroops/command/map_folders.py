"""The folder that `--maps` fills with a map of each turn."""

import re
from collections.abc import Mapping
from pathlib import Path

from neotroops.common.errors import FileError

_NAME = re.compile(r"turn-\d{3,}\.svg")
# Every map that the command writes begins so. A drawing program that saves one again changes it.
_OPENING = re.compile(
    rb'<svg xmlns="[^"]+" width="\d+" height="\d+" viewBox="[\d ]+" role="img" font-family="sans-serif"'
)


def replace_maps(folder: Path, maps: Mapping[int, str]) -> None:
    """Write the maps by turn, and delete those of an earlier battle. No other file is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / f"turn-{turn:03}.svg": picture for turn, picture in maps.items()}
    earlier = {path for path in folder.iterdir() if _NAME.fullmatch(path.name) and _is_a_map(path)}
    for path in paths:
        if path not in earlier and (path.exists() or path.is_symlink()):
            raise FileError("is not a map that neotroops wrote; move it, or choose another folder", str(path))
    for path in earlier:
        path.unlink()
    for path, picture in paths.items():
        path.write_text(picture, "utf-8")


def _is_a_map(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(200)))
