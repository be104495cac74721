"""The logic of scripts/gpu-check, with the host stand-in and scripts in the place of a device."""

import json
import os

from bench.common import ROOT, timed
from bench.gpu_check import find_models
from tests.scripts.support import BUILD, PROGRAM, ScratchTest

STANDIN = BUILD / "statewave-standin"


class GpuCheckTest(ScratchTest):
    def gpu_check(self, program, *arguments):
        path = f"PATH={self.scratch}:{os.environ['PATH']}"
        command = ["env", path, "CUDA_VISIBLE_DEVICES=", ROOT / "scripts" / "gpu-check"]
        return timed([*command, "--program", program, "--build", self.scratch, *arguments])

    def script(self, name, text):
        path = self.scratch / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def test_agreement_passes(self):
        stages = ("--only", "models", "--only", "random", "--seeds", "2")
        run = self.gpu_check(STANDIN, ROOT / "models", *stages)
        self.assertEqual(run.status, 0, run.output + run.errors)
        models = find_models(ROOT / "models")
        self.assertLessEqual({".bp", ".exp", ".mch", ".csp"}, {model.suffix for model in models})
        self.assertIn(f"{len(models) + 6} passed, 0 failed, 0 skipped", run.output)

    def test_a_wrong_count_fails(self):
        spoil = """case "$*" in *"backend gpu"*) sed 's/"transitions": /&1/';; *) cat;; esac"""
        liar = self.script("liar", f'"{STANDIN}" "$@" | {spoil}')
        run = self.gpu_check(liar, ROOT / "models" / "networks", "--only", "models")
        self.assertEqual(run.status, 1)
        self.assertIn("differs in ['transitions']", run.output)

    def test_a_finding_of_the_sanitizer_fails(self):
        answer = json.dumps({"complete": True})
        self.script("compute-sanitizer", f"echo '{answer}'; [ \"$2\" != racecheck ] || exit 99")
        run = self.gpu_check(STANDIN, "--only", "sanitizer")
        self.assertEqual(run.status, 1)
        self.assertIn("30 passed, 10 failed", run.output)

    def test_throughput_stands_beside_the_ceiling(self):
        ceiling = json.dumps({"reads_per_second": 1e10, "free_bytes": 4e9})
        self.script("ceiling", f"echo '{ceiling}'")
        result = {"processor": "mock", "complete": True, "device_bytes": 3**17 * 20}
        result |= {"states": 3**17, "transitions": 44 * 3**15, "seconds": {"search": 1.5}}
        quicken = """case "$2" in *.bp) sed 's/1\\.5/1.0/';; *) cat;; esac"""
        mock = self.script("mock", f"echo '{json.dumps(result)}' | {quicken}")
        run = self.gpu_check(mock, "--only", "throughput")
        self.assertRegex(run.output, r"pipeline-17 .* 258 M \| 1263 M \| 12.6% \| 20.0")
        self.assertIn("FAIL philosophers-17", run.output)
        self.assertIn("skipped philosophers-19", run.output)

    def test_no_device_checks_nothing_and_says_so(self):
        run = self.gpu_check(PROGRAM)
        self.assertEqual(run.status, 2)
        self.assertIn("nothing was checked", run.errors)
