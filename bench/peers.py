"""Builds and runs the verifiers of SPIN and Rumur, each in its fastest form."""

import re
from dataclasses import dataclass
from pathlib import Path

from bench.common import Command, Failure, Run, timed
from datasets.formats import murphi_text, promela_text
from datasets.system import System

COMPILE = ["cc", "-O3", "-march=native", "-w"]


@dataclass
class Verifier:
    command: Command
    folder: Path
    count: str  # A pattern for the number of states in its output.

    def seconds(self, states: int) -> float:
        run = timed(self.command, self.folder)
        found = re.search(self.count, run.output)
        if not found or int(found.group(1)) != states:
            raise Failure(f"{self.command[0]} did not count {states}:\n{run.output[-600:]}")
        slots = re.search(r"hash table is (\d+) slots", run.output)
        if slots and int(slots.group(1)) * 3 < states * 4:
            raise Failure(f"{self.command[0]} had to grow its table of {slots.group(1)} slots")
        return run.seconds


def _build(folder: Path, *commands: Command) -> None:
    for command in commands:
        run = timed(command, folder)
        if run.status != 0:
            raise Failure(f"{command[0]} failed: {run.output}{run.errors}")


def build_spin(system: System, states: int, folder: Path) -> Verifier:
    """Breadth first and exact, with no check of end states and a slot for every state."""
    (folder / "model.pml").write_text(promela_text(system))
    options = ["-DBFS", "-DSAFETY", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DNOCOMP", "-DMEMLIM=20000"]
    # -o2 keeps variables that are written and never read, which are part of the state.
    _build(folder, ["spin", "-o2", "-a", "model.pml"], [*COMPILE, *options, "-o", "pan", "pan.c"])
    return Verifier(
        [folder / "pan", "-E", "-n", f"-w{states.bit_length() + 1}"],
        folder,
        r"(\d+) states, stored",
    )


def build_spin_ltl(system: System, states: int, formula: str, fair: bool, folder: Path) -> Command:
    """Its nested depth-first search, with room for a path through this many states."""
    (folder / "model.pml").write_text(promela_text(system, fair) + f"ltl claim {{ {formula} }}\n")
    options = ["-DNOREDUCE", "-DNOBOUNDCHECK", "-DNFAIR=6", "-DMEMLIM=20000"]
    _build(folder, ["spin", "-o2", "-a", "model.pml"], [*COMPILE, *options, "-o", "pan", "pan.c"])
    sizes = [f"-w{states.bit_length() + 2}", f"-m{4 * states}"]
    return [folder / "pan", "-a", "-n", *sizes, *(["-f"] if fair else [])]


def spin_holds(run: Run) -> bool:
    errors = re.search(r"errors: (\d+)", run.output)
    if errors and errors[1] != "0":
        return False
    if not errors or re.search("depth too small|out of memory|MEMLIM bound", run.output):
        raise Failure(f"SPIN gave no answer:\n{run.output[-600:]}")
    return True


def build_rumur(system: System, states: int, threads: int, folder: Path) -> Verifier:
    """With no traces, no check for deadlock and a set that never has to grow."""
    (folder / "model.m").write_text(murphi_text(system))
    state_bytes = (sum(size.bit_length() for size in system.sizes.values()) + 7) // 8
    # Rumur divides this by the sizes of a pointer and a state, then rounds down to a power of two.
    capacity = (2 << (states * 4 // 3).bit_length()) * 8 * state_bytes * 3 // 4
    options = {
        "threads": threads,
        "set-capacity": capacity,
        "deadlock-detection": "off",
        "counterexample-trace": "off",
        "symmetry-reduction": "off",
        "scalarset-schedules": "off",
        "output": "model.c",
    }
    _build(
        folder,
        ["rumur", *(f"--{name}={value}" for name, value in options.items()), "model.m"],
        [*COMPILE, "-std=c11", "-fwhole-program", "-o", "verifier", "model.c", "-lpthread"],
    )
    return Verifier([folder / "verifier"], folder, r"(\d+) states, \d+ rules fired")
