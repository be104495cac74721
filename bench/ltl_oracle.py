"""Compares LTL verdicts with ProB's, on random formulas and on machines' own assertions."""

import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench.common import Command, Failure, check_command, timed
from bench.prob import NO_CUT_OFF, Prob, copied
from datasets.random_machines import Machine

ASSERTING = ["scheduler", "Microwave", "HappyNumbers", "Cruise_finite1"]
FORMULAS = 15  # For each random machine.
PATIENCE = 60  # Seconds of ProB for one machine.
FAULTS = {"well-definedness", "precondition", "assertion"}  # ProB's search goes astray at these.


def random_formula(rng: random.Random, operations: list[str], predicates: list[str]) -> str:
    def part(depth: int) -> str:
        if depth == 0:
            operation = rng.choice(operations)
            predicate = f"{{{rng.choice(predicates)}}}"
            atoms = [f"[{operation}]", f"e({operation})", predicate] * 3
            return rng.choice([*atoms, "deadlock", "sink"])
        if rng.random() < 0.55:
            return f"{rng.choice('G G G F F F X not Y O H'.split())}({part(depth - 1)})"
        operator = rng.choice("& or or => => U W R S T".split())
        return f"({part(depth - 1)}) {operator} ({part(rng.randrange(depth))})"

    formula = part(rng.randint(1, 3))
    fairness = ["WEF", *(f"{kind}({rng.choice(operations)})" for kind in ("WF", "SF"))]
    return f"{rng.choice(fairness)} => (G F ({formula}))" if rng.random() < 0.3 else formula


def questions(conformance: Path, seeds: int) -> Iterator[tuple[Path, list[str]]]:
    for name in ASSERTING:
        machine = conformance / "b" / f"{name}.mch"
        if not machine.is_file():
            print(f"skipped: {machine} is missing")
            continue
        text = machine.read_text(errors="replace")
        yield machine, re.findall(r'^\s*ASSERT_LTL\w* == "(.*?)"', text, re.M)
    for seed in range(seeds):
        made, rng = Machine(seed, False), random.Random(seed)
        files = made.files("Random")
        operations = re.findall(r"\b(op\d+)(?:\(.*\))? =", files["Random"])
        predicates = [f"{v.name} = {rng.choice(v.domain.values)}" for v in made.variables]
        predicates += [f"{v.name} = {v.initial}" for v in made.variables]
        with tempfile.TemporaryDirectory(suffix=f"-seed-{seed}") as folder:
            for name, text in files.items():
                Path(folder, f"{name}.mch").write_text(text, encoding="utf-8")
            formulas = [random_formula(rng, operations, predicates) for _ in range(FORMULAS)]
            yield Path(folder, "Random.mch"), formulas


def prob_verdicts(prob: Prob, machine: Path, formulas: list[str]) -> list[str]:
    """Gives `pass`, `fail` or `crash` for each formula."""
    flags = [word for formula in formulas for word in ("-ltlformula", formula)]
    with copied(machine) as copy:
        command: Command = [prob.program, copy, "-ltllimit", "-1", *NO_CUT_OFF, *flags]
        run = timed(command, copy.parent, PATIENCE)
    if run.status < 0:  # A signal also loses the verdicts that ProB had not yet flushed.
        if len(formulas) == 1:
            return ["crash"]
        return [prob_verdicts(prob, machine, [formula])[0] for formula in formulas]
    # The lines of ProB's C library may land in the middle of a verdict.
    found = re.findall(r"Formula (TRUE|FALSE)\.", re.sub(r"LTL model checking.*\n", "", run.output))
    if len(found) != len(formulas):
        raise Failure(f"ProB did not decide every formula for {machine}: {run.errors[-600:]}")
    return ["pass" if word == "TRUE" else "fail" for word in found]


def compare_with_prob(prob: Prob, program: Path, conformance: Path, seeds: int) -> Counter[str]:
    """Counts the formulas that pass and that fail in both, and those that differ."""
    counts: Counter[str] = Counter()
    for machine, formulas in questions(conformance, seeds):
        flags = [f"--ltl={formula}" for formula in formulas]
        checks = timed(check_command(program, machine, *flags)).json()["checks"]
        if any(check["kind"] in FAULTS and check["verdict"] == "fail" for check in checks):
            counts["faulty machines left out"] += 1
            continue
        ours = [check["verdict"] for check in checks if check["kind"] == "ltl"]
        try:
            theirs = prob_verdicts(prob, machine, formulas)
        except subprocess.TimeoutExpired:
            counts["machines that ProB did not finish"] += 1
            continue
        counts["machines"] += 1
        for formula, verdict, expected in zip(formulas, ours, theirs, strict=True):
            if expected not in (verdict, "crash"):  # Earlier formulas may sway ProB's answer.
                expected = prob_verdicts(prob, machine, [formula])[0]
                counts["asked again alone"] += 1
            if expected == "crash":
                counts["formulas that crash ProB"] += 1
                print(f"ProB crashes on {machine}: {formula}: {verdict}", flush=True)
                continue
            counts[verdict if verdict == expected else "differ"] += 1
            if verdict != expected:
                print(f"DIFFERS {machine}: {formula}: {verdict}, ProB {expected}", flush=True)
    return counts
