"""The system's Firefox, driven by the WebDriver BiDi protocol. Playwright needs commands that it does not have."""

import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

_SECONDS = 60
# It resolves when a visible element that starts with the text is there, and the page has settled.
_FIND = """(selector, text) => new Promise((resolve) => {
    const timer = setInterval(() => {
        const found = [...document.querySelectorAll(selector)].findLast(
            (each) => each.checkVisibility() && !each.disabled && each.textContent.startsWith(text));
        if (!found || (document.body.ariaBusy === "true" && !found.closest("dialog"))) return;
        clearInterval(timer);
        found.scrollIntoView({ block: "center" });
        resolve(found);
    }, 50);
})"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.events = socket, count(), []
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.downloadEnd"])

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (id := next(self._ids)), "method": method, "params": params}))
        answer = self.wait_for(lambda message: message.get("id") == id)
        assert answer["type"] == "success", answer
        return answer["result"]

    def wait_for(self, is_wanted):
        while not any(map(is_wanted, self.events)):
            self.events.append(json.loads(self._socket.recv(_SECONDS)))
        return next(filter(is_wanted, self.events))

    def call(self, function, *arguments):
        expression = f"({function})(...{json.dumps(arguments)})"
        outcome = self.send(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def find(self, selector, text=""):
        return self.call(_FIND, selector, text)

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.find(selector, text)["sharedId"]}}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press])

    def type(self, text):
        self._act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        self.send(
            "input.performActions", context=self.context, actions=[{"type": device, "id": device, "actions": actions}]
        )


@contextmanager
def firefox_at(url, program, folder):
    """Its profile and its downloads are in the folder. It looks up no name, so it cannot reach its maker's servers."""
    settings = {"network.dns.disabled": True, "browser.download.folderList": 2, "browser.download.dir": str(folder)}
    (folder / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in settings.items()))
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found for line in process.stderr for found in re.findall(r"ws://127\.0\.0\.1:\d+", line))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                firefox = Firefox(socket)
                firefox.send("browsingContext.navigate", context=firefox.context, url=url, wait="complete")
                yield firefox
        finally:
            process.terminate()
