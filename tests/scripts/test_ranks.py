"""Ranks under mpirun, on this machine alone, give the result of one process.

A sample of each conformance suite is compared. STATEWAVE_ALL_CASES=1 compares every case.
"""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from bench.common import CONFORMANCE, ROOT, check_command, timed
from datasets.b_philosophers import write_philosophers
from tests.scripts.support import PROGRAM, ScratchTest
from tests.scripts.test_checkpoint import (
    ALWAYS,
    await_save,
    findings,
    saved_bytes,
    write_protocol,
    write_script,
)

ALL_CASES = os.environ.get("STATEWAVE_ALL_CASES") == "1"
SUITES = ("bp", "lts", "b", "ifte", "csp", "csp-b", "rebeca")
SAMPLE = 4  # Cases of each suite.

# A search stops at a level that does not depend on the ranks, so larger cases are compared in part.
MOST_STATES = 300_000 if ALL_CASES else 30_000
MOST_SECONDS = 3 if ALL_CASES else 1  # A case that one process needs longer for is left out.

BUNDLED = (
    "protocols/cash-machine.bp",
    "protocols/cash-machine-fault.bp",
    "protocols/retry-for-ever.bp",
    "networks/link/link.exp",
    "networks/philosophers/table.exp",
    "b/queue-fault.mch",
    "b/store.mch b/store.csp",
    "csp/lock.csp",
    "safety/train-door/door.rebeca safety/train-door/door.property",
)


def on_ranks(count, command):
    settings = {
        "pml": "ob1",
        "btl": "self,vader",
        "mpi_yield_when_idle": "1",
        "odls_base_sigkill_timeout": "0",
    }
    flags = [word for setting in settings.items() for word in ("--mca", *setting)]
    anywhere = ["--oversubscribe", "--bind-to", "none", "--allow-run-as-root"]
    return ["mpirun", "-n", str(count), *anywhere, *flags, *command]


def find_ranks(launcher):
    """The ids of mpirun's children, by rank."""
    ranks = {}
    for children in Path(f"/proc/{launcher.pid}/task").glob("*/children"):
        for child in children.read_text().split():
            variables = Path(f"/proc/{child}/environ").read_bytes().split(b"\0")
            rank = dict(item.partition(b"=")[::2] for item in variables)[b"OMPI_COMM_WORLD_RANK"]
            ranks[int(rank)] = int(child)
    return ranks


def first_states(result):
    """Of the first search, since each assertion of a script has its own."""
    return result["checks"][0].get("states", result["states"])


def arguments_of(case):
    """Those of `statewave check`, for a case of a conformance suite."""
    options = case.get("options") or {}
    words = list(case["files"])
    for name, value in options.get("constants", {}).items():
        words += ["--define", f"{name}={value}"]
    if options.get("undefined_in_guard"):
        words += ["--undefined-guards", "false"]
    if "semantics" in options:
        words += ["--semantics", options["semantics"]]
    if "process" in options and not case.get("assertions"):
        words += ["--process", options["process"]]
    if "only_assertion_at_line" in options:
        words += ["--assertion-line", str(options["only_assertion_at_line"])]
    return words


@unittest.skipUnless(shutil.which("mpirun"), "there is no mpirun")
class RanksTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        if "built without MPI" in timed(on_ranks(2, [PROGRAM, "--version"]), timeout=300).errors:
            raise unittest.SkipTest("this build has no MPI")

    def assert_ranks_agree(self, command, whole, folder=None):
        for count in (1, 2, 3):
            run = timed(on_ranks(count, command), folder, timeout=300)
            self.assertEqual(findings(run), findings(whole), f"{count} ranks: {run.errors}")
            if count > 1 and run.json()["states"] != 0:
                self.assertEqual(len(run.json()["ranks"]), count)

    def test_bundled_models(self):
        for files in BUNDLED:
            with self.subTest(files):
                command = [PROGRAM, "check", *files.split(), "--json", "--keep-going"]
                self.assert_ranks_agree(command, timed(command, ROOT / "models"), ROOT / "models")

    @unittest.skipUnless(CONFORMANCE.is_dir(), "there is no ../shared/conformance")
    def test_conformance_models(self):
        for suite in SUITES:
            folder = CONFORMANCE / suite
            cases = json.loads((folder / "cases.json").read_text())
            cases = [case for case in cases if case["verdict"] != "error"]
            compared = cut = 0
            for case in cases[:: 1 if ALL_CASES else len(cases) // SAMPLE]:
                command = [PROGRAM, "check", *arguments_of(case), "--json", "--keep-going"]
                command += ["--backend", "cpu", "--max-states", str(MOST_STATES)]
                whole = timed([*command, "--time-limit", str(MOST_SECONDS)], folder)
                result = json.loads(whole.output)
                if result["verdict"] == "error" or result.get("stopped") == "time-limit":
                    continue
                with self.subTest(f"{suite}/{case['id']}"):
                    self.assert_ranks_agree(command, whole, folder)
                compared += 1
                cut += result.get("stopped") == "max-states"
            print(f"{suite}: {compared} of {len(cases)} compared, {cut} in part", flush=True)
            self.assertGreater(compared, 0, suite)

    def test_a_rank_that_is_killed_fails_the_run(self):
        for number in (signal.SIGKILL, signal.SIGTERM):
            for victim in (0, 2):
                with self.subTest(signal=number.name, rank=victim):
                    saved = self.scratch / f"{number.name}-{victim}"
                    flags = ("--memory", "512M", "--checkpoint", saved, *ALWAYS)
                    command = on_ranks(3, self.endless_command(*flags))
                    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
                    with subprocess.Popen(command, text=True, **pipes) as launcher:
                        try:
                            await_save(launcher, saved, {})
                            os.kill(find_ranks(launcher)[victim], number)
                            output = launcher.communicate(timeout=300)[0]
                        finally:
                            launcher.terminate()
                    self.assertNotRegex(output, r"\bpass\b")
                    if number == signal.SIGKILL:
                        self.assertEqual(launcher.returncode, 128 + number, output)
                    else:
                        self.assertEqual(launcher.returncode, 3, output)
                        self.assertIn('"stopped": "interrupt"', output)
                    self.assertTrue(saved_bytes(saved))

    def test_a_checkpoint_moves_between_rank_counts(self):
        for write, size in ((write_protocol, 7), (write_philosophers, 9), (write_script, 8)):
            with self.subTest(write.__name__):
                model = write(size, self.scratch)
                whole = self.check(model)
                states = first_states(whole.json())
                saved = self.scratch / write.__name__
                command = check_command(PROGRAM, model, "--checkpoint", saved)
                reached = 0
                for count, share in ((2, 10), (1, 3), (3, 2)):
                    limited = [*command, "--max-states", str(states // share)]
                    result = timed(on_ranks(count, limited), timeout=300).json()
                    self.assertEqual(result["stopped"], "max-states")
                    self.assertGreaterEqual(result["resumed_states"], reached)
                    reached = first_states(result)
                run = timed(on_ranks(2, command), timeout=300)
                self.assertGreaterEqual(run.json()["resumed_states"], reached)
                self.assertGreater(reached, states // 10)
                self.assertEqual(findings(run), findings(whole))
