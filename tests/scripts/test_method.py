"""The property tables of the iFTE method, where its models lie beside the checkout."""

import unittest

from bench.common import CONFORMANCE, ROOT, timed
from tests.scripts.support import PROGRAM, ScratchTest

IFTE = CONFORMANCE / "ifte"


@unittest.skipUnless(IFTE.is_dir(), "there is no ../shared/conformance")
class MethodTest(ScratchTest):
    def judge(self, models, *properties):
        """Gives the checks by name, once every trace and witness has been replayed."""
        files = [IFTE / name for name in models.split()] + ["--undefined-guards", "false"]
        lists = [ROOT / "models" / "properties" / f"{name}.props" for name in properties]
        run = self.check(*files, *lists)
        result = self.scratch / "result.json"
        result.write_text(run.output)
        checks = {check["name"]: check for check in run.json()["checks"]}
        self.assertTrue(run.json()["complete"])
        shown = [name for name, check in checks.items() if "trace" in check or "witness" in check]
        replay = timed([PROGRAM, "replay", *files, result, "--json"])
        self.assertEqual(replay.status, 0, replay.output + replay.errors)
        self.assertEqual([trace["name"] for trace in replay.json()["traces"]], shown)
        return checks

    def expect_failures(self, checks, lengths, unlisted=()):
        failed = {
            name: len(check["trace"])
            for name, check in checks.items()
            if check["verdict"] != "pass" and name not in unlisted
        }
        self.assertEqual(failed, lengths)

    @staticmethod
    def vacuous(checks):
        return {name for name, check in checks.items() if check.get("vacuous")}

    def test_abstract_model(self):
        checks = self.judge("abstractModel.mch abstract.csp", "abstract")
        self.expect_failures(checks, {"4-every": 6}, unlisted=["2-call-ends"])
        self.assertIn("loop_start", checks["2-call-ends"])
        self.assertEqual(self.vacuous(checks), set())

    def test_guided_internal_model(self):
        checks = self.judge("internalModel.mch internal.csp", "internal")
        self.expect_failures(checks, {"3.4-every": 8, "3.5b-printed": 8})
        self.assertEqual(self.vacuous(checks), set())

    def test_unguided_internal_model(self):
        lengths = {"2.3": 5, "2.4": 5, "2.5": 5, "2.6": 5, "2.8": 3, "2.9": 4, "3.5a": 5, "3.7": 4}
        unlisted = ["3.3", "3.4-every", "3.5b-printed", "3.5b", "3.5c", "3.5d"]
        self.expect_failures(self.judge("internalModel.mch", "internal"), lengths, unlisted)

    def test_architecture(self):
        checks = self.judge("hiLevelArchitecture.mch architecture.csp", "architecture", "failover")
        self.expect_failures(
            checks, {"4.3-component": 4, "5.1-next": 5, "5.2-every": 6, "5.5-retry": 5, "5.7": 7}
        )
        self.assertEqual(len(checks["5.6"]["witness"]), 7)
        self.assertEqual(self.vacuous(checks), set())

    def test_detailed_model(self):
        checks = self.judge("configuration.mch detailed.csp", "architecture")
        self.assertEqual(len(checks["4.1"]["trace"]), 15)
        checks = self.judge("configuration.mch detailed_fixed.csp", "architecture")
        self.expect_failures(checks, {"4.3-component": 7})
        self.assertLessEqual({"5.1", "5.2-some"}, self.vacuous(checks))

    def test_undeclared_exception(self):
        checks = self.judge("faultUndeclared.mch architecture.csp", "architecture")
        self.assertEqual(checks["4.1"]["verdict"], "pass")
        self.assertEqual(len(checks["stop"]["trace"]), 4)
        checks = self.judge("faultUndeclared.mch architecture_noretry.csp", "architecture")
        self.assertEqual(len(checks["4.1"]["trace"]), 4)
