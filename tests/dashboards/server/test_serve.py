"""`definitive serve`, as a command. tests/browser uses its pages."""

import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from folders import MODELS
from processes import definitive, serving


def test_it_listens_on_loopback_only():
    with serving() as url:
        assert url.startswith("http://127.0.0.1:")
        for page in ("", "wordgame", "mastermind", "pebbles", "workbench"):
            assert build_opener(ProxyHandler({})).open(url + page).status == 200
        # A server on every address would answer at this other loopback address too.
        with socket.socket() as probe:
            probe.settimeout(2)
            assert probe.connect_ex(("127.0.0.2", int(url.split(":")[2].strip("/")))) != 0


def test_a_taken_port_gets_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = definitive("serve", "--port", port, "--no-browser")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"Port {port} is already in use" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "argument", "message"),
    [
        ("a.def", "a is", "a.def", "a.def, line 1, column 5"),
        ("a.py", "\n1 / 0", "a.py:Bill", "a.py, line 2: ZeroDivisionError"),
        ("a.py", "from definitive import Model\nclass Bill(Model): pass", "a.py:Bil", "a.py:Bill."),
    ],
)
def test_a_faulty_file_is_refused_before_serving(tmp_path, name, text, argument, message):
    (tmp_path / name).write_text(text)
    done = definitive("serve", argument, "--port", 0, "--no-browser", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_dashboard_needs_a_file_and_is_the_only_page():
    assert "name the FILE" in definitive("serve", "--dashboard").stderr
    with serving(MODELS / "mortgage.def", "--dashboard") as url:
        assert build_opener(ProxyHandler({})).open(url).status == 200
        with pytest.raises(HTTPError, match="404"):
            build_opener(ProxyHandler({})).open(url + "workbench")
