"""Running the `definitive` command, its server, and other programs.

A new Python takes about a second to import Panel, and the tests need some hundreds of commands.
So each command gets a process of its own that is forked from one which has imported it all.
"""

import gc
import multiprocessing
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from definitive_dashboards._cli import main

BIN = Path(sys.executable).parent
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "definitive_dashboards._cli",
        "definitive_dashboards._server",
        "typer._adapters",  # Typer imports this only once a command is run, and pydantic with it.
        "typer.rich_utils",
        "pytest",  # A forked process imports the main script again.
    ]
)


def _be_the_command(arguments, cwd, environment, streams):
    """This runs in the forked process. `streams` has files or pipes, by the names in `sys`."""
    gc.freeze()  # Or the collector would touch, and so copy, all the memory that is shared.
    os.chdir(cwd)
    os.environ.update(environment)
    for name, stream in streams.items():
        file = stream if isinstance(stream, Path) else stream.fileno()
        setattr(sys, name, open(file, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: SIM115
    sys.argv = ["definitive", *map(str, arguments)]
    main()


@contextmanager
def _forked(arguments, streams, cwd=None, env=None):
    settings = cwd or Path.cwd(), env or {}, streams
    process = _FORKS.Process(target=_be_the_command, args=(arguments, *settings))
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def definitive(*arguments, typed="", cwd=None):
    """Run a command to its end. The result is like that of `subprocess.run`."""
    with tempfile.TemporaryDirectory() as folder:
        streams = {name: Path(folder, name) for name in ("stdin", "stdout", "stderr")}
        streams["stdin"].write_text(typed, "utf-8")
        with _forked(arguments, streams, cwd) as process:
            process.join(120)
            assert process.exitcode is not None, "The command did not end."
        printed = (streams[name].read_text("utf-8") for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


@contextmanager
def announcing(*arguments, port=0, cwd=None, env=None):
    """Starts `definitive serve`, and yields what it prints, as a file."""
    ours, theirs = _FORKS.Pipe(duplex=False)
    command = "serve", *arguments, "--port", port, "--no-browser"
    with ours, _forked(command, {"stdout": theirs}, cwd, env):
        theirs.close()  # So that a server which fails to start ends what we read.
        with open(ours.fileno(), encoding="utf-8", closefd=False) as printed:
            yield printed


def next_url(printed):
    return re.search(r"http\S+", printed.readline())[0]


@contextmanager
def serving(*arguments, **options):
    """Yields the URL that the server printed."""
    with announcing(*arguments, **options) as printed:
        yield next_url(printed)


@contextmanager
def teaching(*arguments, port=0):
    """Yields the URL that `serve --class` printed, and the teacher's link."""
    with announcing("--class", *arguments, port=port) as printed:
        yield next_url(printed), next_url(printed)


@contextmanager
def running(*command, **options):
    """Any program, started afresh."""
    # A job in the background ignores Ctrl-C, and so would its children. A handler is not inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def wait_for_port(port):
    for _ in range(1200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(f"nothing is listening on port {port}")


def in_ci():
    return os.environ.get("CI", "").lower() in ("1", "true")
