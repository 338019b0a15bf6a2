"""What the compiler reports of its work."""

import re

from harness import FIXTURES, Outcome, ServiceTest


class CompilerTest(ServiceTest):
    def run_bettor(self, *options: str) -> Outcome:
        outcome = self.vmctl(
            "launch", "--no-daemon", "-XX:-BackgroundCompilation", "-XX:CompileOnly=Bettor.add",
            "-XX:+PrintCompilation", *options, "-cp", str(FIXTURES / "classes"), "Bettor")
        self.assertEqual((0, "150000"), (outcome.status, outcome.output.split()[-1]))
        return outcome

    def test_a_lost_bet_is_not_made_again(self) -> None:
        self.assertEqual(1, self.run_bettor().output.count("trap HOISTED"))

    def test_code_outlives_a_bet_that_is_lost_once(self) -> None:
        self.assertNotIn("trap", self.run_bettor("-Dlosses=1").output)

    def test_a_dump_has_the_graph_and_all_the_machine_code(self) -> None:
        outcome = self.run_bettor("-XX:DumpMethod=Bettor.add")
        self.assertIn("After layout:", outcome.errors)
        compiled = re.findall(r" (0x\w+) .*: (\d+) bytes in", outcome.output)
        dumped = re.findall(r"^Machine code at (0x\w+): (\w+)$", outcome.errors, re.MULTILINE)
        self.assertGreater(len(compiled), 0)
        self.assertEqual(compiled, [(start, str(len(code) // 2)) for start, code in dumped])
