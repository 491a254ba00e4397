#!/usr/bin/env bash
# Mutation testing, on a copy: tests/mutate.sh chance|rules FOLDER. Needs the `dev` extra and mutmut 3.
# Run it again on the same folder to go on where it stopped; further arguments go to `mutmut run`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
case $1 in
    chance) files='"*/chance/*"' suites="chance" ;;
    rules) files='"*/rules/*", "*/model/hit.py", "*/model/attributes.py"' suites="combat varans" ;;
    *) echo "choose chance or rules" >&2; exit 2 ;;
esac
mkdir -p "$2"/tests && cd "$2"
if [ ! -d src ]; then
    cp -rp "$root"/src .
    # mutmut skips decorated functions, and a cache would hide mutants.
    sed -i '/^@lru_cache/d' src/neotroops/{rules,chance}/*.py
    # Importing the package would run the mutated dice before any test does.
    [ "$1" = rules ] || : > src/neotroops/__init__.py
fi
for part in $suites conftest.py oracle.py; do cp -rp "$root/tests/$part" tests; done
rm -f tests/combat/test_{properties,odds}.py
cat > pyproject.toml <<END
[tool.pytest.ini_options]
pythonpath = ["tests"]

[tool.mutmut]
source_paths = ["src/neotroops"]
only_mutate = [$files]
timeout_multiplier = 2.0
pytest_add_cli_args = [
    "--tb=no", "--assert=plain", "--import-mode=importlib", "-p", "no:hypothesispytest", "-p", "no:cacheprovider",
]
pytest_add_cli_args_test_selection = ["tests"]
END
cat >> tests/conftest.py <<'END'
def pytest_collection_modifyitems(items):
    slow = ("dask", "process", "hash_seed", "lambda_runs", "test_any_", "memory_does_not_grow", "all_are_legal", "any_career")
    items[:] = [item for item in items if not any(word in item.name for word in slow)]
END
shift 2
ulimit -v 4000000
OPENBLAS_NUM_THREADS=1 nice mutmut run "$@"
mutmut results --all true | awk -F': ' '{ count[$2]++ } END { for (fate in count) print count[fate], fate }'
