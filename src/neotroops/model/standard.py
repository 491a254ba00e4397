"""The standard rules, and the files that change them."""

from neotroops.files.house_rules import load_over, rules_for
from neotroops.files.reading import Path, export_shipped
from neotroops.model.ruleset import FILES, Ruleset
from neotroops.model.ruleset import STANDARD as STANDARD


def load_rules(path: Path, *, rules: Ruleset | None = None) -> Ruleset:
    """Apply the changes in a TOML file to the standard rules, or to `rules`. A FileError lists every fault."""
    return load_over(rules_for(rules, STANDARD), path)


def export_rules(path: Path) -> None:
    """Write the standard rules to a new TOML file, as a start for house rules. An existing file is an error."""
    export_shipped(path, *FILES)
