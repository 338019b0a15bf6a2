"""Kills, failing system calls and vanishing files: each launch is right, and speed comes back."""

import itertools
import shutil
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import FIXTURES, JAVA, Outcome, children_of, send_signal
from pupil import PUPIL, PupilTest, parts

WORD = "-jar app.jar word"
PARTS = "-jar app.jar parts 0 200"
BUILD_STEPS = ["pwrite64", "fsync", "rename"]
STORE_STEPS = ["pwrite64", "fdatasync"]


def turns() -> Iterator[int]:
    """Ever fewer of the calls, as most are SQLite's."""
    return (3**power // 2 + 1 for power in itertools.count())


def injector(call: str, fault: str, turn: int | str) -> list[str]:
    return ["strace", "--follow-forks", "--output=trace", f"--trace={call}",
            f"--inject={call}:{fault}:when={turn}"]


class FaultsTest(PupilTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_jar("app.jar", PUPIL | parts(200))

    def has_injected(self) -> bool:
        trace = (self.directory / "trace").read_text()
        return "INJECTED" in trace or "killed by SIGKILL" in trace

    def inject_into(self, pid: int, call: str, fault: str,
                    turn: int | str) -> "subprocess.Popen[str]":
        tracer = self.spawn([*injector(call, fault, turn), f"--attach={pid}"])
        assert tracer.stderr is not None
        if "attached" not in tracer.stderr.readline():
            self.skipTest("this user cannot trace a process that runs")
        return tracer

    def stop_injecting(self, tracer: "subprocess.Popen[str]") -> None:
        """The kernel then detaches. strace itself may wait for ever for a tracee that is dying."""
        tracer.kill()
        self.finish(tracer)

    def assert_word_is_right(self) -> None:
        self.assertEqual(Outcome(0, "first\n"), self.vmctl("launch", *WORD.split()))

    def assert_speed_comes_back(self) -> None:
        self.preload(WORD)
        self.assertEqual("first\n", self.run_pupil(WORD, "app"))
        self.assert_route("zygote")

    def test_a_kill_or_a_full_disk_at_each_step_of_a_build(self) -> None:
        self.require(["strace", "--output=/dev/null"])
        self.write_jar("app.jar", PUPIL)
        builder, _, cache, state = self.builder_command()
        for call, fault in itertools.product(BUILD_STEPS, ["signal=KILL", "error=ENOSPC"]):
            for turn in turns():
                with self.subTest(call=call, fault=fault, turn=turn):
                    shutil.rmtree(self.home / "cache/apps", ignore_errors=True)
                    self.execute([*injector(call, fault, turn), builder, "update", cache, state,
                                  *WORD.split()])
                    self.assert_word_is_right()
                    self.assert_speed_comes_back()
                    left = sorted(path.suffix for path in self.home.glob("cache/apps/*"))
                    self.assertEqual([".img", ".notes"], left)
                if not self.has_injected():
                    break

    def test_a_kill_or_a_full_disk_at_each_step_of_a_write_to_the_store(self) -> None:
        for call, fault in itertools.product(STORE_STEPS, ["signal=KILL", "error=ENOSPC"]):
            for turn in turns():
                tracer = self.inject_into(self.daemon_pid(), call, fault, turn)
                self.assert_word_is_right()
                self.vmctl("status")
                self.stop_injecting(tracer)
                with self.subTest(call=call, fault=fault, turn=turn):
                    self.vmctl("status")
                    self.assert_word_is_right()
                    self.preload()
                    self.vmctl("launch", "-version")
                    self.assertEqual("", self.query("explain")["app"] or "")
                    self.assert_route("zygote")
                    store = self.open_store()
                    self.assertEqual([("ok",)], store.execute("PRAGMA integrity_check").fetchall())
                    store.close()
                    self.assertEqual([], list(self.home.glob("state/*.corrupt*")))
                if not self.has_injected():
                    break

    def test_a_zygote_that_cannot_fork(self) -> None:
        [zygote] = self.zygote_pids()
        tracer = self.inject_into(zygote, "clone", "error=EAGAIN", "1+")
        for _ in range(4):
            self.assert_word_is_right()
        self.stop_injecting(tracer)
        self.assertTrue(self.has_injected())
        self.assert_speed_comes_back()

    def test_a_daemon_or_zygote_that_is_out_of_descriptors_or_memory(self) -> None:
        for limit, is_daemon in itertools.product(["--nofile=3:", "--as=1:"], [True, False]):
            with self.subTest(limit=limit, is_daemon=is_daemon):
                pid = self.daemon_pid() if is_daemon else self.zygote_pids()[0]
                self.prepare("prlimit", f"--pid={pid}", limit)
                for _ in range(4):
                    self.assert_word_is_right()
                self.execute(["prlimit", f"--pid={pid}", "--nofile=1024:", "--as=unlimited:"])
                self.assert_speed_comes_back()

    def test_a_launch_that_is_short_of_descriptors_is_right_or_says_why(self) -> None:
        self.learn(WORD)
        for count, route in itertools.product(range(3, 9), ["", "--no-daemon"]):
            with self.subTest(count=count, route=route):
                outcome = self.execute(["prlimit", f"--nofile={count}", self.program, "launch",
                                        *route.split(), *WORD.split()])
                if outcome != Outcome(0, "first\n"):
                    self.assertIn(outcome.status, (1, 127))
                    self.assertRegex(outcome.output + outcome.errors,
                                     "Too many open files|No file descriptors|Error 24")
        self.assertEqual("first\n", self.run_pupil(WORD, "app"))

    def test_a_cache_that_is_deleted_in_use(self) -> None:
        self.learn(PARTS)
        client = self.spawn([self.program, "launch", "-jar", "app.jar", "serve", "200"],
                            stdin=subprocess.PIPE)
        self.read_line(client)
        for directory in ("cache", "state", ""):
            shutil.rmtree(self.home / directory)
            self.assert_word_is_right()
            self.assert_speed_comes_back()
        self.assertEqual(Outcome(0), self.finish(client))

    def test_a_cache_that_is_deleted_under_a_build(self) -> None:
        self.require(["strace", "--output=/dev/null"])
        builder, _, cache, state = self.builder_command()
        tracer = self.spawn([*injector("fsync", "signal=STOP", 1), builder, "update", cache, state,
                             *WORD.split()])
        self.wait_until(lambda: list(self.home.glob("cache/apps/*.img.*")))
        shutil.rmtree(cache)

        def runs_to_its_end() -> bool:
            for parent in children_of(tracer.pid):
                send_signal(signal.SIGCONT, parent, *children_of(parent))
            return tracer.poll() is not None

        self.wait_until(runs_to_its_end)
        self.assertIn("No such file or directory", self.finish(tracer).errors)
        self.assert_speed_comes_back()

    def test_a_native_library_that_is_replaced_in_a_copy_of_the_jdk(self) -> None:
        self.vmctl("stop")
        self.program = self.copy_installation()
        self.enter_private_namespaces()
        original, copy = Path(JAVA).parents[1] / "lib", self.directory / "lib"
        shutil.copytree(original, copy, symlinks=True,
                        ignore=shutil.ignore_patterns("server", "src.zip", "ct.sym"))
        self.prepare("mount", "--bind", str(copy), str(original))
        self.warm_up()
        zygotes = self.zygote_pids()
        (copy / "new").write_bytes((copy / "libzip.so").read_bytes() + b"longer")
        (copy / "new").replace(copy / "libzip.so")
        self.wait_for_death(*zygotes)
        self.assertEqual("first\n", self.run_pupil(WORD, "none"))
        self.assertIn("libzip.so has changed", "".join(self.query("explain")["reasons"]))

    def test_learning_goes_on_after_the_clock_is_set_back(self) -> None:
        self.write_directory("classes", PUPIL | parts(200))
        self.vmctl("stop")
        behind = self.environment | {"LD_PRELOAD": str(FIXTURES / "libclock_behind.so")}
        line = "-cp classes Pupil parts 0 200".split()
        for _ in range(2):
            self.assertEqual(Outcome(0), self.vmctl("launch", "--no-daemon", *line, env=behind))
        tracer = ["strace", "--follow-forks", "--output=trace", "--trace=clock_nanosleep"]
        self.require(tracer)
        built = self.execute([*tracer, *self.builder_command()], env=behind)
        self.assertRegex(built.output, r"from 20\d classes")
        self.assertLess((self.directory / "trace").read_text().count("clock_nanosleep("), 100)

    def test_launches_from_before_the_clock_was_set_back_are_not_recent(self) -> None:
        for _ in range(2):
            self.run_pupil(PARTS, "boot")
        self.vmctl("stop")
        shutil.rmtree(self.home / "cache")
        behind = self.environment | {"LD_PRELOAD": str(FIXTURES / "libclock_behind.so")}
        self.assertEqual(Outcome(0), self.execute(self.builder_command(), env=behind))
        self.assertIn("Built the image", self.execute(self.builder_command()).output)
