"""A class on one server: 100 sessions on loopback, each typing a key every two seconds.

Any arguments go to `definitive serve`, as in `--workers 2`.
"""

import asyncio
import random
import re
import subprocess
import sys
from pathlib import Path
from statistics import quantiles
from time import perf_counter

import psutil

from definitive.games import Wordgame

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from processes import BIN, running
from websocket_client import Visitor

SESSIONS = 100
KEYS = 15
SECONDS_BETWEEN_KEYS = 2
# A session is dropped once it has had no page for 60 seconds, and Bokeh looks every 17.
SECONDS_TO_DROP = 85
ENDLESS = "while (1) { n = 1; }"


async def typing(visitor, seed, keys, pause=SECONDS_BETWEEN_KEYS):
    """The round trip of each key, and the words with their answers."""
    chance, trips, answers = random.Random(seed), [], []
    await asyncio.sleep(chance.random() * pause)
    for _ in range(keys):
        word = "".join(chance.choices("halobcdefg", k=4))
        started = perf_counter()
        answers.append((word, await visitor.guess(word)))
        trips.append(perf_counter() - started)
        await asyncio.sleep(pause - trips[-1])
    return trips, answers


async def round_trips(*typists):
    """In milliseconds. Every answer must be that of the visitor's own word."""
    results, game = await asyncio.gather(*typists), Wordgame()
    for game.guess, values in (each for _, answers in results for each in answers):
        assert values == [str(game[name]) for name in game], "an update was lost or crossed"
    return [trip * 1000 for trips, _ in results for trip in trips]


def p95(trips):
    return quantiles(trips, n=20)[-1]


def megabytes(server):
    return sum(each.memory_full_info().pss for each in (server, *server.children())) / 1e6


async def lesson(url, keys):
    visitors = [await Visitor().open(url) for _ in range(SESSIONS)]
    for visitor in visitors[::2]:  # A model that has been redefined is served on a thread.
        await visitor.ask("define", name="nummatch", formula="numcomm + numsame")
    return visitors, await round_trips(*(typing(v, n, keys) for n, v in enumerate(visitors)))


async def main(url, server):
    alone = await Visitor().open(url)
    idle = p95(await round_trips(typing(alone, 0, 100, pause=0.1)))
    empty = megabytes(server)
    visitors, trips = await lesson(url, KEYS)
    first = megabytes(server)
    print(f"{len(trips):,} keys in {SESSIONS} sessions, none lost or crossed")
    print(f"95th percentile: {idle:.1f} ms idle, {p95(trips):.1f} ms loaded", end="")
    print(f", ratio {p95(trips) / idle:.1f}")
    print(f"Memory: {(first - empty) / SESSIONS:.2f} MB a session")

    for loops in 1, 20:
        looping = [v.ask("run", text=ENDLESS, notation="eden") for v in visitors[:loops]]
        others = round_trips(*(typing(v, n, 2) for n, v in enumerate(visitors[loops:])))
        trips, *refusals = await asyncio.gather(others, *looping)
        assert all("ran for more than" in frame["reply"]["error"] for frame in refusals)
        print(f"While {loops} loop for ever, the longest wait of the rest: {max(trips):.0f} ms")

    for visitor in visitors:
        visitor.socket.close()
    trips = await round_trips(typing(alone, 1, SECONDS_TO_DROP * 5, pause=0.2))
    print(f"While they close, the longest wait of one that stays: {max(trips):.0f} ms")
    await lesson(url, KEYS)
    print(f"A second class, after the first has left: {megabytes(server) - first:+.0f} MB", end="")
    print(f" (the first took {first - empty:.0f} MB)")


if __name__ == "__main__":
    command = BIN / "definitive", "serve", "--port", 0, "--no-browser", *sys.argv[1:]
    with running(*command, stdout=subprocess.PIPE) as process:
        address = re.search(r"http\S+", process.stdout.readline())[0]
        asyncio.run(main(address, psutil.Process(process.pid)))
