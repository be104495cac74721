"""Measures Rebeca models against their targets, and exits with 1 if it misses one.

RMC, the checker inside Afra, has no package, so the comparison is indirect: its time for each model
is known as a multiple of SPIN's on 14 philosophers, and SPIN runs here.
"""

import json
import sys
from statistics import geometric_mean

from bench.common import Failure, print_table
from bench.harness import Harness, base_parser
from bench.language import PHILOSOPHERS
from bench.peers import build_spin
from datasets.families import FAMILIES

# RMC 2.14, without its compiling and the property files: its share of SPIN's time, and its bytes.
RMC = {
    "two-phase-commit": (0.30, 0.3e9),
    "ticket-service-7": (0.44, 1.1e9),
    "online-retail": (1.3, 1.0e9),
}


class Bench(Harness):
    def yardstick(self) -> float:
        folder = PHILOSOPHERS.write(self.scratch).parent
        system = FAMILIES[PHILOSOPHERS.family].build(PHILOSOPHERS.size)
        spin = build_spin(system, PHILOSOPHERS.states, folder)
        return min(spin.seconds(PHILOSOPHERS.states) for _ in range(max(self.settings.runs, 1)))

    def rmc(self) -> None:
        folder = self.settings.conformance / "rebeca"
        cases = {case["id"]: case for case in json.loads((folder / "cases.json").read_text())}
        spin = self.yardstick()
        print(f"SPIN took {spin:.1f} s on {PHILOSOPHERS}")
        rows, ratios, shares = [], [], []
        for name, (of_spin, memory) in RMC.items():
            case = cases[name]
            run = self.ours(folder / case["files"][0])
            result = run.json()
            if (result["verdict"], result["states"]) != (case["verdict"], case["states"]):
                raise Failure(f"{name} gave {result['verdict']} with {result['states']} states")
            ratios.append(of_spin * spin / run.seconds)
            shares.append(result["peak_bytes"] / memory)
            rows.append([name, f"{result['states']:,}", f"{run.seconds:.2f} s"])
            rows[-1] += [f"{of_spin * spin:.1f} s", f"{ratios[-1]:.0f}"]
            rows[-1] += [f"{result['peak_bytes'] / 1e6:.0f} MB", f"{shares[-1]:.0%}"]
            rows[-1] += [f"{result['evaluator']['share']:.1%}"]
        header = ["Model", "States", "statewave", "RMC, inferred", "Times RMC", "Memory"]
        print_table([*header, "Of RMC's", "Evaluator's share"], rows)
        mean = geometric_mean(ratios)
        self.target(f"{mean:.0f} times RMC by geometric mean, indirectly, of 10", mean >= 10)
        self.target(f"at most {max(shares):.0%} of RMC's memory, of 20%", max(shares) <= 0.2)


def main() -> int:
    parts = ["rmc"]
    settings = base_parser("bench/run-rebeca", __doc__, parts).parse_args()
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
