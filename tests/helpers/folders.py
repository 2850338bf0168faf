"""Where the files that the tests read are kept."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"
MODELS = CASES / "models"
FORMATS = ROOT / "tests/formats"
