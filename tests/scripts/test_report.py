"""Reports as a browser shows them."""

import json
import unittest

from bench.browser import CHROMIUM, browser
from bench.common import ROOT, Member, timed
from tests.scripts.support import PROGRAM, ScratchTest

AWKWARD = [
    "<script>document.title='ran'</script>",
    "\"quoted\" 'twice' & &amp; &#60;",
    "</title></text></svg><img src=x>",
    "--> <!-- ]]> </style>",
    "**bold** __low__ \\n %date() [[link]]",
    "{} {0} größer ✓",
]


class ReportTest(ScratchTest):
    def write(self, name, text):
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def chain(self, labels, name="chain.aut"):
        """A model that takes these steps and is then stuck."""
        lines = [f'({i}, "{label}", {i + 1})\n' for i, label in enumerate(labels)]
        return self.write(name, f"des (0, {len(lines)}, {len(lines) + 1})\n{''.join(lines)}")

    def run_check(self, status, *arguments):
        run = timed([PROGRAM, "check", *arguments, "--json"], ROOT, timeout=300)
        self.assertEqual(run.status, status, run.errors)
        return json.loads(run.output)


@unittest.skipUnless(CHROMIUM, "there is no Chromium")
class BrowserTest(ReportTest):
    @classmethod
    def setUpClass(cls):
        session = browser()
        cls.tab = session.__enter__()
        cls.addClassCleanup(session.__exit__, None, None, None)

    def show(self, status, *arguments):
        """Opens the report of a run, which must ask for nothing else. Gives the run's JSON."""
        self.page = self.scratch / "report.html"
        result = self.run_check(status, *arguments, "--report", self.page)
        self.tab.open(self.page)
        self.assertEqual(self.tab.requests, [self.page.resolve().as_uri()])
        self.assertEqual(self.tab.each("script, img, link, iframe, object, [src]"), [])
        self.assertEqual(self.tab.each("#verdict"), [result["verdict"]])
        self.assertLessEqual(*self.tab.evaluate("[document.body.scrollWidth, innerWidth]"))
        return result

    def test_labels_and_file_names_stay_text(self):
        name = "<b>'a' & \"b\""
        result = self.show(1, self.chain(AWKWARD, name + ".aut"))
        self.assertEqual([step["label"] for step in result["checks"][0]["trace"]], AWKWARD)
        self.assertEqual(self.tab.evaluate("document.title"), f"{name}.aut: fail")
        self.assertEqual(self.tab.each(".head text"), [name])
        self.assertEqual(self.tab.each(".step text"), AWKWARD)
        self.assertEqual(self.tab.each(".step title"), [f"{name}: {text}" for text in AWKWARD])
        self.assertCountEqual(self.tab.each(".actions li"), AWKWARD)
        edges = [f"{i} to {i + 1}: {text}" for i, text in enumerate(AWKWARD)]
        self.assertEqual(self.tab.each(".edge title"), edges)

    def test_values_and_source_lines_stay_text(self):
        text = "<script>'&lt;'</script>"
        machine = 'MACHINE m VARIABLES s INVARIANT s = "" INITIALISATION s := ""\n'
        self.show(1, self.write("m.mch", f'{machine}OPERATIONS set = s := "{text}" END'))
        self.assertEqual(json.loads(self.tab.each(".step ins")[0].replace("\\'", "'")), text)
        self.show(2, self.write("m.mch", f"{machine}OPERATIONS {text}"))
        self.assertIn(f"OPERATIONS {text}", self.tab.each("pre.error")[0])

    def test_every_language_has_every_part(self):
        models = ["protocols/cash-machine-fault.bp", "b/queue-fault.mch", "csp/lock.csp"]
        for model in [*models, "networks/philosophers/table.exp"]:
            with self.subTest(model):
                result = self.show(1, f"models/{model}", "--keep-going")
                names = [check["name"] for check in result["checks"]]
                self.assertEqual(self.tab.each(".checks tbody th"), names)
                trace = next(check["trace"] for check in result["checks"] if "trace" in check)
                drawn = self.tab.each("#trace-1 .step text")
                self.assertEqual(len(drawn), len(trace))
                cells = self.tab.each("#trace-1 .step .values")
                for step, label, cell in zip(trace, drawn, cells):
                    self.assertTrue(label.startswith(step["label"]), label)
                    for value in step["changes"].values():
                        self.assertIn(value, cell)
                self.assertEqual(len(self.tab.each(".plot rect")), result["depth"] + 1)
                self.assertTrue(self.tab.each(".fired li"))
                self.assertTrue(self.tab.each(".graph .node"))

    def test_the_plot_and_the_graph_have_every_state(self):
        result = self.show(0, "models/b/store.mch", "models/b/store.csp")
        self.assertEqual(sum(map(int, self.tab.each(".numbers td"))), result["states"])
        self.assertEqual(len(self.tab.each(".node")), result["states"])
        self.assertEqual(self.tab.each(".trace"), [])

    def test_arrows_end_on_the_lines_of_their_components(self):
        self.show(1, "models/protocols/cash-machine-fault.bp")
        middle = "(e.getBoundingClientRect().left + e.getBoundingClientRect().right) / 2"
        lines = dict(zip(self.tab.each(".head text"), self.tab.each(".head .life", middle)))
        tips = self.tab.each(".step .tip", middle)
        self.assertEqual(len(tips), 11)
        for title, tip in zip(self.tab.each(".step title"), tips):
            self.assertAlmostEqual(tip, lines[title.split(":")[0].split(" to ")[1]], delta=6)

    def test_a_long_trace_keeps_its_ends_and_its_heading(self):
        self.show(1, self.chain([f"step{i}" for i in range(1, 50001)]))
        drawn = self.tab.each(".step text")
        self.assertEqual((drawn[0], drawn[-1]), ("step1", "step50000"))
        self.assertIn(f"{50000 - len(drawn):,} steps left out", self.tab.each(".gap")[0])
        self.assertLess(self.page.stat().st_size, 300_000)
        self.tab.evaluate("document.querySelector('.gap').scrollIntoView({block: 'center'})")
        self.assertEqual(self.tab.each(".trace thead", "e.getBoundingClientRect().top"), [0])

    def test_a_search_that_was_cut_short_is_no_pass(self):
        ring = Member("token-ring", 60).write(self.scratch)
        self.show(3, ring, "--max-states", "1000")
        self.assertNotIn("holds", self.tab.evaluate("document.body.innerText"))

    def test_many_components_fit_the_window(self):
        count = 60
        script = f"channel go : {{1..{count}}}\nP(i) = go.i -> STOP\n"
        script += f"Order(i) = go.i -> (if i < {count} then Order(i + 1) else STOP)\n"
        script += f"All = (||| i : {{1..{count}}} @ P(i)) [| {{|go|}} |] Order(1)\n"
        self.show(1, self.write("many.csp", script + "assert All :[deadlock free]"))
        heads = self.tab.each(".head text")
        self.assertEqual(heads[-2:], [f"P({count})", f"({count + 1 - 31} others)"])
        self.assertEqual(len(self.tab.each(".step")), count)

    def test_ten_million_states_make_a_small_page(self):
        model = Member("philosophers", 15)
        self.show(1, model.write(self.scratch), "--keep-going")
        widths = [int(text.replace(",", "")) for text in self.tab.each(".numbers td")]
        self.assertEqual(sum(widths), model.states)
        self.assertEqual(len(self.tab.each(".head")), 30)
        self.assertIn("not drawn", self.tab.each("#graph")[0])
        self.assertLess(self.page.stat().st_size, 100_000)
