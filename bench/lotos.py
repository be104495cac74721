"""Measures LOTOS and --compositional against their targets, and exits with 1 if it misses one."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from bench.common import ROOT, Failure, Member, print_table
from bench.harness import base_parser
from bench.language import LanguageBench

BEEM_PHILOSOPHERS = Member("philosophers", 15)
MOST_SECONDS = 10
MIB = 2**20


@dataclass(frozen=True)
class Hierarchy:
    """A bundled network with a constant N."""

    name: str
    properties: str
    verdicts: list[str]
    flat_states: Callable[[int], int]
    sizes: list[int]


HIERARCHIES = [
    Hierarchy("chain", "delivery.mcl", ["pass"], lambda n: int(3**n), [32, 40, 100]),
    Hierarchy(
        "scheduler", "order.props", ["pass", "pass", "fail"], lambda n: 3 * n << (n - 1), [50, 500]
    ),
]


class Bench(LanguageBench):
    def philosophers(self) -> None:
        folder = self.settings.conformance
        written = folder / "lotos" / "specs" / "phils15.lotos"
        network = folder / "lts" / "beem" / "phils.6" / "phils.6.exp"
        self.compare_files("LOTOS", BEEM_PHILOSOPHERS, written, network, 2)

    def compositional(self) -> None:
        rows = []
        for hierarchy in HIERARCHIES:
            folder = ROOT / "models" / "networks" / hierarchy.name
            model = folder / f"{hierarchy.name}.exp"
            flat = self.ours(model, "--define", "N=8", runs=1).json()
            if flat["states"] != hierarchy.flat_states(8):
                raise Failure(f"{hierarchy.name}-8 has {flat['states']} states")
            for size in hierarchy.sizes:
                name = f"{hierarchy.name}-{size}"
                properties = str(folder / hierarchy.properties)
                run = self.ours(model, properties, "--compositional", "--define", f"N={size}")
                result = run.json()
                verdicts = [check["verdict"] for check in result["checks"]]
                if verdicts != hierarchy.verdicts:
                    raise Failure(f"{name} gave {verdicts}")
                rows.append([name, f"{hierarchy.flat_states(size):.1e}", f"{result['states']:,}"])
                rows[-1] += [f"{run.seconds:.2f} s", f"{result['peak_bytes'] / MIB:.0f} MiB"]
                text = f"{name} takes {run.seconds:.2f} s, of at most {MOST_SECONDS}"
                self.target(text, run.seconds <= MOST_SECONDS)
        print_table(["Model", "Flat states", "States searched", "Time", "Memory"], rows)


def main() -> int:
    parts = ["philosophers", "compositional"]
    settings = base_parser("bench/run-lotos", __doc__, parts).parse_args()
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
