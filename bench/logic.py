"""Measures temporal properties against their targets, and exits with 1 if it misses one."""

import sys
from dataclasses import dataclass

from bench.common import Failure, Member, print_table, timed
from bench.harness import Harness, base_parser
from bench.ltl_oracle import compare_with_prob
from bench.peers import build_spin_ltl, spin_holds
from bench.prob import Prob
from datasets.families import FAMILIES

PHILOSOPHERS = Member("philosophers", 14)


@dataclass(frozen=True)
class Response:
    """That one move of philosopher 0 is followed by another."""

    name: str
    trigger: str
    answer: str
    claim: str  # The same for SPIN, whose formulas are about states.
    fair: bool
    holds: bool

    def notations(self) -> dict[str, str]:
        texts = {
            "ltl": f"G ([{self.trigger}] => F [{self.answer}])",
            "props": f"{self.trigger} leads to {self.answer}",
            "mcl": f'[true* . "{self.trigger}"] mu X . (<true> true and [not "{self.answer}"] X)',
        }
        return {kind: text for kind, text in texts.items() if kind != "mcl" or not self.fair}


RESPONSES = [
    Response(name, "take_right0", "drop_left0", claim, fair, fair)
    for claim in ["[] (philosopher0 == 2 -> <> (philosopher0 == 3))"]
    for name, fair in (("fails", False), ("holds if fair", True))
]


class Bench(Harness):
    def response(self) -> None:
        model = PHILOSOPHERS.write(self.scratch)
        plain = self.ours(model, "--no-deadlock")
        PHILOSOPHERS.verify(plain.json())
        rows, costs, sizes = [], [], []
        for response in RESPONSES:
            spin = self.spin_seconds(response)
            for kind, text in response.notations().items():
                file = model.with_suffix(f".{kind}")
                file.write_text(text)
                flags = ["--ltl", text] if kind == "ltl" else [str(file)]
                run = self.ours(model, *flags, *(["--fair"] if response.fair else []))
                result = run.json()
                PHILOSOPHERS.verify(result)
                if (result["verdict"] == "pass") != response.holds:
                    raise Failure(f"{text} has the wrong verdict")
                costs.append(run.seconds / plain.seconds)
                sizes.append(result["peak_bytes"] / PHILOSOPHERS.transitions)
                rows.append(
                    [f"{response.name}, {kind}", f"{run.seconds:.2f} s", f"{costs[-1]:.1f}"]
                    + [f"{sizes[-1]:.1f}", f"{spin:.2f} s", f"{spin / run.seconds:.2f}"]
                )
        print(f"\nPlain exploration of {PHILOSOPHERS}: {plain.seconds:.2f} s")
        header = "Response, statewave, Times plain, Bytes a transition, SPIN, Times SPIN"
        print_table(header.split(", "), rows)
        self.target(f"at most {max(costs):.1f} times plain exploration, of 5", max(costs) <= 5)
        self.target(f"at most {max(sizes):.1f} bytes a transition, of 16", max(sizes) <= 16)

    def spin_seconds(self, response: Response) -> float:
        folder = self.scratch / str(PHILOSOPHERS)
        system = FAMILIES[PHILOSOPHERS.family].build(PHILOSOPHERS.size)
        # It stops at a counterexample, so large tables would only cost it their allocation.
        states = PHILOSOPHERS.states if response.holds else 100_000
        command = build_spin_ltl(system, states, response.claim, response.fair, folder)
        run = timed(command, folder)
        if spin_holds(run) != response.holds:
            raise Failure(f"SPIN disagrees about the response that {response.name}")
        return run.seconds

    def prob(self) -> None:
        prob = Prob.from_options(self.settings)
        program = self.settings.build / "statewave"
        verdicts = compare_with_prob(prob, program, self.settings.conformance, self.settings.seeds)
        self.target(f"ProB's LTL verdicts: {dict(verdicts)}", verdicts["differ"] == 0)


def main() -> int:
    parts = ["response", "prob"]
    parser = base_parser("bench/run-logic", __doc__, parts)
    parser.add_argument("--seeds", type=int, default=40, help="how many random machines")
    Prob.add_options(parser)
    settings = parser.parse_args()
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
