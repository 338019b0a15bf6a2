"""A launch that no zygote can equal runs in-process, and `explain` says why."""

import os
import pty
import select
import shlex
from collections.abc import Sequence

from harness import PATIENCE_SECONDS, PROBE, Outcome, ServiceTest, is_alive, shell, state_of


class FallbackTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.warm_up()

    def assert_falls_back(self, wrapper: Sequence[str], reason: str, *steps: str) -> None:
        if self.execute([*wrapper, "true"]).status != 0:
            self.skipTest(f"{wrapper[0]} is not permitted here")
        self.assert_like_java(*steps, wrapper=wrapper, route="in-process")
        self.assert_route("in-process", reason)

    def test_no_new_privs(self) -> None:
        self.assert_falls_back(["setpriv", "--no-new-privs"], "no_new_privs",
                               "grep", "NoNewPrivs", "/proc/self/status")

    def test_other_groups(self) -> None:
        self.assert_falls_back(["setpriv", "--groups", "1,2"], "groups",
                               "grep", "Groups", "/proc/self/status")

    def test_another_namespace(self) -> None:
        self.assert_falls_back(["unshare", "--net"], "namespaces",
                               "grep", "Inter", "/proc/self/net/dev")

    def test_another_out_of_memory_score(self) -> None:
        self.assert_falls_back(shell("echo 999 >/proc/self/oom_score_adj"), "out-of-memory",
                               "cat", "/proc/self/oom_score_adj")

    def test_a_loader_variable(self) -> None:
        self.assert_falls_back(["env", "LD_BIND_NOW=1"], "LD_*", "say", "hello")

    def test_a_limit_on_data_size(self) -> None:
        self.assert_falls_back(shell("ulimit -S -d $((1 << 32))"), "limited",
                               "grep", "Max data", "/proc/self/limits")

    def test_the_daemon_can_be_turned_off_for_a_launch_that_is_still_recorded(self) -> None:
        outcome = self.vmctl("launch", "--no-daemon", *PROBE, "say", "hello", "exit", "7")
        self.assertEqual(Outcome(7, "hello\n"), outcome)
        self.assert_route("in-process", "--no-daemon")
        self.assertEqual("boot", self.query("explain")["image"])


class OutrankedTest(ServiceTest):
    def test_a_zygote_with_a_lower_hard_limit_is_replaced(self) -> None:
        # Without CAP_SYS_RESOURCE, not even root can raise a hard limit.
        base = ["setpriv", "--bounding-set=-sys_resource"] if os.geteuid() == 0 else []
        self.assert_launch_works(wrapper=[*base, *shell("ulimit -n 200")])
        lesser = self.zygote_pids()
        launch = shlex.join(self.probe("grep", "Max open files", "/proc/self/limits"))
        explain = shlex.join([self.program, "explain"])
        outcome = self.execute([*base, "sh", "-c", f"for n in 1 2; do {launch}; {explain}; done"])
        self.assertNotIn(" 200 ", outcome.output)
        self.assertRegex(outcome.output, r"(?s)in-process.*lower hard limit.*route +zygote")
        self.wait_for_death(*lesser)


class TerminalTest(ServiceTest):
    """Drives an interactive shell on a pseudo-terminal."""

    def setUp(self) -> None:
        super().setUp()
        self.warm_up()
        self.master, slave = pty.openpty()
        self.addCleanup(os.close, self.master)
        self.unread = ""
        self.shell = self.spawn(
            ["env", "--default-signal", "setsid", "--ctty", "bash", "--norc", "--noediting", "-i"],
            stdin=slave, stdout=slave, stderr=slave, start_new_session=False,
            env=self.environment | {"PS1": "prompt>", "HISTFILE": ""})
        os.close(slave)
        self.expect("prompt>")
        self.enter("stty -echo rows 31 cols 97")

    def type_keys(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def expect(self, text: str) -> str:
        while text not in self.unread:
            self.assertTrue(select.select([self.master], [], [], PATIENCE_SECONDS)[0], self.unread)
            self.unread += os.read(self.master, 4096).decode().replace("\r", "")
        before, _, self.unread = self.unread.partition(text)
        return before

    def enter(self, line: str) -> str:
        self.type_keys(line + "\n")
        return self.expect("prompt>")

    def start_job(self, *steps: str) -> int:
        """Returns the pid of an app that runs in the foreground, from the terminal's zygote."""
        self.enter(f"{self.program} preload")
        self.type_keys(shlex.join(self.probe(*steps)) + "\n")
        self.expect("ready\n")
        self.wait_until(lambda: self.query("ps")["apps"])
        [app] = self.query("ps")["apps"]
        self.assertEqual("zygote", app["route"])
        return int(app["pid"])

    def test_a_terminal_gets_a_zygote_once_it_recurs_and_loses_it_when_it_closes(self) -> None:
        line = shlex.join(self.probe("shell", "stty size </dev/tty")) + " </dev/null 2>&1 | cat"
        for route in ("in-process", "in-process", "zygote"):
            self.assertEqual("31 97\n", self.enter(line))
            self.assert_route(route, "controlling terminal" if route == "in-process" else "")
        zygotes = {row["started_by"]: row["pid"] for row in self.query("status")["zygotes"]}
        self.type_keys("exit\n")
        self.shell.wait()
        self.wait_for_death(zygotes["client"])
        self.assertTrue(is_alive(zygotes["daemon"]))

    def test_ctrl_c_runs_the_hooks(self) -> None:
        self.start_job("hook", "say", "ready", "sleep")
        self.type_keys("\x03")
        self.assertIn("hook\n", self.expect("prompt>"))
        self.assertEqual("130\n", self.enter("echo $?"))

    def test_ctrl_z_gives_the_keys_to_the_shell_until_fg(self) -> None:
        app = self.start_job("say", "ready", "read")
        self.type_keys("\x1a")
        self.assertIn("Stopped", self.expect("prompt>"))
        self.wait_until(lambda: state_of(app) == "T")
        self.assertEqual("shell\n", self.enter("echo shell"))
        self.type_keys("fg\n")
        self.wait_until(lambda: state_of(app) != "T")
        self.assertTrue(self.enter("A").endswith("65\n"))
