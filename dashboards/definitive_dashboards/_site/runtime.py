"""Pyodide: where a site finds it, and how an offline one gets its own copy."""

from __future__ import annotations

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from definitive import DefinitiveError

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("python_stdlib.zip", "pyodide-lock.json", "package.json"),
)


def fetch() -> dict[str, bytes]:
    """Its files, from its npm package."""
    if (npm := shutil.which("npm")) is None:
        raise DefinitiveError("--offline gets Pyodide with npm. Install Node.js, which has that.")
    with tempfile.TemporaryDirectory() as folder:
        command = npm, "pack", f"pyodide@{VERSION}", "--loglevel=error"
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise DefinitiveError(f"npm could not fetch Pyodide {VERSION}.\n{done.stderr.strip()}")
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            found = {name: package.extractfile(f"package/{name}") for name in _FILES}
            return {name: file.read() for name, file in found.items() if file}
