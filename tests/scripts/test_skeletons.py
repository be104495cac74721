"""Generated skeletons compile, and their logs replay against the protocol."""

import shutil
import unittest

from bench.common import timed
from tests.scripts.support import PROGRAM, ScratchTest

MODEL = """<definition name="m">
  <component name="till">
    <interface name="keys" role="server"/>
    <interface name="bank" role="client" contingency="optional"/>
    <protocol value="(?keys.new; ?keys.pay{!bank.debit})*"/>
  </component>
</definition>
"""
CPP = """#include <iostream>
#include "Till.hpp"
struct Bank : TillPorts::BankPort { void debit() override {} };
int main(int count, char**) {
  Bank bank;
  TillPorts::Log log(std::cout);
  TillPorts::Logged<Till> till(log, bank);
  if (count == 1) till.keys.new_();
  till.keys.pay();
}
"""
JAVA = """public class Main {
  public static void main(String[] arguments) {
    var till = new TillPorts.Logged(new TillPorts.Log(System.out), () -> {});
    if (arguments.length == 0) till.keys().new_();
    till.keys().pay();
  }
}
"""


class SkeletonsTest(ScratchTest):
    def setUp(self):
        super().setUp()
        (self.scratch / "m.fractal").write_text(MODEL)
        self.must(PROGRAM, "generate", "m.fractal", "--component", "/till", "-o", ".")

    def must(self, *command):
        run = timed(command, self.scratch)
        self.assertEqual(run.status, 0, run.output + run.errors)
        return run.output

    def fill(self, name, start, body):
        text = (self.scratch / name).read_text()
        self.assertIn(start, text)
        (self.scratch / name).write_text(text.replace(start, start + body))

    def expect_only_the_right_order_replays(self, *command):
        for arguments, status in (((), 0), (("wrong",), 1)):
            log = self.must(*command, *arguments)
            self.assertIn("!bank.debit^", log)
            (self.scratch / "log").write_text(log)
            run = timed([PROGRAM, "replay", "m.fractal", "--component=/till", "log"], self.scratch)
            self.assertEqual(run.status, status, run.output + run.errors)

    def test_cpp(self):
        self.fill("Till.hpp", "void pay() override {", " owner.bank.debit();")
        (self.scratch / "main.cpp").write_text(CPP)
        self.must("c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "main.cpp", "-o", "till")
        self.expect_only_the_right_order_replays("./till")

    @unittest.skipUnless(shutil.which("javac"), "there is no javac")
    def test_java(self):
        self.fill("Till.java", "public void pay() {", " bank.debit();")
        (self.scratch / "Main.java").write_text(JAVA)
        self.must("javac", "-Werror", "Main.java", "Till.java", "TillPorts.java")
        self.expect_only_the_right_order_replays("java", "-cp", ".", "Main")
