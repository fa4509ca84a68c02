"""What the sections share. A server starts when a section first asks for it."""

import os
import subprocess
import sys
import tempfile
import venv
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from tests.servers import Kafka, Redis

ROOT = Path(__file__).parents[2]
# The tests' collector stops the broker for 20 ms every few seconds, which would set every p99.
_SHORT_PAUSES = ("-XX:TieredStopAtLevel=1", "-XX:+UseZGC")


class Bench(ExitStack):
    def __init__(self, workloads, rounds):
        super().__init__()
        self.workloads, self.rounds = workloads, rounds
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time the compiler
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))

    @cached_property
    def kafka(self):
        return self.enter_context(Kafka(self.new_folder(), _SHORT_PAUSES))

    @cached_property
    def redis(self):
        return self.enter_context(Redis(self.new_folder()))

    @cached_property
    def quix_python(self):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "chatsieve"
        folder = cache / f"quix-{sys.implementation.cache_tag}"
        python = folder / "bin/python"
        if not (folder / "bin/pip").exists():
            venv.create(folder, with_pip=True)
        wanted = Path(__file__).with_name("peers") / "quix.txt"
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        return python
