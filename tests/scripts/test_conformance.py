"""The conformance suites, where they lie beside the checkout."""

import json
import re
import sys
import unittest

from bench.architectures import with_whole_bus
from bench.common import CONFORMANCE, timed
from tests.scripts.support import PROGRAM, ScratchTest


def are_bisimilar(*graphs):
    """Strongly, from their states 0."""
    edges = [
        ((side, int(source)), label, (side, int(target)))
        for side, graph in enumerate(graphs)
        for source, label, target in graph
    ]
    block = {state: 0 for edge in edges for state in edge[::2]}
    while True:
        moves = {state: set() for state in block}
        for source, label, target in edges:
            moves[source].add((label, block[target]))
        numbers = {}
        signatures = {state: (block[state], frozenset(moves[state])) for state in block}
        finer = {state: numbers.setdefault(signatures[state], len(numbers)) for state in block}
        if len(numbers) == len(set(block.values())):
            return block[0, 0] == block[1, 0]
        block = finer


@unittest.skipUnless(CONFORMANCE.is_dir(), "there is no ../shared/conformance")
class ConformanceTest(ScratchTest):
    def test_suites(self):
        suites = ["bp", "lts", "b", "ifte", "csp", "csp-b", "lotos", "rebeca", "safety-thesis"]
        suites.append("fractal")
        run = timed([sys.executable, CONFORMANCE / "run", *suites, "--program", PROGRAM])
        print(run.output)
        self.assertEqual(run.status, 0, run.errors)

    def export(self, *arguments):
        """Gives the edges of the graph."""
        graph = self.scratch / "graph.aut"
        run = timed([PROGRAM, "export", *arguments, "-o", graph])
        self.assertEqual(run.status, 0, run.errors)
        return re.findall(r'^\((\d+), "(.*)", (\d+)\)$', graph.read_text(), re.M)

    def test_guided_machines_are_bisimilar_to_probs_graphs(self):
        folder = CONFORMANCE / "csp-b"
        cases = json.loads((folder / "cases.json").read_text())
        recorded = [case for case in cases if "graph" in case["options"]]
        self.assertTrue(recorded)
        for case in recorded:
            with self.subTest(case["id"]):
                ours = self.export(*(folder / name for name in case["files"]))
                if case["options"]["initial_states"] == 1:
                    ours = [(int(a) + 1, label, int(b) + 1) for a, label, b in ours]
                    ours.append((0, "INITIALISATION", 1))
                theirs = self.export(folder / case["options"]["graph"])
                self.assertTrue(are_bisimilar(ours, theirs))

    def test_components_have_their_minimal_automata(self):
        cases = json.loads((CONFORMANCE / "bp" / "cases.json").read_text())
        sized = [case for case in cases if "automaton_states" in (case.get("options") or {})]
        self.assertTrue(sized)
        for case in sized:
            with self.subTest(case["id"]):
                result = self.check(CONFORMANCE / "bp" / case["files"][0], "--max-states", "1")
                sizes = [part["states"] for part in result.json()["model"]["components"]]
                self.assertEqual(sizes, case["options"]["automaton_states"])

    def test_fractal_trees_are_those_of_the_reference_loader(self):
        folder = CONFORMANCE / "fractal"
        for case in json.loads((folder / "cases.json").read_text()):
            expected = case["options"]
            if "components" not in expected:
                continue
            with self.subTest(case["id"]):
                run = timed([PROGRAM, "parse", folder / case["files"][0], "--json"])
                tree = json.loads(run.output)["architecture"]
                shared = [sorted([e["path"], e["shares"]]) for e in tree if "shares" in e]
                self.assertCountEqual(shared, map(sorted, expected["shared"]))
                found = {"components": [], "interfaces": {}, "bindings": [], "attributes": []}
                for entry in (e for e in tree if "shares" not in e):
                    path = entry["path"]
                    found["components"].append(path)
                    found["interfaces"][path] = sorted(map(":".join, entry["interfaces"].items()))
                    found["bindings"] += [[path, *pair.values()] for pair in entry["bindings"]]
                    found["attributes"] += [[path, *pair] for pair in entry["attributes"].items()]
                self.assertEqual(found.pop("interfaces"), expected["interfaces"])
                for key, values in found.items():
                    self.assertCountEqual(values, expected[key])

    def test_a_bus_in_one_piece_gives_the_verdicts_of_the_split_one(self):
        def outcome(model):
            checks = timed([PROGRAM, "check", model, "--json"]).json()["checks"]
            return [(c["kind"], c["verdict"], len(c.get("trace", []))) for c in checks]

        for name in ("cashdesk.bp", "cashdesk-sequential-gui.bp"):
            with self.subTest(name):
                split = CONFORMANCE / "bp" / "cocome" / name
                self.assertEqual(outcome(with_whole_bus(split, self.scratch)), outcome(split))
