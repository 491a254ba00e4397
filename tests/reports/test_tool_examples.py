"""What the examples do beyond running, which test_docs.py checks."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.mark.slow
def test_the_property_check_runs_under_pytest(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLES / "property_check.py"]
    assert "3 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
