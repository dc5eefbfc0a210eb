"""Usage: browser.py CHROMIUM

Reads the pages that page.bats wrote in this folder as a reader would, and prints as JSON what
probe.js saw at each step. It speaks the DevTools protocol over a pipe, since a headless window
cannot be as narrow as a phone, go back, or be laid out for paper.
"""
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PHONE, DESKTOP, A4 = 390, 1280, 718
PROBE = Path(__file__).with_name("probe.js").read_text(encoding="utf-8")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
         "--disable-features=BackForwardCache", "--user-data-dir=profile"]
CALLS = ["clock_gettime", "CLOCK_MONOTONIC", "clock_gettime(CLOCK_MONOTONIC, &ts)", "CLOCK_THREAD_CPUTIME_ID",
         "getrandom-4 by vdso", "nothing(", ""]
HOSTS = ["node[01-02,05-09,11]:", "node[9-10], db1, node12", "node03 node10", "node[03-10] slower",
         "node[03-04] and 5 more", "node[05-06]"]


class Browser:
    def __init__(self, program: str) -> None:
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >log 2>&1', "sh", program, *flags,
                                         "about:blank"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.session: dict[str, str] = {}
        self.errors: list[str] = []
        self.loaded = False
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.call("Page.enable")
        self.call("Runtime.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            if not more:
                sys.exit("the browser ended: " + Path("log").read_text(errors="replace"))
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.loaded |= message.get("method") == "Page.loadEventFired"
        if message.get("method") == "Runtime.exceptionThrown":
            self.errors.append(message["params"]["exceptionDetails"]["exception"]["description"])
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin
        command = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message["result"] if "result" in message else sys.exit(f"{method}: {message}")

    def load(self, method: str, **parameters: Any) -> None:
        self.loaded = False
        self.call(method, **parameters)
        while not self.loaded:
            self.receive()

    def open(self, page: str) -> None:
        self.load("Page.navigate", url=Path(page, "index.html").resolve().as_uri())

    def back(self) -> None:
        history = self.call("Page.getNavigationHistory")
        self.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def show(self, width: int) -> None:
        """A phone in dark mode, a desktop, or paper."""
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=700, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media="print" if width == A4 else "screen",
                  features=[{"name": "prefers-color-scheme", "value": "dark" if width == PHONE else "light"}])

    def probe(self, function: str, *arguments: Any) -> Any:
        answer = self.call("Runtime.evaluate", returnByValue=True, awaitPromise=True,
                           expression=f"(() => {{ {PROBE}; return {function}(...{json.dumps(arguments)}); }})()")
        return answer["result"].get("value", answer["result"].get("description"))

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


def read_pages(browser: Browser) -> dict[str, Any]:
    seen = {}
    for page, column in ("page", "libc"), ("history", "step"), ("pair", "verdict"), ("page12", ""), ("fleet", "verdict"):
        browser.open(page)
        for width in PHONE, DESKTOP:
            browser.show(width)
            seen[f"{page} {width}"] = browser.probe("onScreen")
        if column:
            seen[f"{page} sorted"] = browser.probe("sorted", column)
        if column == "verdict":
            seen[f"{page} filtered"] = browser.probe("filtered", HOSTS if page == "fleet" else CALLS)
    browser.open("page12")
    browser.show(A4)
    seen["page12 print"] = browser.probe("onPaper")
    browser.back()
    seen["fleet print"] = browser.probe("onPaper")
    browser.show(PHONE)
    seen["fleet back"] = browser.probe("filterState")
    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    browser.open("page12")
    seen["page12 without scripts"] = browser.probe("layout")
    return {**seen, "errors": browser.errors}


def main() -> None:
    browser = Browser(sys.argv[1])
    try:
        print(json.dumps(read_pages(browser)))
    finally:
        browser.close()


if __name__ == "__main__":
    main()
