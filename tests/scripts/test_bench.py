"""statewave bench, and the plot of its figures."""

from bench.common import ROOT, Member, timed
from tests.scripts.support import PROGRAM, ScratchTest

SMALL = [PROGRAM, "bench", "--backend", "cpu", "--ceiling-table", "1M"]
DEBIAN_PYTHON = "/usr/bin/python3"


class BenchTest(ScratchTest):
    def test_its_models_are_the_generated_families(self):
        run = timed([*SMALL, "--states", "1000", "--states", "100000", "--seed", "7", "--json"])
        (backend,) = run.json()["backends"]
        self.assertEqual((run.status, len(backend["models"])), (0, 6))
        for model in backend["models"]:
            Member(model["family"], model["size"]).verify(model | {"complete": True})
            self.assertAlmostEqual(model["states_per_second"] * model["seconds"], model["states"])
            self.assertGreater(model["bytes_per_state"], 1)

    def test_the_default_size_follows_the_memory(self):
        run = timed([*SMALL, "--memory", "32M"])
        self.assertEqual(run.status, 0, run.output)
        self.assertRegex(run.output, r"pipeline-12 +24 +531,441 .*%")

    def test_a_model_that_does_not_fit_is_named(self):
        run = timed([*SMALL, "--memory", "4M", "--states", "50000000"])
        self.assertEqual(run.status, 3)
        self.assertIn("pipeline-16 needs more memory", run.output)

    def test_the_plot_shows_each_family(self):
        if timed(["env", DEBIAN_PYTHON, "-c", "import matplotlib"]).status != 0:
            self.skipTest("python3-matplotlib is missing")
        figures, plot = self.scratch / "bench.json", self.scratch / "bench.svg"
        figures.write_text(timed([*SMALL, "--states", "100", "--states", "5000", "--json"]).output)
        run = timed([DEBIAN_PYTHON, "-B", "-m", "bench.plot", figures, "-o", plot], ROOT)
        self.assertEqual(run.status, 0, run.errors)
        for family in ("philosophers", "pipeline", "token-ring"):
            self.assertIn(f"{family} on ", plot.read_text())
