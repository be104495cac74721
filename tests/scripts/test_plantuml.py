"""Sequence diagrams as PlantUML itself reads them."""

import shutil
import unittest
import xml.etree.ElementTree

from bench.common import timed
from tests.scripts.test_report import AWKWARD, ReportTest


@unittest.skipUnless(shutil.which("plantuml"), "there is no PlantUML")
class PlantUmlTest(ReportTest):
    def texts_drawn(self, model):
        self.run_check(1, model, "--trace", self.scratch / "trace.puml")
        run = timed(["plantuml", "-tsvg", "-charset", "UTF-8", self.scratch / "trace.puml"])
        self.assertEqual(run.status, 0, run.errors)
        drawing = xml.etree.ElementTree.parse(self.scratch / "trace.svg")
        return [text.text for text in drawing.iter("{http://www.w3.org/2000/svg}text")]

    def test_labels_stay_text(self):
        drawn = self.texts_drawn(self.chain(AWKWARD, "<b>'a' & \"b\".aut"))
        for label in [*AWKWARD, "<b>'a' & \"b\""]:
            self.assertIn(label, drawn)

    def test_arrows_and_loops_are_drawn(self):
        drawn = self.texts_drawn("models/protocols/cash-machine-fault.bp")
        self.assertEqual(drawn.count("reader.lock^"), 2)
        self.assertEqual(drawn.count("reader.lock$"), 1)
        self.assertIn("[for ever]", self.texts_drawn("models/csp/lock.csp"))
