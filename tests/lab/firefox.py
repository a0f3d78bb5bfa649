"""Headless Firefox, driven with WebDriver BiDi on a port of its own choosing. It opens local files only."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from tests.lab.browser import PATIENCE_SECONDS, Driver

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", " ": " "}
KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
SHIFT = "\ue008"


def find_firefox():
    return next(filter(None, map(shutil.which, (os.environ.get("FIREFOX", "firefox"), "firefox-esr"))), None)


class Firefox(Driver):
    """Its colour scheme is a setting that it reads as it starts, so there is a process for each scheme."""

    def __init__(self, program):
        self._program, self._windows = program, {}

    def close(self):
        for window in self._windows.values():
            window.close()

    def open(self, path, fragment="", width=1100, height=700, dark=False):
        if dark not in self._windows:
            self._windows[dark] = _Window(self._program, dark)
        window = self._window = self._windows[dark]
        size = {"width": width, "height": height}
        window.send("browsingContext.setViewport", context=window.context, viewport=size)
        for url in ("about:blank", Path(path).resolve().as_uri() + fragment):
            window.events.clear()
            window.send("browsingContext.navigate", context=window.context, url=url, wait="complete")

    @property
    def problems(self):
        self.run("0")
        told = [event["params"] for event in self._window.events]
        urls = [params["request"]["url"] for params in told if "request" in params]
        fetched = [url for url in urls if not url.startswith(("data:", "file:"))]
        return fetched + [params["text"] for params in told if params.get("level") == "error"]

    def run(self, script):
        target = {"context": self._window.context}
        answer = self._window.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return _plain(answer["result"])

    def point(self, x, y, touch):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        device = "touch" if touch else "mouse"
        actions = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        self._perform(type="pointer", id=device, parameters={"pointerType": device}, actions=actions)

    def press(self, key, shift=False):
        keys = [SHIFT] * shift + [KEYS[key]]
        actions = [{"type": kind, "value": value} for kind in ("keyDown", "keyUp") for value in keys]
        self._perform(type="key", id="keyboard", actions=actions)

    def _perform(self, **source):
        self._window.send("input.performActions", context=self._window.context, actions=[source])


class _Window:
    def __init__(self, program, dark):
        from websockets.sync.client import connect

        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self._profile.name)
        settings = OFFLINE | {"layout.css.prefers-color-scheme.content-override": 0 if dark else 1}
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
        (folder / "user.js").write_text("".join(lines))
        self._process = subprocess.Popen(
            [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(folder)},
        )
        address, deadline = folder / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE_SECONDS
        while not (address.exists() and address.read_text().strip().endswith("}")):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._process.kill()
                raise AssertionError("Firefox did not start")
            time.sleep(0.1)
        url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address.read_text()))
        self._open, self._sent, self.events = contextlib.ExitStack(), 0, []
        self._socket = self._open.enter_context(connect(url, proxy=None, max_size=None))
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def close(self):
        self._open.close()
        self._process.terminate()
        self._process.wait(PATIENCE_SECONDS)
        self._profile.cleanup()

    def send(self, method, **params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != self._sent:
            self.events.append(reply)
        assert reply["type"] == "success", reply
        return reply["result"]


def _plain(remote):
    return list(map(_plain, remote["value"])) if remote["type"] == "array" else remote.get("value")
