"""Checks the CUDA back end on this machine's GPU and measures it, offline and within 8 minutes."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench.common import (
    CONFORMANCE,
    MPIRUN,
    ROOT,
    Command,
    Failure,
    Json,
    Member,
    Run,
    check_command,
    print_table,
    timed,
)
from datasets.csp_philosophers import write_csp_philosophers
from datasets.random_machines import random_machine
from datasets.random_models import random_network, random_protocol

# The seconds after the start at which each stage gives up. Time that one leaves goes to the next.
DEADLINES = {"models": 190, "random": 245, "paths": 295, "sanitizer": 375, "throughput": 470}
# Both back ends stop at the same level, so larger models are compared up to there.
COMPARED_STATES = 5_000_000
COMPARED_FIELDS = ["verdict", "complete", "states", "transitions", "depth", "checks", "never_fired"]
THROUGHPUT_MODELS = [
    Member("philosophers", 17),
    Member("pipeline", 17),
    Member("token-ring", 19),
    Member("philosophers", 19),
]
SMALL_MODEL = ROOT / "models" / "protocols" / "cash-machine-fault.bp"


class Skip(Exception):
    """Why a job has nothing to check."""


def find_models(folder: Path) -> list[Path]:
    """Every model in the folder, less the automata of networks and the guides of machines."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".bp", ".exp", ".mch", ".ref", ".imp", ".cspm", ".fdr2")
        or path.suffix in (".lotos", ".rebeca")
        or (path.suffix == ".csp" and not any(path.parent.glob("*.mch")))
        or (path.name.endswith((".aut", ".aut.gz")) and not any(path.parent.glob("*.exp")))
    ]


class GpuCheck:
    def __init__(self, settings: argparse.Namespace, scratch: Path) -> None:
        self.settings, self.scratch = settings, scratch
        self.program: Path = settings.program or settings.build / "statewave"
        self.start = time.monotonic()
        self.deadline = 30.0
        self.passed = 0
        self.failed: list[str] = []
        self.skipped: list[str] = []

    def run(self, command: Command) -> Run:
        left = self.start + self.deadline - time.monotonic()
        if left <= 0:
            raise subprocess.TimeoutExpired(str(command[0]), 0)
        return timed(command, timeout=left)

    def check(self, model: Path, backend: str, *flags: str) -> Run:
        return self.run(check_command(self.program, model, "--backend", backend, *flags))

    def skip(self, what: str) -> None:
        print(f"skipped {what}", flush=True)
        self.skipped.append(what)

    def attempt(self, jobs: Mapping[str, Callable[[], None]], at_once: int) -> None:
        """A job that runs out of time has failed: it may be a kernel that hangs."""
        with ThreadPoolExecutor(at_once) as pool:
            for name, future in [(name, pool.submit(job)) for name, job in jobs.items()]:
                try:
                    future.result()
                    self.passed += 1
                except Skip as reason:
                    self.skip(f"{name}: {reason}")
                except (Failure, OSError, subprocess.TimeoutExpired) as problem:
                    late = isinstance(problem, subprocess.TimeoutExpired)
                    print(f"FAIL {name}: {'no answer in time' if late else problem}", flush=True)
                    self.failed.append(name)

    def compare(self, model: Path, backend: str = "gpu") -> None:
        limit = ("--max-states", str(COMPARED_STATES))
        cpu = self.check(model, "cpu", *limit)
        if cpu.status == 2:
            raise Skip("it is refused as input, and so reaches no back end")
        expected = cpu.json()
        if expected["states"] == 0:
            raise Skip("it has no state to search")
        got = self.check(model, backend, *limit).json()
        wrong = [field for field in COMPARED_FIELDS if expected.get(field) != got.get(field)]
        if wrong or got["backend"] != "gpu":
            raise Failure(f"the {got['backend']} run differs in {wrong or 'its back end'}")

    def compare_all(self, models: list[Path]) -> None:
        self.attempt({str(model): partial(self.compare, model) for model in models}, 4)

    def random_models(self, count: int) -> list[Path]:
        makers: list[Callable[[int, Path], Path]]
        makers = [random_network, random_protocol, random_machine]
        return [
            make(seed, self.scratch / f"{make.__name__}-{seed}")
            for seed in range(count)
            for make in makers
        ]

    def models(self) -> None:
        self.compare_all([path for folder in self.settings.folders for path in find_models(folder)])

    def random(self) -> None:
        self.compare_all(self.random_models(self.settings.seeds))

    def expect_success(self, command: Command) -> None:
        run = self.run(command)
        if run.status != 0:
            raise Failure((run.output + run.errors)[-2000:])

    def paths(self) -> None:
        """Moving from the CPU, little memory, resuming, ranks, and tiny buffers that overflow."""
        member = Member("philosophers", 14)
        model = member.write(self.scratch)

        def spills() -> None:
            member.verify(self.check(model, "gpu", "--memory", "40M").json())

        def resumes() -> None:
            saved = ("--checkpoint", str(self.scratch / "checkpoint"))
            self.check(model, "gpu", *saved, "--max-states", "2000000")
            result = self.check(model, "gpu", *saved).json()
            member.verify(result)
            if result["resumed_states"] == 0:
                raise Failure("it started again")

        def shares() -> None:
            if not shutil.which(MPIRUN[0]):
                raise Skip("there is no mpirun")
            command = check_command(self.program, model, "--backend", "gpu", "--memory", "1G")
            member.verify(self.run([*MPIRUN, "-n", "2", *command]).json())

        def runs_out_of_memory() -> None:
            result = self.check(model, "gpu", "--memory", "8M", "--no-deadlock").json()
            if (result["verdict"], result.get("stopped")) != ("incomplete", "memory"):
                raise Failure(f"the verdict is {result['verdict']}")

        jobs: dict[str, Callable[[], None]] = {"memory": runs_out_of_memory}
        jobs |= {"spilling": spills, "checkpoint": resumes, "ranks": shares}
        jobs["auto"] = partial(self.compare, model, "auto")
        tests = self.settings.build / "statewave-device-tests"
        if tests.exists():
            jobs["device tests"] = partial(self.expect_success, [tests])
        else:
            self.skip(f"the device tests: {tests} was not built")
        self.attempt(jobs, 1)

    def sanitizer(self) -> None:
        tool = shutil.which("compute-sanitizer", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
        if not tool:
            self.skip("compute-sanitizer: it is not installed")
            return

        def sanitize(name: str, model: Path) -> None:
            command = check_command(self.program, model, "--backend", "gpu")
            run = self.run([str(tool), "--tool", name, "--error-exitcode", "99", *command])
            # The program's own 1 is a violation in the model.
            if run.status not in (0, 1) or '"complete": true' not in run.output:
                raise Failure((run.output + run.errors)[-2000:])

        sizes = (Member("philosophers", 8), Member("token-ring", 7))
        models = [SMALL_MODEL, *self.random_models(2), *(m.write(self.scratch) for m in sizes)]
        models.append(write_csp_philosophers(4, self.scratch))
        self.attempt(
            {
                f"{name} {model}": partial(sanitize, name, model)
                for name in ("memcheck", "racecheck", "initcheck", "synccheck")
                for model in models
            },
            4,
        )

    def throughput(self) -> None:
        ceiling: Json = {}
        rows = []

        def measure_ceiling() -> None:
            ceiling.update(self.run([self.settings.build / "ceiling", "gpu"]).json())
            runs = [self.check(SMALL_MODEL, "gpu").json() for _ in range(3)]
            ceiling["start"] = min(result["seconds"]["search"] for result in runs)
            print(f"{ceiling['reads_per_second'] / 1e9:.1f} G random reads/s")
            print(f"{ceiling['start']:.2f} s to start CUDA, which the rates leave out")

        def measure(member: Member) -> None:
            model = member.write(self.scratch)
            run = min((self.check(model, "gpu") for _ in range(2)), key=lambda r: r.seconds)
            result = run.json()
            member.verify(result)
            seconds = max(result["seconds"]["search"] - ceiling["start"], 1e-3)
            rate = member.transitions / seconds
            rows.append(
                [str(member), f"{member.states:,}", f"{run.seconds:.2f} s"]
                + [f"{member.states / seconds / 1e6:.0f} M", f"{rate / 1e6:.0f} M"]
                + [f"{rate / ceiling['reads_per_second']:.1%}"]
                + [f"{result['device_bytes'] / member.states:.1f}"]
            )

        self.attempt({"the ceiling": measure_ceiling}, 1)
        if "start" not in ceiling:
            return
        for member in THROUGHPUT_MODELS:
            if member.states * 24 > ceiling["free_bytes"]:
                self.skip(f"{member}: it needs more device memory")
            else:
                self.attempt({str(member): partial(measure, member)}, 1)
        header = "Model, States, Process, States/s, Transitions/s, Share of ceiling, Bytes a state"
        print_table(header.split(", "), rows)


def parse_arguments() -> argparse.Namespace:
    suites = [CONFORMANCE / name for name in ("bp", "lts") if (CONFORMANCE / name).is_dir()]
    built = ROOT / "build"
    parser = argparse.ArgumentParser(prog="scripts/gpu-check", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[ROOT / "models", *suites])
    parser.add_argument(
        "--build",
        type=lambda text: Path(text).resolve(),
        default=built if (built / "statewave").exists() else built / "kit",
        help="the folder of the binaries (default: build, or else build/kit)",
    )
    parser.add_argument("--program", type=Path, help="in place of the build's statewave")
    parser.add_argument("--only", choices=DEADLINES, action="append", help="may be repeated")
    parser.add_argument("--seeds", type=int, default=20, help="random models of each language")
    return parser.parse_args()


def main() -> int:
    settings = parse_arguments()
    if (settings.build / "lib").is_dir():
        folders = [str(settings.build / "lib"), os.environ.get("LD_LIBRARY_PATH")]
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    with tempfile.TemporaryDirectory() as scratch:
        check = GpuCheck(settings, Path(scratch))
        try:
            print(f"Device: {check.check(SMALL_MODEL, 'gpu').json()['processor']}")
        except (Failure, OSError, subprocess.TimeoutExpired) as problem:
            print(f"gpu-check: nothing was checked: {problem}", file=sys.stderr)
            return 2
        for stage in (name for name in DEADLINES if name in (settings.only or DEADLINES)):
            print(f"[{time.monotonic() - check.start:3.0f} s] {stage}", flush=True)
            check.deadline = DEADLINES[stage]
            getattr(check, stage)()
    print(f"{check.passed} passed, {len(check.failed)} failed, {len(check.skipped)} skipped")
    return int(bool(check.failed))


if __name__ == "__main__":
    sys.exit(main())
