"""Measures B machines against ProB and against their targets, and exits with 1 if it misses one."""

import json
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from bench.common import Failure, Json, Run, print_table
from bench.language import LanguageBench, make_parser
from bench.prob import AT_ITS_BEST, CHECKS, Prob, copied
from datasets.b_philosophers import write_philosophers

PEER_CASES = [
    "can-bus",
    "landing-gear",
    "nota",
    "train-small",
    "sort-1000",
    "puzzle8",
    "set-rel-laws",
    "lift-million",
]
ON_REQUEST = ["train-book"]  # Too slow for every run, and part of no target.
FLAT_CASES = ["can-bus", "landing-gear"]


@dataclass(frozen=True)
class Case:
    """An entry of the conformance suite."""

    entry: Json
    machine: Path

    @property
    def checks(self) -> list[str]:
        return [check for check in CHECKS if self.entry["options"].get(f"check_{check}", True)]

    @property
    def bounds(self) -> dict[str, int]:
        return {name: self.entry["options"][name] for name in ("minint", "maxint")}

    def verify(self, tool: str, verdict: str, states: int, transitions: int) -> None:
        got = {"verdict": verdict, "states": states, "transitions": transitions}
        for field, value in got.items():
            if self.entry[field] not in (None, value):
                wanted = self.entry[field]
                raise Failure(f"{self.entry['id']}: {tool} gave {field} {value}, not {wanted}")


@dataclass(frozen=True)
class Ratio:
    value: float
    lower_bound: bool  # ProB was stopped before it had finished.

    def __str__(self) -> str:
        return f"{'over ' if self.lower_bound else ''}{self.value:.1f}"


class Bench(LanguageBench):
    def our_run(self, case: Case) -> Run:
        flags = [f"--no-{check}" for check in CHECKS if check not in case.checks]
        flags += [f"--{name}={value}" for name, value in case.bounds.items()]
        run = self.ours(case.machine, "--no-ltl", *flags)
        result = run.json()
        if not result["complete"]:
            raise Failure(f"{case.entry['id']} was not explored to its end")
        case.verify("statewave", result["verdict"], result["states"], result["transitions"])
        return run

    def peer_seconds(self, prob: Prob, case: Case) -> float | None:
        """Of one run, since it takes minutes. None if it was stopped."""
        flags = [*AT_ITS_BEST]
        for name, value in case.bounds.items():
            flags += ["-p", name.upper(), str(value)]
        with copied(case.machine) as copy:
            answer = prob.check(copy, case.checks, *flags, limit=self.settings.peer_limit)
        if answer is None:
            return None
        verdict = "fail" if answer.violation else "pass"
        case.verify("ProB", verdict, answer.states, answer.transitions)
        return answer.seconds

    def peers(self, names: list[str]) -> None:
        folder = self.settings.conformance / "b"
        entries = {entry["id"]: entry for entry in json.loads((folder / "cases.json").read_text())}
        prob = Prob.from_options(self.settings)
        rows, ratios, shares = [], {}, {}
        for name in names:
            print(f"Measuring {name}", file=sys.stderr, flush=True)
            case = Case(entries[name], folder / entries[name]["files"][0])
            run = self.our_run(case)
            result = run.json()
            finished = self.peer_seconds(prob, case)
            seconds = finished or self.settings.peer_limit
            ratios[name] = Ratio(seconds / run.seconds, finished is None)
            shares[name] = result["evaluator"]["share"]
            rows.append(
                [name, f"{result['states']:,}", f"{result['transitions']:,}"]
                + [f"{run.seconds:.2f} s", f"{'' if finished else 'over '}{seconds:.1f} s"]
                + [str(ratios[name]), f"{shares[name]:.1%}"]
            )
        header = ["Model", "States", "Transitions", "statewave", f"ProB {prob.version()}"]
        print_table([*header, "Times ProB", "Evaluator's share"], rows)
        self.speed_targets([ratios[name] for name in PEER_CASES if name in ratios])
        for name in FLAT_CASES:
            if name in shares:
                text = f"{shares[name]:.1%} of the transitions of {name} need the evaluator"
                self.target(f"{text}, of under 10%", shares[name] < 0.1)

    def speed_targets(self, ratios: list[Ratio]) -> None:
        if not ratios:
            return
        # Of the ratios under the target, one that is exact decides the matter.
        least = min(ratios, key=lambda r: (r.lower_bound or r.value >= 5, r.value))
        self.target(f"{least} times ProB at the least, of 5", least.value >= 5, least.lower_bound)
        mean = Ratio(geometric_mean(r.value for r in ratios), any(r.lower_bound for r in ratios))
        text = f"{mean} times ProB by geometric mean"
        if len(ratios) == len(PEER_CASES):
            self.target(f"{text}, of 30", mean.value >= 30, mean.lower_bound)
        else:
            print(f"not judged: {text}, on {len(ratios)} of the {len(PEER_CASES)} models")


def main() -> int:
    usual = [*PEER_CASES, "philosophers"]
    parser = make_parser("bench/run-b", __doc__, usual + ON_REQUEST)
    parser.add_argument(
        "--peer-limit",
        type=float,
        metavar="SECONDS",
        help="stop ProB there, which gives a lower bound on the ratio",
    )
    settings = parser.parse_args()
    if settings.runs < 1 or (settings.peer_limit is not None and settings.peer_limit <= 0):
        parser.error("--runs and --peer-limit must be positive")
    names = list(dict.fromkeys(settings.only or usual))
    bench = Bench(settings)
    parts = []
    if cases := [name for name in names if name != "philosophers"]:
        parts.append(partial(bench.peers, cases))
    if "philosophers" in names:
        parts.append(partial(bench.against_network, "B", write_philosophers, 3))
    return bench.run(parts)


if __name__ == "__main__":
    sys.exit(main())
