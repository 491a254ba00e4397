#!/usr/bin/env bash
# Mutation testing of the rules of a varan's life, on a copy in the given folder. Needs the `dev` extra and mutmut 3.
# Run it again on the same folder to go on where it stopped; further arguments name the mutants to run.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"/tests && cd "$1" && shift
[ -d src ] || cp -rp "$root"/src .
cp -rp "$root"/tests/{varans,conftest.py} tests
cat > pyproject.toml <<'END'
[tool.pytest.ini_options]
pythonpath = ["tests"]

[tool.mutmut]
source_paths = ["src/neotroops"]
only_mutate = [
    "*/rules/varans.py", "*/rules/loadout.py", "*/rules/random_*.py", "*/rules/rerolls.py",
    "*/rules/healing.py", "*/rules/repairs.py", "*/rules/campaign.py", "*/rules/transfers.py",
]
pytest_add_cli_args = ["--tb=no", "--assert=plain", "-p", "no:hypothesispytest", "-p", "no:cacheprovider"]
# Left out as slow: the census, generated examples, and a reroll that runs to its limit.
pytest_add_cli_args_test_selection = ["tests/varans", "-k", "not all_are_legal and not any_career and not top_face"]
END
ulimit -v 4000000
nice mutmut run --max-children 1 "$@"
mutmut results
