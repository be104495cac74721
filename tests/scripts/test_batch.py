"""statewave batch, with real jobs."""

import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

from bench.common import ROOT, Member, timed
from tests.scripts.support import PROGRAM, ScratchTest

RING = """include "size.csp"
channel at : {0..N}
P(n) = at.n -> P((n + 1) % N)
assert P(0) :[deadlock free]
"""


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


class BatchTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.jobs = self.scratch / "jobs.toml"
        self.results = self.scratch / "results"
        (self.scratch / "ring.csp").write_text(RING)
        (self.scratch / "size.csp").write_text("N = 3\n")

    def command(self, *flags):
        return [PROGRAM, "batch", self.jobs, "-o", self.results, *flags]

    def batch(self, text, *flags):
        self.jobs.write_text(text)
        return timed(self.command(*flags), timeout=300)

    def column(self, name):
        with open(self.results / "summary.csv", newline="", encoding="utf-8") as file:
            return [row[name] for row in csv.DictReader(file)]

    def suite(self):
        return ElementTree.parse(self.results / "junit.xml").find("testsuite")

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_the_example_gives_every_kind_of_result(self):
        self.jobs = ROOT / "examples" / "batch" / "jobs.toml"
        run = timed(self.command())
        self.assertEqual(run.status, 0, run.output + run.errors)
        self.assertRegex(run.output, r"guided-store +ok +pass +6 ")
        self.assertEqual(self.column("verdict")[:3], ["pass", "fail", "pass"])
        self.assertEqual((self.suite().get("tests"), self.suite().get("errors")), ("9", "0"))
        name = "cash-machine-fault.bp.json"
        record = json.loads((self.results / "jobs" / name).read_text())
        whole = json.loads((self.results / "output" / name).read_text())
        self.assertEqual((record["format"], record["result"]["states"]), (1, 23))
        self.assertTrue(any([check.pop("trace", None) for check in whole["checks"]]))
        self.assertEqual(record["result"], whole)

    def test_only_what_has_changed_runs_again(self):
        def jobs_run(keys, *flags):
            return int(self.batch(f"[[job]]\nmodel = 'ring.csp'\n{keys}", *flags).errors.split()[0])

        self.assertEqual([jobs_run("time-limit = 50"), jobs_run("time-limit = 50")], [1, 0])
        self.assertEqual([jobs_run("time-limit = 60"), jobs_run("time-limit = 40")], [0, 1])
        self.assertEqual((jobs_run("expect = 'fail'"), self.column("outcome")), (0, ["unexpected"]))
        (self.scratch / "size.csp").write_text("N = 4\n")
        self.assertEqual((jobs_run(""), self.column("states")), (1, ["4"]))
        self.assertEqual(jobs_run("", "--force"), 1)
        for damage in ("", "[1]", '{"format": 1}', '{"format": 2}'):
            (self.results / "jobs" / "ring.csp.json").write_text(damage)
            self.assertEqual(jobs_run(""), 1)
        self.assertEqual((jobs_run("define.N = 5"), self.column("states")), (1, ["5"]))

    def test_the_status_tells_the_worst_outcome(self):
        text = ""
        for name, keys, status in (
            ("a", "model = 'ring.csp'", 0),
            ("b", "model = 'ring.csp'\nmax-states = 1", 3),
            ("c", "model = 'missing.csp'", 2),
            ("d", "model = 'ring.csp'\nexpect = 'fail'", 1),
        ):
            text += f"[[job]]\nname = '{name}'\n{keys}\n"
            self.assertEqual(self.batch(text).status, status)
        self.assertEqual((self.suite().get("failures"), self.suite().get("errors")), ("1", "2"))
        self.assertIn("missing.csp:1:1: cannot open", self.column("detail")[2])

    def test_shards_that_run_at_once_leave_one_summary(self):
        text = "[[job]]\nmodel = 'ring.csp'\nsweep.define.N = [1, 2, 3, 4, 5, 6, 7, 8]\n"
        self.assertEqual(self.batch(text, "--shard", "1/4").status, 0)
        self.assertEqual(self.column("outcome").count("not-run"), 6)
        self.assertEqual(self.batch(text, "--summary").status, 3)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        shards = [subprocess.Popen(self.command(f"--shard={k}/4"), **quiet) for k in (2, 3, 4)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.assertEqual(self.column("states"), list("12345678"))
        self.assertEqual(self.batch(text, "--summary").status, 0)

    def test_a_name_stays_text(self):
        name = '=1+"<a&b>,/../$(x)\x1b[2J\né\uffff'
        run = self.batch(f"[[job]]\nmodel = 'ring.csp'\nname = {json.dumps(name)}\n")
        self.assertEqual(run.status, 0, run.errors)
        self.assertNotIn("\x1b", run.output + run.errors)
        self.assertEqual(self.column("name"), ["'=1+\"<a&b>,/../$(x)?[2J?é\uffff"])
        self.assertEqual(self.suite().find("testcase").get("name"), '=1+"<a&b>,/../$(x)?[2J?é?')
        (record,) = (self.results / "jobs").iterdir()
        self.assertEqual(json.loads(record.read_text())["name"], name)

    def test_bad_usage_runs_nothing(self):
        text = "[[job]]\nmodel = 'ring.csp'\n"
        for shard in ("0/2", "3/2", "2", "1/2/3", "1/"):
            self.assertEqual(self.batch(text, "--shard", shard).status, 2)
        run = self.batch(text + "thread = 2\n", "--json")
        self.assertEqual((run.status, json.loads(run.output)["diagnostics"][0]["line"]), (2, 3))
        self.assertFalse(self.results.exists())
        self.results.write_text("a file")
        self.assertEqual((self.batch(text).status, self.results.read_text()), (2, "a file"))

    def test_a_job_resumes_from_its_checkpoint(self):
        member = Member("pipeline", 14)
        text = f"[[job]]\nmodel = '{member.write(self.scratch)}'\ncheckpoint = true\n"
        self.assertEqual(self.batch(text + "time-limit = 0.05\nthreads = 1").status, 3)
        self.assertTrue(any((self.results / "checkpoints").iterdir()))
        run = self.batch(text, "--json")
        member.verify(run.json()["jobs"][0]["result"])
        self.assertFalse(any((self.results / "checkpoints").iterdir()))

    def start_endless(self, *command):
        """Returns the batch and the number of its job, once that is searching."""
        model = Member("pipeline", 30).write(self.scratch)
        cores = len(os.sched_getaffinity(0))  # All of them, so that the second job waits.
        keys = f"model = '{model}'\nmemory = '2G'\nbackend = 'cpu'\nthreads = {cores}\n"
        self.jobs.write_text(f"[[job]]\n{keys}[[job]]\nmodel = 'ring.csp'\n")
        batch = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(batch.kill)
        log = self.results / "output" / f"{model.name}.log"
        self.wait_until(lambda: log.exists() and log.read_text())
        process = batch.pid
        while children := Path(f"/proc/{process}/task/{process}/children").read_text():
            process = int(children)
        return batch, process

    def test_sigterm_stops_the_jobs_and_keeps_their_totals(self):
        batch, job = self.start_endless(*self.command())
        batch.terminate()
        self.assertEqual((batch.wait(60), is_alive(job)), (3, False))
        self.assertEqual(self.column("outcome"), ["incomplete", "not-run"])
        self.assertEqual(self.column("stopped")[0], "interrupt")
        self.assertGreater(int(self.column("states")[0]), 1)

    def test_a_killed_batch_leaves_no_orphan(self):
        batch, job = self.start_endless(*self.command())
        os.kill(job, signal.SIGSTOP)
        batch.kill()
        batch.wait()
        self.wait_until(lambda: not is_alive(job))

    def test_the_array_script_requeues_when_its_time_is_up(self):
        scontrol = self.scratch / "scontrol"
        scontrol.write_text(f'#!/bin/sh\necho "$@" >"{self.scratch}/asked"\n')
        scontrol.chmod(0o755)
        slurm = ["SLURM_ARRAY_TASK_ID=0", "SLURM_ARRAY_TASK_MIN=0", "SLURM_ARRAY_TASK_COUNT=1"]
        slurm += ["SLURM_JOB_ID=77", f"PATH={self.scratch}:{PROGRAM.parent}:{os.environ['PATH']}"]
        script = ROOT / "examples" / "slurm" / "array.sbatch"
        task, _ = self.start_endless("env", *slurm, "bash", script, self.jobs, self.results)
        task.send_signal(signal.SIGUSR1)
        task.wait(60)
        self.assertEqual((self.scratch / "asked").read_text(), "requeue 77\n")
        self.assertEqual(self.column("stopped")[0], "interrupt")
