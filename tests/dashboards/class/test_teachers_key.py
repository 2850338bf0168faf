"""Nobody reaches the teacher's page, or what it shows, without its key."""

import asyncio
import json
from urllib.parse import urlencode

import pytest
from tornado.httpclient import AsyncHTTPClient, HTTPClientError

from handins import hand_in, step
from processes import definitive, serving, teaching
from websocket_client import Visitor, socket_for, token_of

PASSWORD = "acorn"
WORK = step("1-values-and-definitions", 2, "tax is total * 0.4321")
REPORT = json.dumps(hand_in("Augusta", WORK, id="her secret", whole=True))
JSON = {"Content-Type": "application/json"}


def fetch(url, **options):
    async def answer():
        client = AsyncHTTPClient()
        return await client.fetch(url, follow_redirects=False, raise_error=False, **options)

    return asyncio.run(answer())


def cookies_of(answer):
    pairs = (cookie.partition(";")[0] for cookie in answer.headers.get_list("Set-Cookie"))
    return {"Cookie": "; ".join(pairs)}


@pytest.fixture(scope="module")
def room():
    """The address, the teacher's link, and the cookies of a learner who has reported."""
    with teaching("--password", PASSWORD) as (url, link):
        login = fetch(url + "login", method="POST", body=urlencode({"password": PASSWORD}))
        learner = cookies_of(login)
        assert fetch(url + "report", method="POST", body=REPORT, headers=learner | JSON).code == 200
        yield url, link, learner


def test_the_key_alone_opens_the_page_and_its_data(room):
    url, link, _ = room
    page = fetch(link)
    teacher = cookies_of(page)
    assert link.partition("key=")[2].encode() not in page.body
    overview = fetch(url + "teacher/class", headers=teacher).body
    [learner] = json.loads(overview)["learners"]
    assert (learner["name"], b"her secret" in overview) == ("Augusta", False)
    work = fetch(f"{url}teacher/work?seat={learner['seat']}&place=2", headers=teacher)
    assert b"0.4321" in work.body
    assert fetch(url + "copy", headers=teacher).code == 200


@pytest.mark.parametrize("path", ["teacher", "teacher/class", "teacher/work"])
def test_neither_the_password_nor_a_near_key_will_do(room, path):
    url, link, learner = room
    key, cookie = link.partition("key=")[2], "definitive-teacher-" + url.split(":")[2].strip("/")
    ticket = learner["Cookie"].partition("=")[2]
    for guess in "", PASSWORD, ticket, key[:-1], key + "0", "%C3%A9":
        assert fetch(f"{url}{path}?key={guess}", headers=learner).code == 403
        forged = {"Cookie": f"{learner['Cookie']}; {cookie}={guess}"}
        assert fetch(url + path, headers=forged).code == 403
    assert fetch(url + path).code == 403


def test_no_websocket_leads_to_the_teachers_data(room):
    url, link, learner = room
    [seat] = (x["seat"] for x in json.loads(fetch(link.replace("?", "/class?")).body)["learners"])

    async def try_them():
        token = await token_of(url + "lessons", learner)
        for path in "teacher", "teacher/class", "teacher/work":
            with pytest.raises(HTTPClientError):
                await socket_for(url + path, token, learner)
        heard = []
        for page in "copy", "lessons":
            answer = await AsyncHTTPClient().fetch(
                f"{url}{page}?seat={seat}&place=2", headers=learner
            )
            visitor = await Visitor().open(url + page, learner)
            heard += [answer.body, await visitor.ask("save")]
        return str(heard)

    heard = asyncio.run(try_them())
    assert ("Augusta" in heard, "0.4321" in heard, "observables" in heard) == (False, False, True)


def test_a_copy_refuses_every_change(room):
    url, _, learner = room

    async def replies():
        visitor = await Visitor().open(url + "copy", learner)
        assert "error" not in (await visitor.ask("resume", text=WORK[1]["model"]))["reply"]
        return [
            await visitor.ask("set", name="price", text="3"),
            await visitor.ask("run", text="price = 3"),
            await visitor.ask("table", action="add_row", name="t", row=0),
            await visitor.ask("reset"),
        ]

    assert all("read-only" in frame["reply"]["error"] for frame in asyncio.run(replies()))


def test_a_report_needs_the_password_and_to_be_one(room):
    url, _, learner = room

    def status(body, headers):
        return fetch(url + "report", method="POST", body=body, headers=headers).code

    assert status(REPORT, JSON) == 403
    assert status(REPORT, learner | {"Content-Type": "text/plain"}) == 415
    assert [status(body, learner | JSON) for body in (REPORT[:-9], "[]", "{}")] == [400] * 3
    assert fetch(url + "report", headers=learner).code == 405


def test_without_the_flag_there_is_no_such_page():
    with serving() as url:
        paths = "teacher", "teacher/class", "copy", "report"
        assert {fetch(url + path).code for path in paths} == {404}


@pytest.mark.parametrize("other", [["--workers", "2"], ["model.def", "--dashboard"]])
def test_what_a_class_cannot_go_with_is_refused(other):
    done = definitive("serve", "--class", *other)
    assert (done.returncode, "--class" in done.stderr) == (2, True)
