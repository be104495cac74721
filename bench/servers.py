"""Measures ranks, a search in little memory and checkpoints. Exits with 1 if a target is missed."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.common import MPIRUN, Command, Failure, Member, Run, check_command
from bench.common import print_table, timed
from bench.harness import Harness, base_parser

SHARED_MODELS = [Member("philosophers", 16), Member("pipeline", 16)]
CRAMPED_MODELS = [Member("philosophers", 17), Member("pipeline", 17)]
ANDERSON_STATES = 538_699_029


def quickest(commands: Sequence[Command], runs: int, folder: Path | None = None) -> list[Run]:
    """The commands take turns, so that a slow spell of the machine falls on all alike.

    The folder is removed before each.
    """
    best: list[Run] = []
    for turn in range(runs * len(commands)):
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        run = timed(commands[turn % len(commands)])
        if turn < len(commands):
            best.append(run)
        elif run.seconds < best[turn % len(commands)].seconds:
            best[turn % len(commands)] = run
    return best


class Bench(Harness):
    def command(self, model: Path, threads: int, *flags: str) -> Command:
        flags += ("--backend", "cpu", "--threads", str(threads), "--no-deadlock")
        return check_command(self.settings.build / "statewave", model, *flags)

    def ranks(self) -> None:
        rows = []
        for member in SHARED_MODELS:
            alone = self.command(member.write(self.scratch), 1)
            commands = [[*MPIRUN, "-n", count, *alone] for count in ("1", "2")]
            one, two = quickest(commands, self.settings.runs)
            eight = timed([*MPIRUN, "-n", "8", *alone])
            for run in (one, two, eight):
                member.verify(run.json())
            speed = one.seconds / two.seconds
            memory = max(rank["peak_bytes"] for rank in two.json()["ranks"])
            memory /= one.json()["peak_bytes"]
            sent = (sum(rank["sent_bytes"] for rank in run.json()["ranks"]) for run in (two, eight))
            rows.append(
                [str(member), f"{one.seconds:.2f} s", f"{two.seconds:.2f} s", f"{speed:.2f}"]
                + [f"{memory:.0%}", *(f"{size / member.transitions:.2f}" for size in sent)]
            )
            self.target(f"{member}: two ranks are {speed:.2f} times as fast, of 1.4", speed >= 1.4)
            self.target(f"{member}: each has {memory:.0%} of the memory, of 60%", memory <= 0.6)
        header = "Model, One rank, Two ranks, Speed-up, Memory of each"
        header += ", Bytes a transition on 2, On 8"
        print_table(header.split(", "), rows)

    def storage(self) -> None:
        rows = []
        saved = self.scratch / "checkpoint"
        for member in CRAMPED_MODELS:
            model = member.write(self.scratch)
            variants = [(), ("--memory", str(8 * member.states))]
            variants.append(("--checkpoint", str(saved), "--checkpoint-every", "1"))
            commands = [self.command(model, self.settings.threads, *flags) for flags in variants]
            free, cramped, saving = runs = quickest(commands, self.settings.runs, saved)
            for run in runs:
                member.verify(run.json())
            size = cramped.json()["peak_bytes"] / member.states
            loss = cramped.seconds / free.seconds - 1
            rows.append(
                [str(member), f"{free.seconds:.1f} s"]
                + [f"{free.json()['peak_bytes'] / member.states:.1f}", f"{cramped.seconds:.1f} s"]
                + [f"{size:.1f}", f"{saving.seconds:.1f} s"]
            )
            self.target(f"{member}: {size:.1f} bytes a state, of 8", size <= 8)
            self.target(f"{member}: which takes {loss:+.0%} of time, of +10%", loss <= 0.1)
        header = "Model, Time, Bytes a state, With --memory, Bytes a state, With --checkpoint"
        print_table(header.split(", "), rows)

    def anderson(self) -> None:
        model = self.settings.conformance / "lts" / "beem" / "anderson.8" / "anderson.8.exp"
        if not model.is_file():
            print(f"skipped: anderson.8, since {model} is missing")
            return
        rows = []
        for flags in ((), ("--memory", "4G")):
            run = self.ours(model, *flags, runs=1)
            result = run.json()
            if not result["complete"] or result["states"] != ANDERSON_STATES:
                raise Failure(f"anderson.8 gave {result['states']} states")
            rows.append(
                [" ".join(("anderson.8", *flags)), f"{result['states']:,}"]
                + [f"{result['transitions']:,}", f"{run.seconds:.0f} s"]
                + [f"{result[f'{part}_bytes'] / ANDERSON_STATES:.1f}" for part in ("peak", "set")]
            )
        print_table("Model, States, Transitions, Time, Bytes a state, In the set".split(", "), rows)


def main() -> int:
    parts = ["ranks", "storage", "anderson"]
    settings = base_parser("bench/run-servers", __doc__, parts).parse_args()
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
