"""A static site's size, and its time to the first answer beside that of starting Pyodide alone.

Both run in a module worker, from the same file server, in a browser that has nothing cached.
"""

import gzip
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from definitive_dashboards._site.runtime import VERSION
from static_sites import exported, hosting

ROUNDS = 5
ALONE = """<!doctype html><script>
new Worker("alone.js", { type: "module" }).onmessage = ({ data }) => (document.body.id = data);
</script><body>Pyodide"""
WORKER = f"""import {{ loadPyodide }} from "./definitive/pyodide-{VERSION}/pyodide.mjs";
postMessage((await loadPyodide()).runPython("'ready'"));"""


def seconds(context, url, sign):
    page, began = context.new_page(), perf_counter()
    page.goto(url)
    page.locator(sign).first.wait_for(timeout=120_000)
    spent = perf_counter() - began
    page.wait_for_timeout(1500)
    page.close()
    return spent


def one_round(browser, url):
    shown = '.node[data-observable="numsame"][data-value="2"]'
    with browser.new_context() as alone, browser.new_context() as site:
        peer = [seconds(alone, url + "alone.html", "#ready") for _ in range(2)]
        return *peer, *(seconds(site, url, shown) for _ in range(2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        exported(folder := Path(name), "--offline")
        files = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
        size = sum(len(gzip.compress(data)) for data in files) / 1e6
        print(f"The site with its runtime, compressed: {size:.2f} MB (target: under 8)")
        (folder / "alone.html").write_text(ALONE)
        (folder / "alone.js").write_text(WORKER)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with hosting(folder) as url:
            rounds = [one_round(browser, url) for _ in range(ROUNDS)]
        times = [*map(median, zip(*rounds, strict=True))]
        for visit, alone, site in zip(("First", "Second"), times[:2], times[2:], strict=True):
            print(
                f"{visit} visit: Pyodide alone {alone:.2f} s, the Wordgame {site:.2f} s, ", end=""
            )
            print(f"ratio {site / alone:.2f} (target: at most 1.5)")
