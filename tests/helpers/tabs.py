"""The workbench, as the browser tests handle it."""

import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

FILL_STORAGE = """() => { let i = 0; for (let n = 1 << 20; n; n >>= 1)
  try { for (;;) localStorage.setItem("filler" + i++, "x".repeat(n)); } catch {} }"""
# Whether some source of data in the page has this column, ending in this number.
IS_PLOTTED = """([column, last]) => Bokeh.documents.some((page) => [...page.all_models].some(
  (model) => model.type === "ColumnDataSource" && model.data[column]?.at(-1) === last))"""


class Line:
    """A page's websocket, which can be cut, and on which the server's answers can be held up."""

    def __init__(self, page):
        self._waiting, self._is_cut = None, False
        page.route_web_socket("**/ws*", self._connect)

    def _connect(self, socket):
        if not self._is_cut:
            self._socket, self._server = socket, socket.connect_to_server()
            self._server.on_message(self._pass_on)
        else:
            self._refused.append(socket)

    def _pass_on(self, message):
        (self._socket.send if self._waiting is None else self._waiting.append)(message)

    @property
    def has_held(self):
        """Whether a whole message is being held up. Bokeh sends each in three fragments."""
        return len(self._waiting) >= 3

    def let_through(self, fragments):
        for _ in range(fragments):
            self._socket.send(self._waiting.pop(0))

    @contextmanager
    def held(self):
        self._waiting = []
        yield
        while self._waiting:
            self.let_through(1)
        self._waiting = None

    @contextmanager
    def cut(self):
        """Any answers that are being held up are lost."""
        self._is_cut, self._refused = True, []
        self._socket.close()
        self._server.close()
        yield
        self._is_cut, self._waiting = False, None
        for socket in self._refused:
            socket.close()


class Tab:
    def __init__(self, page, url=None):
        self.page = page
        if url:
            page.goto(url)
            self.loaded()

    def loaded(self):
        expect(self(".cards[data-view]")).to_be_visible()

    def with_clipboard(self):
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        return self

    def __call__(self, selector, **options):
        return self.page.locator(selector, **options)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def view(self, name):
        self.page.get_by_role("tab", name=name).click()

    def node(self, name):
        return self(f'.node[data-observable="{name}"]')

    def cell(self, name):
        return self(f'.grid [data-observable="{name}"]')

    def tile(self, name):
        return self(f'.tile:has([data-observable="{name}"])')

    def select(self, name):
        self.node(name).click()
        expect(self(".inspector .name")).to_have_text(name)

    def enter(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def type(self, label, keys):
        """Real keys, over whatever the field holds."""
        self.field(label).click()
        self.page.keyboard.press("Control+a")
        self.field(label).press_sequentially(keys)

    def write(self, text):
        """Real keys, wherever the focus is. A tab in the text is the Tab key."""
        for piece in re.split("(\t)", text):
            if piece == "\t":
                self.keys("Tab")
            else:
                self.page.keyboard.type(piece)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def idle(self):
        """Wait until every request has been answered."""
        expect(self(".busy")).to_have_attribute("data-waiting", "0")

    def hide_the_target(self):
        """The answer moves the focus to Guess, so no key may be pressed until it has come."""
        self.press("hide")
        expect(self.node("target")).to_have_attribute("data-value", "•••")
        expect(self.field("Guess")).to_be_focused()

    def earlier(self):
        """Open the list of earlier work, and return its items."""
        self.page.get_by_role("button", name=re.compile(r"^Earlier work")).click()
        return self(".earlier li")

    def kept(self):
        return self.page.evaluate("Object.values(localStorage).join()")

    def run(self, script):
        # As a paste does. Playwright's `fill` takes minutes over thousands of lines.
        self.field("Input").evaluate("(field, text) => field.value = text", script)
        self.field("Input").press("Control+Enter")
        expect(self.field("Input")).to_have_value("")

    def shows(self, **values):
        for name, value in values.items():
            expect(self.node(name)).to_have_attribute("data-value", str(value))

    def holds(self, name, value):
        """In a grid or on a tile."""
        shown = self(f':is(.grid, .tile) [data-observable="{name}"]')
        expect(shown).to_have_attribute("data-value", str(value))

    def plots(self, column, last):
        self.page.wait_for_function(IS_PLOTTED, arg=[column, last])

    def example(self, title, view="Workings"):
        self.field("Examples").select_option(title)
        self.press(view)
        self.idle()
        return self

    def says(self, selector, text):
        expect(self(selector)).to_contain_text(text)

    def steps(self, *texts):
        expect(self(".step code")).to_have_text(["the beginning", *texts])

    def open(self, name, data):
        self("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": data}
        )

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value

    def passes_axe(self):
        """In both themes."""
        for _ in range(2):
            theme = self(".app").get_attribute("data-theme")
            self.press("Switch theme")
            expect(self(".app")).not_to_have_attribute("data-theme", theme)
            found = Axe().run(self.page).response["violations"]
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert [(v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious] == []

    def everything(self):
        """All the markup and every field's text, less the random ids, which may spell anything."""
        text = self(".app").evaluate(
            "el => el.outerHTML + [...el.querySelectorAll('input, textarea')].map(f => f.value)"
        )
        return re.sub(r' (id|for|list|name|aria-[a-z]+)="d[a-z0-9]{7,}[^"]*"', "", text)
