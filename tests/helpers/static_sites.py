"""A plain file server for static sites, which sends no special header."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from processes import definitive


@contextmanager
def hosting(folder, unknown=()):
    """Files with the `unknown` endings are sent as mere bytes."""

    class Quiet(SimpleHTTPRequestHandler):
        extensions_map = dict.fromkeys(unknown, "application/octet-stream")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def exported(folder, *arguments):
    done = definitive("export", *arguments, "--site", folder)
    assert done.returncode == 0, done.stderr
    return done
