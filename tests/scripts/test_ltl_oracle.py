"""Reading ProB's LTL verdicts, with a script in its place."""

from bench.common import Failure
from bench.ltl_oracle import prob_verdicts
from bench.prob import Prob
from tests.scripts.support import ScratchTest

STAND_IN = """#!/bin/sh
case " $* " in *" fatal "*) kill -KILL $$ ;; esac
for word; do
  case $word in
    true) echo "Formula TRUE." ;;
    false) echo "Formula FALSE." ;;
  esac
done
"""


class VerdictTest(ScratchTest):
    def verdicts(self, *formulas):
        program, machine = self.scratch / "probcli", self.scratch / "Empty.mch"
        program.write_text(STAND_IN)
        program.chmod(0o755)
        machine.write_text("MACHINE Empty END")
        return prob_verdicts(Prob(program), machine, list(formulas))

    def test_a_crash_costs_only_the_verdict_of_its_formula(self):
        self.assertEqual(self.verdicts("true", "fatal", "false"), ["pass", "crash", "fail"])

    def test_a_missing_verdict_without_a_crash_is_a_failure(self):
        with self.assertRaisesRegex(Failure, "did not decide"):
            self.verdicts("true", "undecided")
