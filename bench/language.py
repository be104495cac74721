"""What the benchmarks of the modelling languages share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from bench.common import Member, print_table
from bench.harness import Harness, base_parser
from bench.prob import Prob

PHILOSOPHERS = Member("philosophers", 14)


def make_parser(program: str, description: str | None, parts: list[str]) -> argparse.ArgumentParser:
    parser = base_parser(program, description, parts)
    Prob.add_options(parser)
    return parser


class LanguageBench(Harness):
    def against_network(self, language: str, write: Callable[[int, Path], Path], most: int) -> None:
        network = PHILOSOPHERS.write(self.scratch)
        written = write(PHILOSOPHERS.size, network.parent)
        self.compare_files(language, PHILOSOPHERS, written, network, most)

    def compare_files(
        self, language: str, member: Member, model: Path, network: Path, most: int
    ) -> None:
        written, as_network = self.ours(model), self.ours(network)
        for run in (written, as_network):
            member.verify(run.json())
        ratio = written.seconds / as_network.seconds
        row = [str(member), f"{member.states:,}", f"{member.transitions:,}"]
        row += [f"{written.seconds:.2f} s", f"{as_network.seconds:.2f} s", f"{ratio:.2f}"]
        header = ["Model", "States", "Transitions", f"In {language}", "As a network", "Ratio"]
        print_table(header, [row])
        text = f"{language} takes {ratio:.2f} times the network's time, of at most {most}"
        self.target(text, ratio <= most)
