from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def beside_the_specs(tmp_path, monkeypatch):
    (tmp_path / "specs").symlink_to(ROOT / "specs")
    (tmp_path / "root").symlink_to(ROOT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
