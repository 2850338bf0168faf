"""Running the installed commands."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent


def definitive(*arguments, typed="", timeout=120, **options):
    return subprocess.run(
        [BIN / "definitive", *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


@contextmanager
def running(*command, **options):
    # A job in the background ignores Ctrl-C, and so would its children. A handler is not inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*arguments, port=0, program=BIN / "definitive", **options):
    """Yields the URL that the server printed."""
    command = program, "serve", *arguments, "--port", port, "--no-browser"
    with running(*command, stdout=subprocess.PIPE, **options) as server:
        yield re.search(r"http\S+", server.stdout.readline())[0]


@contextmanager
def teaching(*arguments, port=0):
    """Yields the URL that `serve --class` printed, and the teacher's link."""
    command = BIN / "definitive", "serve", "--class", *arguments, "--port", port, "--no-browser"
    with running(*command, stdout=subprocess.PIPE) as server:
        yield [re.search(r"http\S+", server.stdout.readline())[0] for _ in range(2)]


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(f"nothing is listening on port {port}")


def in_ci():
    return os.environ.get("CI", "").lower() in ("1", "true")
