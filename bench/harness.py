"""What every benchmark does: its options, timing statewave, its targets and its exit status."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from bench.common import CONFORMANCE, ROOT, Failure, Run, check_command, timed


def base_parser(program: str, description: str | None, parts: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("--only", choices=parts, action="append", help="may be repeated")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--conformance", type=Path, default=CONFORMANCE)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3, help="the quickest counts; ProB runs once")
    return parser


class Harness:
    def __init__(self, settings: argparse.Namespace) -> None:
        self.settings = settings
        self.scratch: Path = settings.build / "bench-models"
        self.missed = False

    def target(self, text: str, met: bool, undecided: bool = False) -> None:
        print(f"{'met' if met else 'UNDECIDED' if undecided else 'MISSED'}: {text}", flush=True)
        self.missed |= not met

    def ours(self, model: Path, *flags: str, runs: int | None = None) -> Run:
        """The quickest of several runs: noise only ever adds time."""
        flags += ("--backend", "cpu", "--threads", str(self.settings.threads))
        command = check_command(self.settings.build / "statewave", model, *flags)
        every = (timed(command) for _ in range(max(runs or self.settings.runs, 1)))
        return min(every, key=lambda run: run.seconds)

    def run(self, parts: Iterable[Callable[[], None]]) -> int:
        """Gives the exit status."""
        try:
            for part in parts:
                part()
        except (Failure, OSError) as failure:
            print(f"bench: {failure}", file=sys.stderr)
            return 2
        return int(self.missed)
