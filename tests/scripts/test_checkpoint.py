"""Runs that are killed, told to stop or short of disk end with the result of an unbroken run."""

import itertools
import json
import random
import signal
import subprocess
import time

from bench.common import Run, check_command, timed
from datasets.b_philosophers import write_philosophers
from datasets.csp_philosophers import write_csp_philosophers
from tests.scripts.support import PROGRAM, ScratchTest

ALWAYS = ("--checkpoint-every", "0.001")

# The philosophers deadlock. With all hidden they diverge, and only a check on cycles shows that the
# two assertions in the middle hold.
ASSERTIONS = """
assert MAIN \\ {| take |} :[divergence free]
assert not MAIN \\ {| take, drop |} :[divergence free]
assert MAIN \\ {| take, drop |} :[divergence free]
"""

# Both assertions are deepened. The first meets c.7 only then, and the order in which events are met
# decides how much of the second is in its first tables.
DEEPENED = """
channel up, e
channel c : {0..9}
channel d : {0..200000}
Climb(n) = if n < 9 then up -> Climb(n + 1) else d?i -> e -> c.7 -> c.3 -> Climb(0)
Fork = c.3 -> Wide [] c.7 -> Loop
Wide = d?i -> e -> STOP
Loop = e -> Loop
assert Climb(0) :[deadlock free]
assert Fork [| {c.7} |] STOP :[deadlock free]
"""


def findings(run):
    """All of a result that must not depend on how the search was run."""
    result = json.loads(run.output)
    keys = "verdict complete stopped states transitions depth never_fired checks".split()
    return {"status": run.status, **{key: result.get(key) for key in keys}}


def write_protocol(size, folder):
    """Pairs that talk. The last client can enter a loop that nobody ends."""
    pair = "(!sN.open; !sN.close)*\nsync{sN.open, sN.close}\n(?sN.open; ?sN.close)*"
    text = "\nsync{}\n".join(pair.replace("N", str(i)) for i in range(size))
    text += "\nsync{}\n(!log.open; !log.put*) + NULL\nsync{log.open, log.put, log.commit}\n"
    path = folder / "pairs.bp"
    path.write_text(text + "(?log.open; ?log.put*; ?log.commit)*\n")
    return path


def write_script(size, folder):
    path = write_csp_philosophers(size, folder)
    path.write_text(path.read_text() + ASSERTIONS)
    return path


def saved_bytes(folder):
    """Of each file of records, as far as the manifest vouches for it."""
    try:
        records = json.loads((folder / "checkpoint.json").read_text())["records"]
    except FileNotFoundError:
        return {}
    return {name: extent["bytes"] for name, extent in records.items()}


def await_save(process, folder, before):
    """Returns when the checkpoint has moved on from `before`, or the process has ended."""
    while process.poll() is None and saved_bytes(folder) == before:
        time.sleep(0.001)


class CheckpointTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.saved = self.scratch / "saved"

    def command(self, model, *flags):
        return check_command(PROGRAM, model, "--backend", "cpu", "--checkpoint", self.saved, *flags)

    def start(self, command):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def assert_resumes_to(self, whole, model, *flags):
        run = timed(self.command(model, *flags), timeout=300)
        self.assertEqual(findings(run), findings(whole), run.errors)
        self.assertGreater(run.json()["resumed_states"], 0)
        return run

    def assert_survives_kills(self, model, failing):
        whole = self.check(model, "--backend", "cpu")
        failed = {check["kind"] for check in whole.json()["checks"] if check.get("trace")}
        self.assertLessEqual(failing, failed)
        chance = random.Random(model.name)
        reached = set()
        for leg in itertools.count():
            before = saved_bytes(self.saved)
            process = self.start(self.command(model, *ALWAYS, "--threads", str(leg % 3 + 1)))
            # Every second run gets as far as a save, so this ends however slow the machine is.
            if leg % 2 == 0:
                await_save(process, self.saved, before)
            time.sleep(chance.uniform(0, whole.seconds / (20 if leg % 2 == 0 else 3)))
            process.kill()
            output = process.communicate()[0]
            if process.returncode != -signal.SIGKILL:
                break
            reached.add(str(saved_bytes(self.saved)))
        last = Run(0, process.returncode, output, "")
        self.assertEqual(findings(last), findings(whole))
        self.assertGreater(last.json()["resumed_states"], 0)
        self.assertGreater(len(reached), 1, "too few kills fell within the search")
        self.assert_resumes_to(whole, model)

    def test_a_protocol_survives_kills(self):
        self.assert_survives_kills(write_protocol(8, self.scratch), {"infinite-activity"})

    def test_a_machine_survives_kills(self):
        self.assert_survives_kills(write_philosophers(13, self.scratch), {"deadlock"})

    def test_a_script_survives_kills(self):
        self.assert_survives_kills(write_script(11, self.scratch), {"deadlock", "divergence"})

    def test_an_assertion_after_one_that_was_cut_short_still_fails(self):
        model = self.scratch / "deepened.csp"
        model.write_text(DEEPENED)
        whole = self.check(model)
        self.assertEqual([check["verdict"] for check in whole.json()["checks"]], ["pass", "fail"])
        timed(self.command(model, "--max-states", "6"))
        self.assert_resumes_to(whole, model)

    def test_a_signal_saves_the_levels_that_are_whole(self):
        for number in (signal.SIGTERM, signal.SIGINT):
            with self.subTest(number.name):
                self.saved = self.scratch / number.name
                endless = self.endless_command("--memory", "1G", "--checkpoint", self.saved)
                first = timed([*endless, "--max-states", "1000"]).json()

                # A run that has resumed and saved is past its compiler. Its next save is far off.
                process = self.start([*endless, "--checkpoint-every", "0.2"])
                await_save(process, self.saved, saved_bytes(self.saved))
                process.send_signal(number)
                stopped = json.loads(process.communicate()[0])
                self.assertEqual((process.returncode, stopped["stopped"]), (3, "interrupt"))
                self.assertEqual(stopped["resumed_states"], first["states"])

                limit = ("--max-states", str(2 * stopped["states"]))
                resumed = timed([*endless, *limit])
                self.assertEqual(resumed.json()["resumed_states"], stopped["states"])
                self.assertEqual(findings(resumed), findings(timed(self.endless_command(*limit))))

    def test_a_full_disk_leaves_the_last_good_checkpoint(self):
        model = write_philosophers(11, self.scratch)
        whole = self.check(model)
        first = timed(self.command(model, "--max-states", "5000")).json()
        good = saved_bytes(self.saved)

        # The limit counts blocks of 512 bytes. It lets a part of the next record through.
        blocks = max(good.values()) // 512 + 2
        limited = ["sh", "-c", f'ulimit -f {blocks} && exec "$@"', "sh"]
        run = timed([*limited, *self.command(model, *ALWAYS, "--max-states", "100000")])
        self.assertEqual(run.json()["stopped"], "max-states")
        self.assertGreater(run.json()["states"], first["states"])
        self.assertEqual(run.errors.count("could not be brought up to date"), 1, run.errors)
        self.assertEqual(saved_bytes(self.saved), good)

        resumed = self.assert_resumes_to(whole, model)
        self.assertEqual(resumed.json()["resumed_states"], first["states"])
