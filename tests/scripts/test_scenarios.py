"""The catalogue of iFTE scenarios, where it lies beside the checkout."""

import json
import unittest

from bench.common import CONFORMANCE, timed
from tests.scripts.support import PROGRAM, ScratchTest

FOLDER = CONFORMANCE / "ifte"


@unittest.skipUnless(FOLDER.is_dir(), "there is no ../shared/conformance")
class CatalogueTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.catalogue = json.loads((FOLDER / "scenarios.json").read_text())
        self.assertEqual(len(self.catalogue), 35)

    def replay(self, files, events):
        log = self.scratch / "events.log"
        log.write_text("\n".join(events))
        run = timed([PROGRAM, "replay", *files, log, "--json"], FOLDER)
        [trace] = run.json()["traces"]
        self.assertEqual(run.status, {"pass": 0, "fail": 1}[trace["verdict"]])
        return trace

    def test_sequences_replay_as_stated(self):
        for entry in self.catalogue:
            with self.subTest(entry["id"]):
                guided = self.replay(entry["files"], entry["events"])
                self.assertEqual(guided["verdict"] == "pass", entry["guided"])
                self.assertEqual(guided["steps"], entry["guided_prefix"])
                unguided = self.replay(entry["files"][:1], entry["events"])
                self.assertEqual(unguided["verdict"] == "pass", entry["unguided"])

    def listed(self, files):
        """With the catalogue's spelling of events."""
        run = timed([PROGRAM, "scenarios", *files, "--from", "Start", "--to", "Stop",
                     "--loops", "2", "--max-events", "14", "--json"], FOLDER)
        self.assertEqual(run.status, 0, run.errors)
        spelling = str.maketrans({"(": ".", ",": ".", ")": None})
        return [[event.replace("-->", ".").translate(spelling) for event in scenario]
                for scenario in run.json()["scenarios"]]

    def test_the_list_has_just_those_that_the_guide_allows(self):
        models = {tuple(entry["files"]) for entry in self.catalogue}
        lists = {files: self.listed(files) for files in models}
        for entry in self.catalogue:
            with self.subTest(entry["id"]):
                times = lists[tuple(entry["files"])].count(entry["events"])
                self.assertEqual(times, 1 if entry["id"][0] in "ABH" else 0)

    def test_counterexamples_replay(self):
        cases = json.loads((FOLDER / "cases.json").read_text())
        failing = [case for case in cases if case["verdict"] == "fail"]
        self.assertTrue(failing)
        for case in failing:
            with self.subTest(case["id"]):
                model = [*case["files"], "--undefined-guards", "false"]
                result = self.scratch / "result.json"
                result.write_text(timed([PROGRAM, "check", *model, "--json"], FOLDER).output)
                run = timed([PROGRAM, "replay", *model, result, "--json"], FOLDER)
                self.assertEqual(run.status, 0, run.output)
                checks = json.loads(result.read_text())["checks"]
                kinds = [check["kind"] for check in checks if "trace" in check]
                for kind, trace in zip(kinds, run.json()["traces"], strict=True):
                    self.assertIn(kind, trace["ends_in"])
