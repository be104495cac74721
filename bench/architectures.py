"""Measures architectures against ProB and their targets, and exits with 1 if it misses one."""

import re
import sys
from pathlib import Path

from bench.common import ROOT, Failure, Run, print_table, timed
from bench.harness import Harness
from bench.language import make_parser
from bench.prob import AT_ITS_BEST, CHECKS, Prob

BANKING = ROOT / "models" / "banking" / "banking.ifte"
TRADING = ROOT / "models" / "trading" / "trading.fractal"
OPENED = {"0": "none", "3": "accountOps_Business_conn,accounts_Mgr_1,accounts_Mgr_2", "33": "all"}
ELEMENTS = 33
PATIENCE = 600  # Seconds for ProB.

# A client, a connector that fails over, and two copies of a store that may forget an exception.
SMALL = """
opened = ["main", "spare"]
exceptions = {{ full = [], down = [], corrupt = [] }}
interfaces = {{ Store = ["full", "down"] }}
clients.user.calls = ["link"]
components.spare.like = "main"
[connectors.link]
provides = ["Store"]
calls = ["main"]
replicas = ["main", "spare"]
masks = ["down"]
[components.main]
provides = ["Store"]
raises = ["full", "down", "corrupt"]
{}
"""
SMALL_VARIANTS = {
    "sound": 'masks = ["corrupt"]',
    "forgotten": "retries = false",
    "forgotten, with retries": "",
    "undeclared": 'signals = ["full", "down", "corrupt"]',
}


def with_whole_bus(desk: Path, scratch: Path) -> Path:
    """The conformance suite's cash desk, with the bus as it was published."""
    sections = re.split(r"(?m)^#eop$", desk.read_text())
    sections[2] = "\n" + (desk.parent / "cashdesk-bus.bp").read_text()
    scratch.mkdir(parents=True, exist_ok=True)
    whole = scratch / desk.name
    whole.write_text("#eop".join(sections))
    return whole


def branches(count: int) -> str:
    """Banks side by side, each with its own clients and elements."""
    text = BANKING.read_text().split("[properties]")[0]
    head, rest = text[: text.index("[clients.")], text[text.index("[clients."):]
    names = "|".join(re.findall(r"(?m)^\[\w+\.(\w+)\]", rest))
    return head + "".join(re.sub(rf"\b({names})\b", rf"\1_{n}", rest) for n in range(count))


class Bench(Harness):
    def generate(self, model: Path, *flags: str) -> tuple[Path, Path]:
        program = self.settings.build / "statewave"
        run = timed([program, "generate", model, "-o", self.scratch, "--force", "--json", *flags])
        machine, script = map(Path, run.json()["files"])
        return machine, script

    def small(self) -> None:
        prob = Prob.from_options(self.settings)
        model = self.scratch / "small.ifte"
        self.scratch.mkdir(parents=True, exist_ok=True)
        rows = []
        for name, line in SMALL_VARIANTS.items():
            model.write_text(SMALL.format(line))
            result = self.ours(model, "--component", "/").json()
            failed = {c["name"].split()[0] for c in result["checks"] if c["verdict"] == "fail"}
            rows.append([name, ", ".join(sorted(failed)) or "none", str(result["states"])])
            for file in self.generate(model):
                whole = prob.check(file, [])
                stuck = prob.check(file, ["deadlock"])
                if whole is None or stuck is None:
                    raise Failure(f"ProB did not finish {file}")
                theirs = {"4.1"} if stuck.violation else set()
                ctl = timed([prob.program, file, "-ctlformula", "AG EF e(Stop)"], file.parent)
                theirs |= set() if "Formula TRUE" in ctl.output else {"Stop"}
                if file.suffix == ".mch":
                    wrong = prob.check(file, ["invariant"])
                    theirs |= {"5.4"} if wrong is None or wrong.violation else set()
                    counts = whole.states, whole.transitions
                    is_equal = counts == (result["states"], result["transitions"])
                    self.target(f"{name}: ProB counts the same in B", is_equal)
                else:
                    refined = timed([prob.program, file, "-assertions"], file.parent)
                    refines = f"false/{int('4.1' in theirs)},unknown/0]"
                    theirs |= set() if refines in refined.output else {"5.4"}
                same = theirs == failed & {"4.1", "Stop", "5.4"}
                self.target(f"{name}: ProB's verdicts on {file.suffix} are the same", same)
                rows[-1].append(str(whole.states))
        print_table(["Variant", "Fails", "States", "ProB's, in B", "ProB's, in CSP-M"], rows)

    def banking(self) -> None:
        prob = Prob.from_options(self.settings)
        rows = []
        seconds = {}
        for count, names in OPENED.items():
            flags = "--define", f"opened={names}"
            ours = self.ours(BANKING, *flags)
            states = self.ours(BANKING, *flags, "--component", "/", runs=1).json()["states"]
            machine = self.generate(BANKING, *flags)[0]
            answer = prob.check(machine, list(CHECKS), *AT_ITS_BEST, limit=PATIENCE)
            if ours.status != 0 or (answer and (answer.violation or answer.states != states)):
                raise Failure(f"with {count} opened: {states} states, and ProB gave {answer}")
            seconds[count] = ours.seconds, answer.seconds if answer else PATIENCE
            theirs = f"{answer.seconds:.1f} s" if answer else f"over {PATIENCE} s"
            rows.append([count, f"{states:,}", f"{ours.seconds:.2f} s", theirs])
        print_table(["Opened", "States", "statewave", f"ProB {prob.version()}"], rows)
        ratio = seconds["3"][1] / seconds["33"][0]
        self.target(f"33 opened are {ratio:.0f} times as fast as ProB's 3", ratio > 1)

    def passing(self, model: Path, *flags: str, runs: int | None = None) -> list[str]:
        run: Run = self.ours(model, *flags, runs=runs)
        if run.status != 0:
            raise Failure(f"{model} gave {run.json()['verdict']}")
        return [f"{run.json()['states']:,}", f"{run.seconds:.2f} s"]

    def elements(self) -> None:
        model = self.scratch / "branches.ifte"
        self.scratch.mkdir(parents=True, exist_ok=True)
        rows = []
        for count in (1, 2, 4, 8, 16):
            model.write_text(branches(count))
            rows.append([str(ELEMENTS * count), *self.passing(model)])
        print_table(["Elements, all opened", "States in all searches", "Time"], rows)

    def desks(self) -> None:
        rows = []
        for count in range(1, 5):
            flags = "--define", f"desks={count}"
            rows.append([str(count), *self.passing(TRADING, *flags, runs=1)])
            rows[-1] += self.passing(TRADING, *flags, "--flat", runs=1) if count < 4 else ["", ""]
        print_table(["Desks", "States, by levels", "Time", "States, flat", "Time"], rows)
        self.target("a flat system of 100 million states", int(rows[2][3].replace(",", "")) > 1e8)

    def bus(self) -> None:
        split = self.settings.conformance / "bp" / "cocome" / "cashdesk.bp"
        whole = with_whole_bus(split, self.scratch)
        rows = [["By hand", *self.passing(split)], ["In one piece", *self.passing(whole)]]
        print_table(["The cash desk's bus", "States", "Time"], rows)


def main() -> int:
    parts = ["small", "banking", "elements", "desks", "bus"]
    settings = make_parser("bench/run-architectures", __doc__, parts).parse_args()
    bench = Bench(settings)
    return bench.run(getattr(bench, part) for part in settings.only or parts)


if __name__ == "__main__":
    sys.exit(main())
