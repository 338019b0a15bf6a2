"""`launch --sandbox` lets a program reach what was granted, and nothing else."""

import os
import pty
import shlex
import signal
import socket

from harness import (JAVA, PROBE, WITHOUT_CALL, Outcome, WarmTest, children_of, probe_classes,
                     write_jar)


def python(statement: str) -> tuple[str, str]:
    """A step that prints `done`, or the name of the error that the statement raises."""
    program = ("import ctypes, errno, fcntl, os, socket, termios\n"
               f"try:\n {statement}; print('done')\n"
               "except OSError as error:\n print(errno.errorcode[error.errno])")
    return "shell", shlex.join(["/usr/bin/python3", "-I", "-c", program])


class SandboxTest(WarmTest):
    def setUp(self) -> None:
        super().setUp()
        self.require(["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"])
        if "lacks Landlock" in self.run_confined().errors:
            self.skipTest("the kernel lacks Landlock")

    def confined(self, *steps: str, grants: str = "") -> list[str]:
        return [self.program, "launch", "--sandbox", *grants.split(), *PROBE, *steps]

    def run_confined(self, *steps: str, grants: str = "") -> Outcome:
        return self.execute(self.confined(*steps, grants=grants))

    def assert_prints(self, pattern: str, *steps: str, grants: str = "") -> None:
        outcome = self.run_confined(*steps, grants=grants)
        self.assertRegex(outcome.output + outcome.errors, pattern)

    def test_a_program_that_needs_nothing_runs_as_on_stock(self) -> None:
        steps = ("environment", "show", "locale", "show", "zone", "show", "trusted", "processors",
                 "property", "user.name", "property", "user.dir", "churn", "shell", "echo sub",
                 "warn", "w", "hook", "exit", "7")
        self.assertEqual(self.execute([JAVA, *PROBE, *steps]), self.run_confined(*steps))
        self.assert_route("in-process", "--sandbox")
        self.assertEqual(7, self.query("explain")["exit_status"])

    def test_code_that_the_command_line_names_is_readable(self) -> None:
        write_jar(self.directory / "app.jar", probe_classes(), Main_Class="Probe")
        self.write("Main.java", "class Main { public static void main(String[] a) {"
                                " System.out.println(a[1]); } }")
        for form in (["-jar", "app.jar"], ["-cp", "*", "Probe"], ["Main.java"]):
            self.assertEqual(Outcome(0, "hello\n"),
                             self.vmctl("launch", "--sandbox", *form, "say", "hello"))

    def test_the_default_class_path_does_not_open_the_working_directory(self) -> None:
        for name, content in probe_classes().items():
            (self.directory / name).write_bytes(content)
        self.assertIn("Could not find", self.vmctl("launch", "--sandbox", "Probe").errors)
        self.assertEqual(Outcome(0), self.vmctl("launch", "--sandbox", "-cp", ".", "Probe"))

    def test_reading_needs_a_grant(self) -> None:
        self.write("open/file", "content")
        self.write("closed/file", "secret")
        (self.directory / "open/link").symlink_to("../closed/file")
        self.assert_prints("Permission denied", "cat", "open/file")
        for grants in ("--allow-read open", "--allow-read=open/file", "--allow-write open"):
            self.assert_prints("^content$", "cat", "open/file", grants=grants)
        for path in ("closed/file", "open/link", "open/../closed/file"):
            self.assert_prints("Permission denied", "cat", path, grants="--allow-read open")
        self.assert_prints("Permission denied", "shell", "ls closed", grants="--allow-read open")

    def test_a_grant_to_read_changes_nothing(self) -> None:
        file = self.write("data/file", "content")
        before = file.stat()
        for change in ("open('data/file', 'a')", "open('data/new', 'w')", "os.remove('data/file')",
                       "os.truncate('data/file', 0)", "os.chmod('data/file', 0o777)",
                       "os.utime('data/file')", "os.link('data/file', 'data/other')"):
            self.assert_prints("^(EROFS|EACCES)\n$", *python(change), grants="--allow-read data")
        self.assertEqual(before, file.stat())

    def test_a_grant_to_write_covers_its_tree_and_no_more(self) -> None:
        self.write("out/inner/file", "")
        steps = ("append", "out/new", "shell", "mv out/new out/inner; chmod 600 out/inner/new",
                 "try", "append", "beside")
        self.assert_prints(r"^\S+Exception: beside .*\n$", *steps, grants="--allow-write out")
        self.assertEqual("x", (self.directory / "out/inner/new").read_text())
        self.assert_prints("^$", "append", "beside", grants="--allow-write .")
        self.assert_prints("^$", "append", "beside", grants="--allow-write beside")
        self.assertEqual("xx", (self.directory / "beside").read_text())

    def test_the_services_own_files_are_hidden_from_every_grant(self) -> None:
        self.assert_prints("^$", "shell", "find vmctl -mindepth 2", grants="--allow-write .")
        self.assert_prints("Read-only", "append", "vmctl/cache/boot.img", grants="--allow-write .")

    def test_the_network_needs_a_grant(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            steps = ("connect", str(server.getsockname()[1]))
            self.assert_prints("SocketException: Permission denied", *steps)
            self.assert_prints("^connected\n$", *steps, grants="--allow-net")

    def test_no_grant_reaches_a_unix_socket(self) -> None:
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(str(self.directory / "socket"))
            server.listen()
            for attempt in ("socket.socket(socket.AF_UNIX).connect('socket')",
                            "socket.socketpair(type=socket.SOCK_DGRAM)"):
                self.assert_prints("^EACCES\n$", *python(attempt),
                                   grants="--allow-net --allow-write .")

    def test_a_nested_launch_stays_inside(self) -> None:
        self.write("file", "secret")
        inner = shlex.join(self.probe("cat", "file"))
        self.assert_prints("file .Permission denied", "shell", inner)

    def test_other_processes_are_out_of_sight_and_reach(self) -> None:
        neighbour = self.start(self.probe("say", "ready", "read"))
        self.assert_prints("^ESRCH\n$", *python(f"os.kill({neighbour.pid}, 0)"))
        self.assert_prints("^ENOENT\n$", *python(f"open('/proc/{neighbour.pid}/cmdline')"))
        self.assert_prints("^EPERM\n$", *python("os.kill(0, 0)"))
        self.assert_prints("^EACCES\n$", *python("open('/proc/1/environ').read()"))

    def test_no_capability_is_kept_or_can_be_gained(self) -> None:
        self.assert_prints("^CapPrm:\t0+\n$", "shell", "grep CapPrm /proc/self/status")
        self.assert_prints("not permitted", "shell", "unshare --user true")

    def test_nothing_can_be_typed_into_the_callers_terminal(self) -> None:
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        command = self.confined("shell", "stty size </dev/tty",
                                *python("fcntl.ioctl(0, termios.TIOCSTI, b'x')"))
        outcome = self.execute(["setsid", "--ctty", *command], stdin=slave, start_new_session=False)
        self.assertEqual(Outcome(0, "0 0\nEPERM\n"), outcome)

    def test_signals_go_in_and_deaths_come_out(self) -> None:
        for number, expected in ((signal.SIGTERM, Outcome(143, "hook\n")),
                                 (signal.SIGUSR1, Outcome(-signal.SIGUSR1))):
            client = self.start(self.confined("hook", "say", "ready", "sleep"))
            client.send_signal(number)
            self.assertEqual(expected, self.finish(client))

    def test_ps_shows_the_vm_and_nothing_inside_outlives_the_client(self) -> None:
        client = self.start(self.confined("shell", "echo ready; exec sleep 600"))
        app = self.app_pid(client)
        self.assertEqual(["Probe"], [row["main_class"] for row in self.query("ps")["apps"]])
        [sleeper] = children_of(app)
        inside = children_of(client.pid)
        client.kill()
        self.wait_for_death(sleeper, *inside)

    def test_a_launch_is_refused_if_any_layer_is_missing(self) -> None:
        for call, cause in (("landlock_create_ruleset", "Landlock"), ("unshare", "namespaces"),
                            ("landlock_restrict_self", "Landlock"), ("mount_setattr", "mounts")):
            outcome = self.execute([WITHOUT_CALL, call, *self.confined("say", "ran")])
            self.assertEqual((1, ""), outcome[:2])
            self.assertRegex(outcome.errors, f"^vmctl: the sandbox cannot be enforced: .*{cause}")

    def test_bad_options_name_the_cause(self) -> None:
        for options, complaint in (("--allow-net", "need --sandbox"),
                                   ("--sandbox --allow-read", "--allow-read needs a path"),
                                   ("--sandbox --allow-write absent", "absent: No such file"),
                                   ("--no-daemon --sandbox --allow-all", "unknown option")):
            outcome = self.vmctl("launch", *options.split())
            self.assertEqual((2, ""), outcome[:2])
            self.assertIn(complaint, outcome.errors)
