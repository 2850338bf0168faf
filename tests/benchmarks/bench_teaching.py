"""What `--class` costs 100 learners, with the teacher's page open; and marking their hand-ins.

Each learner defines or checks every two seconds. In a class each also reports, as the page does:
a whole course's work on arrival, then after each check, each change and each ten seconds.
"""

import asyncio
import json
import random
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from tornado.httpclient import AsyncHTTPClient

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from handins import every_step, hand_in, write
from processes import BIN, serving, teaching
from websocket_client import Visitor

LEARNERS, REQUESTS, ROUNDS = 100, 14, 3
SECONDS_BETWEEN_REQUESTS, SECONDS_TO_REPORT, SECONDS_A_TICK = 2, 3, 10
LESSON, STEP = "1-values-and-definitions", "Write a definition"


async def report(url, n, steps, delay=0, whole=False):
    await asyncio.sleep(delay)
    record = hand_in(f"Learner {n}", *steps, id=str(n), whole=whole, lesson=LESSON, step=STEP)
    headers = {"Content-Type": "application/json"}
    answer = await AsyncHTTPClient().fetch(
        url + "report", method="POST", body=json.dumps(record), headers=headers
    )
    assert json.loads(answer.body)["heard"]


async def learning(url, n, visitor, is_class):
    chance, trips, reports, wrong = random.Random(n), [], [], []
    await asyncio.sleep(chance.random() * SECONDS_BETWEEN_REQUESTS)
    for turn in range(REQUESTS):
        is_check, started = (turn + n) % 2, perf_counter()
        if is_check:
            frame = await visitor.ask("check")
            wrong.append(frame["reply"]["answer"])
        else:
            frame = await visitor.ask("run", text=f"tax is total / {chance.randrange(6, 20)}")
        trips.append(perf_counter() - started)
        facts = {"model": "\n".join(frame["work"]), "misses": len(wrong), "wrong": wrong[-5:]}
        delays = [0 if is_check else SECONDS_TO_REPORT]
        delays += [1] * (turn * SECONDS_BETWEEN_REQUESTS % SECONDS_A_TICK == 0)
        for delay in delays if is_class else ():
            sent = report(url, n, [(LESSON, {"title": STEP, **facts})], delay)
            reports.append(asyncio.create_task(sent))
        await asyncio.sleep(SECONDS_BETWEEN_REQUESTS - trips[-1])
    await asyncio.gather(*reports)
    return trips


async def watching(link):
    while True:
        answer = await AsyncHTTPClient().fetch(link.replace("?", "/class?"))
        assert len(json.loads(answer.body)["learners"]) == LEARNERS
        await asyncio.sleep(1)


async def lesson(url, link=None):
    """The median and the 95th percentile of the round trips, in milliseconds."""
    visitors = [await Visitor().open(url + "lessons") for _ in range(LEARNERS)]
    for n, visitor in enumerate(visitors):
        await visitor.ask("step", number=2)
        if link:
            await report(url, n, every_step(0), whole=True)
    teacher = asyncio.create_task(watching(link) if link else asyncio.sleep(0))
    learners = (learning(url, n, each, bool(link)) for n, each in enumerate(visitors))
    trips = [1000 * trip for each in await asyncio.gather(*learners) for trip in each]
    teacher.cancel()
    with suppress(asyncio.CancelledError):
        await teacher
    return median(trips), quantiles(trips, n=20)[-1]


def round_trips():
    usual, watched = [], []
    for _ in range(ROUNDS):
        with serving() as url:
            usual.append(asyncio.run(lesson(url)))
        with teaching() as (url, link):
            watched.append(asyncio.run(lesson(url, link)))
    for n, title in enumerate(["Median", "95th percentile"]):
        before, after = (median(each[n] for each in rounds) for rounds in (usual, watched))
        print(
            f"{title}: {before:.1f} ms usually, {after:.1f} ms with --class, {after / before:.2f}"
        )


def marking():
    """Each hand-in has every step. No two have the same models."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for n in range(LEARNERS):
            own = f'"observables": [{{"name": "mine", "value": {n}}}, '
            steps = [
                (name, step | {"model": step.get("model", "").replace('"observables": [', own)})
                for name, step in every_step(int(n % 4 == 3))
            ]
            files.append(write(Path(folder, f"{n}.json"), hand_in(f"Learner {n}", *steps)))
        for count in 25, 50, 100:
            started = perf_counter()
            command = BIN / "definitive", "mark", *files[:count]
            printed = subprocess.check_output(command, text=True)
            seconds = perf_counter() - started
            assert f"Marked {count} of {count}" in printed
            assert "cannot be opened" not in printed
            print(f"Marking {count}: {seconds:.1f} s, {seconds / count:.2f} s each")


if __name__ == "__main__":
    round_trips()
    marking()
