"""The thesis's contracts and the CHESS models, which the conformance runner passes over."""

import json
import re
import unittest

from bench.common import CONFORMANCE, ROOT, timed
from tests.scripts.support import PROGRAM, ScratchTest


def cases_of(suite, extension):
    cases = json.loads((CONFORMANCE / suite / "cases.json").read_text())
    return [case for case in cases if case["files"][0].endswith(extension)]


def read_contracts(text):
    """The failures that each line denies, however they are grouped."""
    return {
        label: {
            (port, failure)
            for ports, failure in re.findall(r"(\{[^}]*\}|\w+)\.(\w+)", denied)
            for port in re.findall(r"\w+", ports)
        }
        for label, denied in re.findall(r"^(\d+\.[AG]): not *\((.*)\)", text, re.M)
    }


class SkeletonTest(ScratchTest):
    def expect_skeleton_to_pass(self, model):
        run = timed([PROGRAM, "generate", model, "-o", self.scratch])
        self.assertEqual(run.status, 0, run.errors)
        result = self.check(self.scratch / f"{model.stem}.rebeca").json()
        self.assertEqual((result["verdict"], result["diagnostics"]), ("pass", []))

    def test_that_of_the_crossing_checks_as_it_stands(self):
        self.expect_skeleton_to_pass(ROOT / "models/safety/crossing/crossing.uml")

    @unittest.skipUnless(CONFORMANCE.is_dir(), "there is no ../shared/conformance")
    def test_those_of_chesss_own_files_check_as_they_stand(self):
        for case in cases_of("chess", ".uml"):
            with self.subTest(case["id"]):
                self.expect_skeleton_to_pass(CONFORMANCE / "chess" / case["files"][0])


@unittest.skipUnless(CONFORMANCE.is_dir(), "there is no ../shared/conformance")
class SafetyTest(ScratchTest):
    def test_contracts_are_the_thesiss(self):
        folder = CONFORMANCE / "safety-thesis"
        cases = cases_of(folder.name, ".fptc")
        self.assertEqual(len(cases), 4)
        for case in cases:
            with self.subTest(case["id"]):
                printed = read_contracts((folder / case["expected"]).read_text())
                self.assertTrue(printed and all(printed.values()))
                run = timed([PROGRAM, "contracts", folder / case["files"][0]])
                self.assertEqual(read_contracts(run.output), printed)

    def test_chess_models_have_their_structure_and_failures(self):
        cases = cases_of("chess", ".uml")
        self.assertTrue(any("failures" in case for case in cases))
        for case in cases:
            with self.subTest(case["id"]):
                model = CONFORMANCE / "chess" / case["files"][0]
                result = timed([PROGRAM, "contracts", model, "--json"]).json()
                blocks = {block.pop("name"): block for block in result["blocks"]}
                for block in blocks.values():
                    block["rules"] = [contract["rule"] for contract in block.pop("contracts")]
                self.assertEqual(result["root"], case["options"]["root"])
                self.assertEqual(blocks, case["blocks"])
                if "failures" in case:
                    found = {out["port"]: set(out["failures"]) for out in result["outputs"]}
                    self.assertEqual(found, {k: set(v) for k, v in case["failures"].items()})

    def test_the_traffic_light_is_said_to_have_no_colour(self):
        model = CONFORMANCE / "safety-thesis" / "traffic-light.rebeca"
        result = self.check(model, model.with_suffix(".property")).json()
        messages = [diagnostic["message"] for diagnostic in result["diagnostics"]]
        self.assertIn("'AisGreenFinal' never changes: it is false in every state", messages)
        self.assertEqual(result["checks"][-1]["vacuous"], True)
