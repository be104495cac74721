"""Opens local pages in headless Chromium, and talks to it over a pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.common import Failure, Json

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars
--remote-debugging-pipe""".split()
PATIENCE = 300  # Seconds.


class Browser:
    """One tab. `requests` has the address of everything that its present page has asked for."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin.fileno(), process.stdout.fileno()
        self._unread = b""
        self._calls = 0
        self._session: Json = {}
        self._loaded = False
        self.requests: list[str] = []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Page.enable")
        self.call("Network.enable")

    def _receive(self) -> Json:
        while b"\0" not in self._unread:
            is_ready = select.select([self._output], [], [], PATIENCE)[0]
            more = os.read(self._output, 1 << 20) if is_ready else b""
            if not more:
                raise Failure("Chromium does not answer")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: Json = json.loads(text)
        if message.get("method") == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        if message.get("method") == "Page.loadEventFired" and self.requests:
            self._loaded = True
        return message

    def call(self, method: str, **parameters: Any) -> Json:
        """A command of the DevTools protocol."""
        self._calls += 1
        command = {"id": self._calls, "method": method, "params": parameters, **self._session}
        os.write(self._input, json.dumps(command).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        if "error" in answer:
            raise Failure(f"{method}: {answer['error']}")
        result: Json = answer["result"]
        return result

    def open(self, page: Path, width: int = 1200, scheme: str = "light") -> None:
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.requests, self._loaded = [], False
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self._loaded:
            self._receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise Failure(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def each(self, selector: str, of_e: str = "e.textContent") -> list[Any]:
        """The value of an expression for each element `e` that the selector finds."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{elements}.map(e => {of_e})"))

    def screenshot(self, first: str = "body", last: str = "body") -> bytes:
        """A PNG from the top of one element to the bottom of another."""
        top = max(self.each(first, "e.getBoundingClientRect().top")[0] - 16, 0)
        bottom = self.each(last, "e.getBoundingClientRect().bottom")[0] + 16
        width = self.evaluate("innerWidth")
        clip = {"x": 0, "y": top, "width": width, "height": bottom - top, "scale": 1}
        shot = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])


@contextmanager
def browser() -> Iterator[Browser]:
    if not CHROMIUM:
        raise Failure("chromium is not on the PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium does not start as root with its sandbox, and wants its pipe on 3 and 4.
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM]
        with subprocess.Popen(
            command + flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            try:
                yield Browser(process)
            finally:
                process.terminate()
