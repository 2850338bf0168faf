"""Writing a static site: an HTML file for each page, and a folder of what they share."""

from __future__ import annotations

import hashlib
import io
import json
import pickle
import shutil
import zipfile
from collections.abc import Iterator
from importlib import import_module, metadata
from importlib.resources import files
from pathlib import Path

from definitive import DefinitiveError
from definitive.values._charts.drawing import bokeh_script
from definitive_dashboards._connection.bundle import STATIC, script, styles
from definitive_dashboards._lessons.course import SHIPPED, read_course
from definitive_dashboards._pages import dashboard_pages, pages
from definitive_dashboards._site import runtime
from definitive_dashboards._site.imports import imports_of, lacking
from definitive_dashboards._site.visit import CONTENTS, COURSE, OWN_FILES
from definitive_dashboards._sources import Source

_FOLDER = "definitive"
_OURS, _LIBRARIES = ("definitive", "definitive_dashboards"), ("param", "xlsxwriter")
_NOT_NEEDED = {"__pycache__", "_static", "_server", "_cli", "_class"}


def build(
    site: Path, file: str | None, *, dashboard: bool, lessons: Path | None, offline: bool
) -> list[str]:
    """Returns warnings. Nothing is written until all of it has been made."""
    _check_that_it_is_ours(site)
    source = None if file is None else Source(file).try_out()
    course = [] if dashboard else read_course(lessons or SHIPPED)
    every = dashboard_pages(source) if dashboard and source else pages(source, lambda: course)
    own, warnings = _own_files(source, is_offline=offline) if source else ({}, [])
    if withheld := [lesson.name for lesson in course if lesson.is_withheld]:
        warnings.append(
            f"Warning: the solutions of {', '.join(withheld)} are withheld, but a site must hold "
            "them to check answers, and anyone can read its files. To keep them secret, use "
            "definitive serve."
        )
    contents = {"file": source and Path(file or "").name, "dashboard": dashboard}
    extras = {CONTENTS: json.dumps(contents).encode(), COURSE: pickle.dumps(course, protocol=5)}
    archive, code = _zipped(dict(_code()) | own | extras), script("site/site.js").encode()
    # These two are named by their contents, so that no browser mixes an old one with a new page.
    plan = {"archive": _named("code", archive, ".zip"), "script": _named("page", code, ".js")}
    shared = {
        plan["archive"]: archive,
        plan["script"]: code,
        "page.css": styles().encode(),
        "worker.js": STATIC.joinpath("site/worker.js").read_bytes(),
        "bokeh.js": bokeh_script().encode(),
    }
    plan["runtime"] = f"pyodide-{runtime.VERSION}/" if offline else runtime.CDN
    if offline:
        shared |= {plan["runtime"] + name: data for name, data in runtime.fetch().items()}
    written = {f"{_FOLDER}/{name}": data for name, data in shared.items()}
    written |= {f"{name or 'index'}.html": _html(plan | {"page": name}) for name in every}
    _replace(site, written)
    return warnings


def _is_a_page(file: Path) -> bool:
    return file.is_file() and b'<script type="application/json" id="plan">' in file.read_bytes()


def _check_that_it_is_ours(site: Path) -> None:
    is_taken = site.is_file() or (site.is_dir() and any(e.name[0] != "." for e in site.iterdir()))
    if is_taken and not _is_a_page(site / "index.html"):
        raise DefinitiveError(f"{site} has other things in it. Name a new or an empty folder.")


def _replace(site: Path, written: dict[str, bytes]) -> None:
    """Only what an earlier export wrote is removed."""
    for old in filter(_is_a_page, site.glob("*.html")):
        old.unlink()
    if (site / _FOLDER).is_dir():
        shutil.rmtree(site / _FOLDER)
    for name, data in written.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(data)


def _own_files(source: Source, *, is_offline: bool) -> tuple[dict[str, bytes], list[str]]:
    path, warnings = source.path, []
    found = [path, *source.included]
    if path.suffix.lower() == ".py":
        found, modules = imports_of(path)
        if missing := lacking(modules, is_offline=is_offline):
            warnings.append(f"{path} imports {', '.join(missing)}, which the site will lack.")
    inside = {}
    for each in found:
        if each.resolve().is_relative_to(folder := path.parent.resolve()):
            inside[f"{OWN_FILES}/{each.resolve().relative_to(folder).as_posix()}"] = (
                each.read_bytes()
            )
        elif each != path:
            warnings.append(f"{path} includes {each}, which is outside its folder and is left out.")
    return inside | {f"{OWN_FILES}/{path.name}": path.read_bytes()}, warnings


def _code() -> Iterator[tuple[str, bytes]]:
    for package in (*_OURS, *_LIBRARIES):
        root = Path(import_module(package).__path__[0])
        for file in sorted(root.rglob("*")):
            path = file.relative_to(root.parent)
            if file.is_file() and _NOT_NEEDED.isdisjoint(path.parts):
                yield path.as_posix(), file.read_bytes()
    for package in ("definitive", "bokeh", *_LIBRARIES):
        for each in metadata.files(package) or ():
            if ".dist-info" in each.parts[0] and each.name.startswith("LICENSE"):
                yield f"licences/{package}.txt", each.read_binary()


def _zipped(members: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
    return file.getvalue()


def _named(stem: str, data: bytes, ending: str) -> str:
    return f"{stem}-{hashlib.sha256(data).hexdigest()[:10]}{ending}"


def _html(plan: dict[str, str]) -> bytes:
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return template.replace("PLAN", json.dumps(plan)).encode()
