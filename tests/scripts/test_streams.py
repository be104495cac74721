"""The commands that read standard input as it comes."""

import json
import signal
import subprocess

from bench.common import ROOT
from tests.scripts.support import PROGRAM, ScratchTest

LINK = "models/networks/link/sender.aut"
QUEUE = "models/b/queue-fault.mch"
ROUND = "accept\nsend !0\nack !0\naccept\nack !1\n"


def run(*arguments, typed):
    return subprocess.run(
        [PROGRAM, *arguments], cwd=ROOT, input=typed, capture_output=True, text=True, timeout=300
    )


class LogTest(ScratchTest):
    def follow(self, log):
        """Writes the log, and keeps the pipe open."""
        process = self.enterContext(subprocess.Popen(
            [PROGRAM, "replay", LINK, "-", "--json"], cwd=ROOT, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        process.stdin.write(log)
        process.stdin.flush()
        return process

    def test_a_violation_is_reported_before_the_log_ends(self):
        process = self.follow(ROUND + "ack !0\n")
        self.assertEqual(process.wait(timeout=300), 1)
        [trace] = json.load(process.stdout)["traces"]
        self.assertEqual((trace["line"], trace["possible"]), (6, ["accept"]))

    def test_an_interrupted_log_is_no_pass(self):
        process = self.follow(ROUND * 100_000)  # More than a pipe holds.
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=300), 3)
        result = json.load(process.stdout)
        self.assertEqual(result["stopped"], "interrupt")
        self.assertGreater(result["traces"][0]["steps"], 0)

    def test_a_log_may_be_larger_than_the_memory(self):
        done = run("replay", LINK, "-", "--json", "--memory", "16M", typed=ROUND * 1_000_000)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(json.loads(done.stdout)["traces"][0]["steps"], 5_000_000)


class DialogueTest(ScratchTest):
    def walk(self, *lines, model=QUEUE, status=0):
        done = run("simulate", model, "--json", typed="\n".join(lines))
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(run("replay", model, "-", typed=done.stdout).returncode, 0)
        self.said = done.stderr
        return [step["label"] for step in json.loads(done.stdout)["checks"][0]["trace"]]

    def test_steps_are_taken_by_number_event_or_pattern(self):
        self.assertEqual(self.walk("2", "submit.JOB1", "can*"),
                         ["submit(JOB2)", "submit(JOB1)", "cancel"])
        self.assertIn("'invariant' FAILS here", self.said)

    def test_undo_restores_the_state(self):
        self.assertEqual(self.walk("1", "submit", "cancel", "undo", "state", "print"),
                         ["submit(JOB1)", "submit(JOB2)", "print-->JOB1"])
        self.assertIn("> state\n  jobs = [JOB1,JOB2]\n  free = 0\n", self.said)
        self.assertEqual(self.walk("1", "submit", "cancel", "undo 2"), ["submit(JOB1)"])
        self.assertEqual(self.walk("1", "undo 9", "undo", "2"), ["submit(JOB2)"])
        self.assertEqual(self.walk("random 9", "reset", "quit", "1"), [])

    def test_random_steps_stop_at_a_violation(self):
        self.assertEqual(self.walk("random 10000")[-1], "cancel")

    def test_a_script_with_a_slip_fails(self):
        for slip in ("3", "submit", "cancel"):
            self.assertEqual(self.walk(slip, status=2), [])

    def test_one_of_several_initial_states_is_picked(self):
        model = self.scratch / "m.mch"
        model.write_text("""MACHINE m VARIABLES x INVARIANT x : 0..2 INITIALISATION x :: {1, 2}
                            OPERATIONS r <-- get = r := x END""")
        self.assertEqual(self.walk("1", "get", "reset", "2", "get", model=model), ["get-->2"])
