"""What the tests ask of a browser, and headless Chromium, driven over a pipe. It opens local files only."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]
PATIENCE_SECONDS = 120
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


def find_chromium():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


class Driver:
    """A subclass has `open`, `run`, `point`, `press`, `close`, and `problems`: the current page's uncaught
    errors, refusals and requests for anything but itself."""

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")

    def click(self, selector, at=None, touch=False):
        """On an element's middle, or `at` so many pixels from its corner."""
        place = self.run(f"""(() => {{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "center", inline: "center"}});
            const box = element.getBoundingClientRect();
            const [x, y] = {json.dumps(at)} ?? [box.width / 2, box.height / 2];
            return [Math.round(box.x + x), Math.round(box.y + y)] }})()""")
        self.point(*place, touch)


class Browser(Driver):
    """Chromium, by the DevTools protocol."""

    def __init__(self, program):
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [program, *FLAGS, *as_root, f"--user-data-dir={self._profile.name}", "about:blank"]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._unread, self._sent, self._session, self._events = b"", 0, {}, []
        target = self._send("Target.createTarget", url="about:blank")
        self._session = self._send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self._send(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()
        try:
            self._process.wait(20)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process.stdout.close()
        self._profile.cleanup()

    def open(self, path, fragment="", width=1100, height=700, dark=False):
        self._send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self._send("Emulation.setEmulatedMedia", features=[scheme])
        for url in ("about:blank", Path(path).resolve().as_uri() + fragment):
            self._events.clear()
            self._send("Page.navigate", url=url)
            while not any(event["method"] == "Page.loadEventFired" for event in self._events):
                self._events.append(self._receive())

    @property
    def problems(self):
        self.run("0")
        requests = [
            e["params"]["request"]["url"] for e in self._events if e["method"] == "Network.requestWillBeSent"
        ]
        errors = [
            e["params"] for e in self._events if e["method"] in ("Runtime.exceptionThrown", "Log.entryAdded")
        ]
        fetched = [url for url in requests[1:] if not url.startswith("data:")]
        return fetched + [error for error in errors if error.get("entry", {}).get("level") != "warning"]

    def run(self, script):
        answer = self._send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def point(self, x, y, touch):
        if touch:
            self._send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
            self._send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        for kind in ("mousePressed", "mouseReleased"):
            self._send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key, shift=False):
        """With its code, the key also has its usual effect, such as moving through a menu."""
        code = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key], "modifiers": 8 * shift}
        self._send("Input.dispatchKeyEvent", type="keyDown", text="\r" * (key == "Enter"), **code)
        self._send("Input.dispatchKeyEvent", type="keyUp", **code)

    def screenshot(self):
        """The whole page, as a PNG."""
        width, height = self.run("[innerWidth, document.documentElement.getBoundingClientRect().height]")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        return base64.b64decode(
            self._send("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"]
        )

    def _send(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._sent:
            self._events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            ready = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)[0]
            chunk = self._process.stdout.read(1 << 20) if ready else b""
            assert chunk, "Chromium stopped answering"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
