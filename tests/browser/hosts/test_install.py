"""Installed outside the checkout, from a wheel and from a git URL, `definitive serve` works."""

import subprocess
import sys

import pytest

from folders import ROOT
from processes import next_url, running


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True)


def test_a_wheel_and_a_git_url_both_serve(request, visit, tmp_path):
    if not request.config.getoption("--installs"):
        pytest.skip("downloads every dependency afresh: pass --installs")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    for source in (next(tmp_path.glob("*.whl")), f"git+{ROOT.as_uri()}"):
        pip(python, "install", "--no-compile", source)
        assert not list(tmp_path.glob("venv/lib/*/site-packages/model"))
        command = python.with_name("definitive"), "serve", "--port", 0, "--no-browser"
        with running(*command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
            tab = visit(next_url(server.stdout))
            tab.field("Guess").fill("hall")
            tab.shows(col4="black")
            tab.page.close()
        pip(python, "uninstall", "--yes", "definitive")
