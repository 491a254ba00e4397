#!/usr/bin/env bash
# Mutation testing of neotroops.chance, on a copy in the given folder. Needs the `dev` extra and mutmut 3.10.
# Run it again on the same folder to go on where it stopped; further arguments name the mutants to run.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"/{src/neotroops,tests} && cd "$1" && shift
cp -rp "$root"/src/neotroops/{chance,common} src/neotroops
cp -rp "$root"/tests/{chance,conftest.py,oracle.py} tests
touch src/neotroops/__init__.py
cat > pyproject.toml <<'END'
[tool.pytest.ini_options]
pythonpath = ["tests"]

[tool.mutmut]
source_paths = ["src/neotroops"]
only_mutate = ["src/neotroops/chance/*"]
timeout_multiplier = 2.0
pytest_add_cli_args = ["--tb=no", "--assert=plain", "-p", "no:hypothesispytest", "-p", "no:cacheprovider"]
# Left out as slow: other processes, and generated examples.
pytest_add_cli_args_test_selection = ["tests/chance"]
END
cat >> tests/conftest.py <<'END'
def pytest_collection_modifyitems(items):
    slow = ("dask", "process", "hash_seed", "lambda_runs", "test_any_", "memory_does_not_grow")
    items[:] = [item for item in items if not any(word in item.name for word in slow)]
END
ulimit -v 4000000
OPENBLAS_NUM_THREADS=1 nice mutmut run --max-children 1 "$@"
mutmut results
