import subprocess
import sys


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_importing_neotroops_loads_no_extra_and_no_other_game():
    loaded = set(run("import sys, neotroops; print(*sys.modules)").split())
    assert "neotroops.reports.balance" in loaded
    assert loaded.isdisjoint({"hypothesis", "matplotlib", "tqdm", "neotroops.xplorers", "neotroops.aberrant"})


def test_without_hypothesis_the_error_names_the_extra():
    code = """
import sys
sys.modules["hypothesis"] = None
import neotroops
try:
    import neotroops.testing
except ImportError as error:
    print(isinstance(error, neotroops.NeoTroopsError), error)
"""
    assert run(code).strip() == "True neotroops.testing needs Hypothesis: install neotroops with its `testing` extra"
