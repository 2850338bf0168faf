"""What a change to one observable costs the server: at 10,000 observables, beside 100.

Half are inputs, and each has a formula that reads it. The two servers take turns.
"""

import asyncio
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from processes import BIN, running
from websocket_client import Visitor

SIZES = 100, 10_000
ROUNDS, CHANGES = 7, 100
KINDS = {
    "A key in a field": lambda n: (
        "set",
        {"name": "x3", "sort": "number", "text": str(n), "edit": f"edit {n // 4}"},
    ),
    "An assignment in Input": lambda n: ("run", {"text": f"x3 = {n}"}),
    "A formula edited": lambda n: ("define", {"name": "y3", "formula": f"x3 + {n}"}),
    "A formula given other sources": lambda n: ("define", {"name": "y3", "formula": f"x{n % 2}"}),
}


def serve(stack, size):
    file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "model.def")
    file.write_text("".join(f"x{n} = {n}\ny{n} is x{n} * 2\n" for n in range(size // 2)))
    command = BIN / "definitive", "serve", file, "--port", 0, "--no-browser"
    process = stack.enter_context(running(*command, stdout=subprocess.PIPE))
    return re.search(r"http\S+", process.stdout.readline())[0], psutil.Process(process.pid)


async def cost(visitor, server, make):
    """Milliseconds of processor time, and bytes sent, for each change."""
    before, sent = sum(server.cpu_times()[:2]), 0
    for n in range(CHANGES):
        request, details = make(n + 10)
        frame = await visitor.ask(request, **details)
        assert "error" not in frame["reply"]
        assert frame["events"]
        sent += visitor.size
    spent = sum(server.cpu_times()[:2]) - before
    await visitor.ask("resume", text="\n".join(frame["work"]))  # Each round has a new history.
    return 1000 * spent / CHANGES, sent / CHANGES


async def main(servers):
    visitors = [await Visitor().open(url) for url, _ in servers]
    for visitor in visitors:
        await visitor.ask("select", name="y3")
    for kind, make in KINDS.items():
        pairs = list(zip(visitors, servers, strict=True))
        rounds = [[await cost(v, server, make) for v, (_, server) in pairs] for _ in range(ROUNDS)]
        for measure, unit in enumerate(("ms", "bytes")):
            small, large = (median(each[size][measure] for each in rounds) for size in (0, 1))
            print(f"{kind}: {small:,.1f} and {large:,.1f} {unit}, ratio {large / small:.2f}")


if __name__ == "__main__":
    with ExitStack() as exits:
        asyncio.run(main([serve(exits, size) for size in SIZES]))
