"""The daemon looks after itself, and no fault of its own fails a launch or runs it twice."""

import contextlib
import fcntl
import os
import shutil
import signal
import socket
import stat
import struct
import unittest
from collections.abc import Iterator
from pathlib import Path

from harness import (PROBE, VMCTL, ZYGOTED, Outcome, ServiceTest, children_of, is_alive, shell,
                     stopped)

needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can act as a second user")


@contextlib.contextmanager
def another_user() -> Iterator[None]:
    os.seteuid(65534)
    try:
        yield
    finally:
        os.seteuid(0)


class StartTest(ServiceTest):
    def test_the_first_launch_starts_a_daemon_for_the_second(self) -> None:
        status = self.query("status")
        self.assertEqual((None, []), (status["daemon_pid"], status["zygotes"]))
        self.assert_launch_works()
        self.assert_route("in-process", "no daemon was running")
        self.assert_launch_works()
        self.assert_route("zygote")
        for name in ("run", "state"):
            self.assertEqual(0o700, stat.S_IMODE((self.home / name).stat().st_mode))

    def test_the_daemon_keeps_nothing_of_its_first_client(self) -> None:
        burden = shell("exec 3>&1 9>lock; flock 9; trap '' TERM; ulimit -Sf 9999; export K=marker")
        self.assertEqual(Outcome(0, "marker\n"), self.launch("say", "marker", wrapper=burden))
        for pid in (self.daemon_pid(), *self.zygote_pids()):
            self.assertEqual("/", os.readlink(f"/proc/{pid}/cwd"))
            self.assertEqual("", Path(f"/proc/{pid}/environ").read_text())
            self.assertRegex(Path(f"/proc/{pid}/limits").read_text(), "file size +unlimited")
        with open(self.directory / "lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self.assert_like_java("shell", "grep -c 'SigIgn.*4...$' /proc/self/status")
        self.vmctl("stop")
        for path in self.home.rglob("*.*"):
            self.assertNotIn(b"marker", path.read_bytes(), path)

    def test_racing_starts_leave_one_daemon(self) -> None:
        clients = [self.spawn(self.probe("append", "runs")) for _ in range(16)]
        self.assertEqual([Outcome(0)] * 16, [self.finish(client) for client in clients])
        self.assertEqual("x" * 16, (self.directory / "runs").read_text())
        self.daemon_pid()
        self.assertEqual(1, self.log().count("started as pid"))

    def test_with_the_daemon_off_nothing_is_left_behind(self) -> None:
        self.assertEqual(Outcome(0, "a\n"), self.vmctl("launch", "--no-daemon", *PROBE, "say", "a"))
        self.assert_launch_works(env=self.environment | {"VMCTL_NO_DAEMON": "1"})
        self.assertFalse(self.home.exists())

    def test_an_unusable_directory_still_gives_a_quiet_launch(self) -> None:
        self.home.write_text("not a directory")
        self.assert_launch_works()

    def test_a_directory_that_others_can_enter_is_refused(self) -> None:
        (self.home / "run").mkdir(parents=True)
        (self.home / "run").chmod(0o777)
        self.assert_launch_works()
        self.assertEqual([], os.listdir(self.home / "run"))
        self.assertIn("not a directory private to this user", self.vmctl("status").errors)

    def test_directories_follow_xdg(self) -> None:
        del self.environment["VMCTL_DIR"]
        self.environment["HOME"] = str(self.directory)
        self.environment["XDG_RUNTIME_DIR"] = str(self.directory / "runtime")
        self.assert_launch_works()
        self.assertTrue((self.directory / "runtime/vmctl/daemon.sock").is_socket())
        self.assertEqual(f"{self.directory}/.local/state/vmctl/store.db",
                         self.query("stats")["store"])

    def test_long_socket_paths_are_not_cut_short(self) -> None:
        self.environment["VMCTL_DIR"] = str(self.directory / ("d" * 200 + "1"))
        self.warm_up()
        self.assert_launch_works()
        self.assert_route("zygote")
        twin = self.environment | {"VMCTL_DIR": str(self.directory / ("d" * 200 + "2"))}
        self.assertEqual(Outcome(0, "No daemon is running.\n"), self.vmctl("status", env=twin))

    def test_zygoted_runs_in_the_foreground_and_only_once(self) -> None:
        daemon = self.spawn([ZYGOTED])
        self.wait_until(self.zygote_pids)
        self.assertEqual(daemon.pid, self.daemon_pid())
        second = self.execute([ZYGOTED])
        self.assertEqual(1, second.status)
        self.assertIn("a daemon is running", second.errors)
        self.assert_launch_works()
        self.assert_route("zygote")
        daemon.terminate()
        self.assertEqual(0, self.finish(daemon).status)
        self.assertEqual(["daemon.lock"], os.listdir(self.home / "run"))

    def test_an_idle_daemon_exits_but_not_while_an_app_runs(self) -> None:
        self.environment["VMCTL_IDLE_SECONDS"] = "2"
        client = self.start(self.probe("say", "ready", "shell", "sleep 3; echo slept", "read"))
        pids = [self.daemon_pid(), *self.zygote_pids()]
        self.assertEqual("slept\n", self.read_line(client))
        self.assertTrue(all(map(is_alive, pids)))
        self.finish(client)
        self.wait_for_death(*pids)


class RunningTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.warm_up()
        self.daemon = self.daemon_pid()
        [self.zygote] = self.zygote_pids()

    def assert_runs_once(self) -> None:
        self.assertEqual(Outcome(5), self.launch("append", "runs", "exit", "5"))
        self.assertEqual("x", (self.directory / "runs").read_text())

    def assert_recovers(self) -> None:
        self.assert_launch_works()
        self.wait_until(self.zygote_pids)
        self.assert_launch_works()
        self.assert_route("zygote")

    def connect(self, path: Path) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        self.addCleanup(connection.close)
        connection.connect(str(path))
        return connection

    def test_stop_ends_the_daemon_and_zygotes_while_apps_go_on(self) -> None:
        client = self.start(self.probe("say", "ready", "read", "exit", "9"))
        self.assertEqual(Outcome(0, "The daemon has stopped.\n"), self.vmctl("stop"))
        self.wait_for_death(self.daemon, self.zygote)
        self.assertEqual(Outcome(0, "No daemon is running.\n"), self.vmctl("stop"))
        self.assertEqual(Outcome(9, "65\n"), self.finish(client, "A"))

    def test_the_daemon_exits_when_its_directory_is_deleted(self) -> None:
        shutil.rmtree(self.home)
        self.wait_for_death(self.daemon, self.zygote)
        self.assertFalse(self.home.exists())

    def test_a_killed_daemon_is_replaced(self) -> None:
        os.kill(self.daemon, signal.SIGKILL)
        self.wait_for_death(self.daemon, self.zygote)
        self.assert_runs_once()
        self.assert_recovers()

    def test_a_killed_zygote_is_replaced_and_its_app_goes_on(self) -> None:
        client = self.start(self.probe("say", "ready", "read"))
        os.kill(self.zygote, signal.SIGKILL)
        self.wait_for_death(self.zygote)
        self.assert_runs_once()
        self.assert_recovers()
        self.assertEqual(Outcome(0, "65\n"), self.finish(client, "A"))

    def test_killed_spares_are_replaced(self) -> None:
        for spare in children_of(self.zygote):
            os.kill(spare, signal.SIGKILL)
        self.assert_runs_once()
        self.assert_recovers()

    def test_a_stuck_daemon_does_not_touch_the_zygote_route(self) -> None:
        with stopped(self.daemon):
            self.assert_runs_once()
        self.assert_route("zygote")

    def test_a_wholly_stuck_service_is_bypassed(self) -> None:
        with stopped(self.daemon, self.zygote, *children_of(self.zygote)):
            self.assert_runs_once()
        self.assert_route("in-process", "offered no child")
        self.assert_recovers()
        self.assertEqual("x", (self.directory / "runs").read_text())

    def test_a_newer_build_takes_over_and_an_older_one_does_not_take_it_back(self) -> None:
        self.program = self.copy_installation()
        self.assert_recovers()
        self.wait_for_death(self.daemon, self.zygote)
        successor = self.daemon_pid()
        self.assertEqual(Outcome(0, "old\n"), self.execute([VMCTL, "launch", *PROBE, "say", "old"]))
        self.assert_route("in-process", "build")
        self.assertEqual(successor, self.daemon_pid())

    def test_bad_requests_and_silent_clients_fail_alone(self) -> None:
        bad_requests = {
            "too large": struct.pack("=I", 1 << 31),
            "cut off": struct.pack("=I", 100) + b"short",
            "garbled": struct.pack("=I", 4) + b"\xff" * 4,
            "is not a": struct.pack("=I", 0),
        }
        for path in (self.home / "run").glob("*.sock"):
            self.connect(path)
            for complaint, request in bad_requests.items():
                complaints = self.log().count(complaint)
                connection = self.connect(path)
                connection.sendall(request)
                connection.shutdown(socket.SHUT_WR)
                with contextlib.suppress(ConnectionResetError):
                    while connection.recv(100):
                        pass
                self.wait_until(lambda: self.log().count(complaint) == complaints + 1)
        self.assert_launch_works()
        self.assert_route("zygote")
        self.assertEqual((self.daemon, [self.zygote]), (self.daemon_pid(), self.zygote_pids()))

    @needs_root
    def test_another_user_is_turned_away_even_if_the_socket_is_open_to_all(self) -> None:
        sockets = list((self.home / "run").glob("*.sock"))
        for path in (self.directory, self.home, self.home / "run", *sockets):
            path.chmod(0o777)
        with another_user():
            connections = [self.connect(path) for path in sockets]
        self.assertEqual([b"", b""], [connection.recv(100) for connection in connections])
        self.wait_until(lambda: self.log().count("belongs to another user") == 2)

    @needs_root
    def test_a_client_tells_another_users_listener_nothing(self) -> None:
        [path] = (self.home / "run").glob("zygote-*.sock")
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self.directory / "foreign"))
            (self.directory / "foreign").rename(path)
            with another_user():
                listener.listen()
            self.assert_runs_once()
            with listener.accept()[0] as connection:
                self.assertEqual(b"", connection.recv(100))
        self.assert_route("in-process", "another user")

    def test_launches_leave_no_descriptor_or_process_behind(self) -> None:
        def census() -> list[int]:
            return [len(os.listdir(f"/proc/{self.zygote}/fd")), len(children_of(self.zygote)),
                    len(os.listdir(f"/proc/{self.daemon}/fd"))]

        self.assert_launch_works()
        self.assert_route("zygote")
        before = census()
        for _ in range(20):
            self.assert_launch_works()
        self.wait_until(lambda: all(now <= then for now, then in zip(census(), before)))
