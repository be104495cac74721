"""Running and timing programs, and printing tables."""

import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datasets.families import FAMILIES
from datasets.formats import write_exp

ROOT = Path(__file__).resolve().parent.parent
CONFORMANCE = ROOT.parent / "shared" / "conformance"
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]

Json = dict[str, Any]
Command = Sequence[str | Path]


class Failure(Exception):
    """A program did not give the answer that a figure depends on."""


@dataclass
class Run:
    seconds: float  # Of the whole process.
    status: int
    output: str
    errors: str

    def json(self) -> Json:
        try:
            document: Json = json.loads(self.output)
        except json.JSONDecodeError:
            raise Failure(f"exit {self.status} and no JSON: {self.errors[-400:]}") from None
        if document.get("verdict") == "error":
            raise Failure(self.errors.strip()[-400:])
        return document


def timed(command: Command, folder: Path | None = None, timeout: float | None = None) -> Run:
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=timeout
    )
    return Run(time.perf_counter() - start, done.returncode, done.stdout, done.stderr)


def check_command(program: Path, model: Path, *flags: str) -> Command:
    return [program, "check", model, "--json", "--keep-going", *flags]


@dataclass(frozen=True)
class Member:
    """One size of a family."""

    family: str
    size: int

    def __str__(self) -> str:
        return f"{self.family}-{self.size}"

    @property
    def states(self) -> int:
        return FAMILIES[self.family].states(self.size)

    @property
    def transitions(self) -> int:
        return FAMILIES[self.family].transitions(self.size)

    def write(self, scratch: Path) -> Path:
        return write_exp(FAMILIES[self.family].build(self.size), scratch / str(self))

    def verify(self, result: Json) -> None:
        got = result["complete"], result["states"], result["transitions"]
        if got != (True, self.states, self.transitions):
            raise Failure(f"{self}: got {got}, not {self.states} and {self.transitions}")


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    print()
    for row in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)
