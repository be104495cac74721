"""Measures the CPU search against its targets, and exits with 1 if it misses one."""

import sys
from pathlib import Path
from statistics import geometric_mean

from bench.common import Failure, Member, print_table, timed
from bench.harness import Harness, base_parser
from bench.peers import build_rumur, build_spin
from datasets.families import FAMILIES

PEER_MODELS = [Member("philosophers", 15), Member("pipeline", 15), Member("token-ring", 17)]
BEEM_MODELS = ["peterson.7", "szymanski.5", "lamport.8"]
# Within a family, each has about ten times the transitions of the one before.
SCALING_MODELS = [
    [Member("philosophers", size) for size in (13, 15, 17)],
    [Member("pipeline", size) for size in (13, 15, 17)],
    [Member("token-ring", size) for size in (17, 20)],
]


class Bench(Harness):
    def peers(self) -> None:
        rows, over_spin, over_rumur = [], [], []
        for member in PEER_MODELS:
            model = member.write(self.scratch)
            system = FAMILIES[member.family].build(member.size)
            verifiers = (
                build_spin(system, member.states, model.parent),
                build_rumur(system, member.states, self.settings.threads, model.parent),
            )
            spin, rumur = (
                min(verifier.seconds(member.states) for _ in range(self.settings.runs))
                for verifier in verifiers
            )
            run = self.ours(model)
            member.verify(run.json())
            over_spin.append(spin / run.seconds)
            over_rumur.append(rumur / run.seconds)
            rows.append(
                [str(member), f"{member.states:,}", f"{member.transitions:,}"]
                + [f"{seconds:.2f} s" for seconds in (run.seconds, spin, rumur)]
                + [f"{over_spin[-1]:.1f}", f"{over_rumur[-1]:.1f}"]
            )
        header = "Model, States, Transitions, statewave, SPIN, Rumur, Times SPIN, Times Rumur"
        print_table(header.split(", "), rows)
        for name, ratios, least in (("SPIN", over_spin, 30), ("Rumur", over_rumur, 10)):
            mean = geometric_mean(ratios)
            self.target(f"{mean:.1f} times {name} by geometric mean, of {least}", mean >= least)

    def ceiling(self) -> None:
        if not self.settings.beem.is_dir():
            print(f"skipped: the share of the ceiling, since {self.settings.beem} is missing")
            return
        rows, shares = [], []
        probe = [self.settings.build / "ceiling", str(self.settings.threads)]
        for name in BEEM_MODELS:
            run = self.ours(self.settings.beem / name / f"{name}.exp")
            reads = timed(probe).json()["reads_per_second"]
            result = run.json()
            if not result["complete"]:
                raise Failure(f"{name} was not explored to its end")
            rate = result["transitions"] / run.seconds
            shares.append(rate / reads)
            rows.append(
                [name, f"{result['states']:,}", f"{run.seconds:.2f} s", f"{rate / 1e6:.0f} M"]
                + [f"{reads / 1e6:.0f} M", f"{shares[-1]:.1%}"]
                + [f"{result['peak_bytes'] / result['states']:.1f}"]
            )
        header = "Model, States, Time, Transitions/s, Random reads/s, Share, Bytes a state"
        print_table(header.split(", "), rows)
        self.target(f"at least {min(shares):.1%} of the ceiling, of 15%", min(shares) >= 0.15)

    def scaling(self) -> None:
        rows = []
        growths: list[float] = []
        footprints: dict[int, list[float]] = {32: [], 40: []}
        for members in SCALING_MODELS:
            earlier = None
            for member in members:
                run = self.ours(member.write(self.scratch))
                result = run.json()
                member.verify(result)
                footprint = result["peak_bytes"] / member.states
                if member.states > 10_000_000:
                    footprints[32 if result["model"]["state_bits"] <= 64 else 40].append(footprint)
                cost = run.seconds / member.transitions
                if earlier:
                    growths.append(10 * cost / earlier)
                rows.append(
                    [str(member), f"{member.states:,}", f"{member.transitions:,}"]
                    + [f"{run.seconds:.2f} s", f"{growths[-1]:.1f}" if earlier else ""]
                    + [f"{footprint:.1f}"]
                )
                earlier = cost
        header = "Model, States, Transitions, Time, Time for 10x the transitions, Bytes a state"
        print_table(header.split(", "), rows)
        self.target(f"at most {max(growths):.1f} times the time, of 15", max(growths) <= 15)
        for limit, sizes in footprints.items():
            self.target(f"at most {max(sizes):.1f} bytes a state, of {limit}", max(sizes) <= limit)


def main() -> int:
    parts = ["peers", "ceiling", "scaling"]
    parser = base_parser("bench/run", __doc__, parts)
    parser.add_argument("--beem", type=Path, help="by default lts/beem in the conformance folder")
    settings = parser.parse_args()
    settings.beem = settings.beem or settings.conformance / "lts" / "beem"
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
