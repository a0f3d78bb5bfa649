"""Running the command line, in this process or in another."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

JUGS_FILE = str(Path(__file__).with_name("jugs.py"))
JUGS = f"{JUGS_FILE}:PUZZLE"
CHUNKED = f"{JUGS_FILE}:CHUNKED"


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return parsed(self.out)

    def column(self, name):
        return [record[name] for record in self.records]

    def assert_refused(self, *words):
        """Exit code 2, and one line that holds these words."""
        assert self.code == 2, self
        assert len(self.err.splitlines()) == 1, self.err
        assert all(word in self.err for word in words), self.err


def parsed(text):
    def not_json(word):
        raise ValueError(word)

    return [json.loads(line, parse_constant=not_json) for line in text.splitlines()]


def start(*argv, **settings):
    settings["env"] = settings.get("env", os.environ) | {"PYTHONUNBUFFERED": ""}
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
    return subprocess.Popen([sys.executable, "-m", "searchcore", *map(str, argv)], **settings)


def finish(process, stdin=None):
    try:
        out, err = process.communicate(stdin, timeout=120)
    finally:
        process.kill()
    return Ran(process.returncode, out, err)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
