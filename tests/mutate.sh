#!/usr/bin/env bash
# Mutation testing, on a copy: tests/mutate.sh chance|rules|turn FOLDER [COUNT [SEED]].
# Tries a seeded sample of COUNT mutants (200, or "all"), one at a time. Needs the `dev` extra and mutmut 3.
# Run it again on the same folder to try the same sample with the tests as they are now; the source is copied once.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
case ${1:-} in
    chance) files='"*/chance/*"' suites='"tests/chance"' ;;
    rules) files='"*/rules/*", "*/model/hit.py", "*/model/attributes.py"' suites='"tests/rules", "tests/model"' ;;
    turn) files='"*/skirmish/turn/*"' suites='"tests/skirmish/turn", "tests/skirmish/table"' ;;
    *) echo "usage: $0 chance|rules|turn FOLDER [COUNT [SEED]]" >&2; exit 2 ;;
esac
count=${3:-200} seed=${4:-1}
mkdir -p "${2:?name a folder for the copy}" && cd "$2"
if [ ! -d src ]; then
    cp -rp "$root"/src .
    # mutmut skips decorated functions, and a cache would hide mutants.
    find src/neotroops/{chance,rules} -name '*.py' -exec sed -i '/^@lru_cache/d; /^@per_rules/d' {} +
    # So this one is spared: `odds` would take the bookkeeping in mutmut's wrapper for a side effect of `merged`.
    sed -i 's/^def _apply(/@(lambda step: step)\n&/' src/neotroops/chance/dice.py
    # Importing the package would run the mutated dice before any test does.
    [ "$1" != chance ] || : > src/neotroops/__init__.py
fi
cp -rp "$root"/tests .
cat > pyproject.toml <<END
[tool.pytest.ini_options]
pythonpath = ["tests"]
markers = ["slow"]

[tool.mutmut]
source_paths = ["src/neotroops"]
only_mutate = [$files]
timeout_multiplier = 4.0
pytest_add_cli_args = [
    "--tb=no", "--assert=plain", "--import-mode=importlib", "-p", "no:hypothesispytest", "-p", "no:cacheprovider",
]
pytest_add_cli_args_test_selection = [$suites]
END
cat >> tests/conftest.py <<'END'


def pytest_configure():
    """Forks share tqdm's own lock. If a mutant died holding it, survivors would hang and be counted dead."""
    import threading

    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())


def pytest_collection_modifyitems(items):
    """Leaves out what is slow, draws its own examples, or starts another process, where no mutant is active."""
    # The guard against impure steps rightly refuses `merged` once mutmut counts its calls.
    words = ("merged_results", "[merged", "dask", "process", "hash_seed", "lambda_runs", "combat/test_odds")
    items[:] = [
        item
        for item in items
        if not (item.get_closest_marker("slow") or hasattr(item.function, "hypothesis"))
        and not any(word in item.nodeid for word in words)
    ]
END
[ "$1" != turn ] || cat >> tests/conftest.py <<'END'


@pytest.fixture(autouse=True)
def nothing_cached():
    """What an earlier test worked out would hide mutants."""
    from neotroops import STANDARD

    STANDARD._caches.clear()
END
ulimit -v 4000000
export OPENBLAS_NUM_THREADS=1
# mutmut has no command that only makes its mutants. Given a name that none has, it makes them all and then fails.
[ -d mutants ] || mutmut run --max-children 1 none > making.log 2>&1 || true
mutmut results --all true | awk -F': ' '{ print $1 }' | python -c '
import random, sys
names = sorted(sys.stdin.read().split())
if not names:
    sys.exit("no mutants were made; see making.log")
count = len(names) if sys.argv[1] == "all" else min(len(names), int(sys.argv[1]))
print(*random.Random(sys.argv[2]).sample(names, count), sep="\n")
print(count, "of", len(names), "mutants", file=sys.stderr)' "$count" "$seed" > sample.txt
xargs mutmut run --max-children 1 < sample.txt > running.log || { tail -n 20 running.log >&2; exit 1; }
mutmut results --all true | awk -F': ' '
    NR == FNR { sampled["    " $1]; next }
    $1 in sampled { count[$2]++; if ($2 != "killed" && $2 != "timeout") print }
    END { for (fate in count) print count[fate], fate }' sample.txt -
