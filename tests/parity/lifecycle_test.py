"""The daemon looks after itself, and no fault of its own fails a launch or runs it twice."""

import contextlib
import fcntl
import os
import shlex
import shutil
import signal
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from harness import (PROBE, VMCTL, WITHOUT_CALL, ZYGOTED, Outcome, ServiceTest, children_of,
                     is_alive, send_signal, shell, stopped)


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
            self.assertEqual(f"VMCTL_SETTINGS={self.home}/settings.ini\0",
                             Path(f"/proc/{pid}/environ").read_text())
            self.assertRegex(Path(f"/proc/{pid}/limits").read_text(), "file size +unlimited")
        with open(self.directory / "lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self.assert_like_java("shell", "grep -c 'SigIgn.*4...$' /proc/self/status")
        self.vmctl("stop")
        for path in self.home.rglob("*.*"):
            self.assertNotIn(b"marker", path.read_bytes(), path)

    def test_racing_starts_leave_one_daemon(self) -> None:
        clients = [self.spawn(self.probe("append", "runs")) for _ in range(64)]
        self.assertEqual([Outcome(0)] * 64, [self.finish(client) for client in clients])
        self.assertEqual("x" * 64, (self.directory / "runs").read_text())
        self.daemon_pid()
        self.assertEqual(1, self.log().count("started as pid"))

    def test_with_the_daemon_off_nothing_is_left_behind(self) -> None:
        self.assertEqual(Outcome(0, "a\n"), self.vmctl("launch", "--no-daemon", *PROBE, "say", "a"))
        self.assert_launch_works(env=self.environment | {"VMCTL_NO_DAEMON": "1"})
        self.assertFalse(self.home.exists())

    def test_an_unusable_directory_still_gives_a_quiet_launch(self) -> None:
        self.home.write_text("not a directory")
        self.assert_launch_works()

    def test_missing_or_read_only_directories_still_give_a_quiet_launch(self) -> None:
        self.enter_private_namespaces()
        (self.directory / "fixed").mkdir()
        self.prepare("mount", "-t", "tmpfs", "-o", "ro", "fixed", "fixed")
        fixed = str(self.directory / "fixed")
        del self.environment["VMCTL_DIR"]
        self.environment |= {"HOME": fixed, "XDG_RUNTIME_DIR": fixed}
        self.assert_launch_works()
        self.environment["XDG_RUNTIME_DIR"] = str(self.directory)
        for _ in ("read-only", "missing"):
            self.assert_launch_works()
            self.assertTrue(self.zygote_pids())
            self.assert_launch_works()
            self.assertEqual([1], [row["launches"] for row in self.query("status")["zygotes"]])
            self.vmctl("stop")
            self.environment.pop("HOME", None)

    def test_without_any_variable_the_directory_is_below_tmp(self) -> None:
        self.enter_private_namespaces()
        self.copy_installation()
        shutil.copytree(PROBE[1], self.directory / "copy/classes")
        self.prepare("mount", "--bind", str(self.directory), "/tmp")
        self.program = "/tmp/copy/bin/vmctl"
        self.addCleanup(setattr, self, "program", VMCTL)
        self.addCleanup(self.vmctl, "stop", env={})
        outcome = self.vmctl("launch", "-cp", "/tmp/copy/classes", "Probe", "say", "hello", env={})
        self.assertEqual(Outcome(0, "hello\n"), outcome)
        self.assertTrue((self.directory / "vmctl-0/daemon.sock").is_socket())

    def test_a_full_disk_fails_no_launch_and_leaves_nothing_half_written(self) -> None:
        self.enter_private_namespaces()
        self.home.mkdir()
        self.prepare("mount", "-t", "tmpfs", "-o", "size=4m", "full", str(self.home))
        self.execute(["cp", "/dev/zero", str(self.home / "filler")])
        for _ in range(2):
            self.assert_launch_works()
        self.write("list", "java.util.zip.Adler32\n")
        self.assertIn("No space left", self.vmctl("preload", "--classes", "list").errors)
        self.assertEqual("", self.execute(["find", str(self.home), "-name", "*.img*"]).output)
        self.prepare("rm", str(self.home / "filler"))
        self.assert_like_java("say", "hello")

    def test_a_launch_that_cannot_fork_runs_in_process(self) -> None:
        self.assert_launch_works(wrapper=[WITHOUT_CALL, "clone"])
        self.assertIsNone(self.query("status")["daemon_pid"])
        self.warm_up()
        self.assert_like_java("say", "hello")

    def test_a_launch_may_race_the_idle_exit(self) -> None:
        self.environment["VMCTL_IDLE_SECONDS"] = "1"
        for pause in (1.48, 1.5, 1.52, 0):
            self.assertEqual(Outcome(0), self.launch("append", "runs"))
            time.sleep(pause)
        self.assertEqual("xxxx", (self.directory / "runs").read_text())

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
        self.assertTrue(all(map(is_alive, pids)), self.log())
        self.finish(client)
        self.wait_for_death(*pids)


class RunningTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.warm_up()
        self.daemon = self.daemon_pid()
        [self.zygote] = self.zygote_pids()

    @contextlib.contextmanager
    def stuck_service(self) -> Iterator[None]:
        """Launches meet it with their usual patience."""
        patience = self.environment.pop("VMCTL_PATIENCE")
        with stopped(self.daemon, self.zygote, *children_of(self.zygote)):
            yield
        self.environment["VMCTL_PATIENCE"] = patience

    def assert_runs_once(self) -> None:
        self.assertEqual(Outcome(5), self.launch("append", "runs", "exit", "5"))
        self.assertEqual("x", (self.directory / "runs").read_text())

    def assert_recovers(self) -> None:
        self.assert_launch_works()
        self.wait_until(self.zygote_pids)
        self.assert_launch_works()
        self.assert_route("zygote")

    def test_stop_ends_the_daemon_and_zygotes_while_apps_go_on(self) -> None:
        client = self.start(self.probe("say", "ready", "read", "exit", "9"))
        self.assertEqual(Outcome(0, "The daemon has stopped.\n"), self.vmctl("stop"))
        self.wait_for_death(self.daemon, self.zygote)
        self.assertEqual(Outcome(0, "No daemon is running.\n"), self.vmctl("stop"))
        self.assertEqual(Outcome(9, "65\n"), self.finish(client, "A"))

    def test_the_daemon_exits_when_its_directory_is_deleted(self) -> None:
        # In one step, or the daemon might replace a zygote's socket meanwhile.
        shutil.rmtree(self.home.rename(self.directory / "deleted"))
        self.wait_for_death(self.daemon, self.zygote)
        self.assertFalse(self.home.exists())

    def test_a_killed_daemon_is_replaced(self) -> None:
        os.kill(self.daemon, signal.SIGKILL)
        self.wait_for_death(self.daemon, self.zygote)
        self.assert_runs_once()
        self.assert_recovers()

    def test_files_that_a_killed_daemon_leaves_heal_and_name_no_victim(self) -> None:
        bystander = self.start(self.probe("say", "ready", "read"))
        os.kill(self.daemon, signal.SIGKILL)
        self.wait_for_death(self.daemon)
        for path in filter(Path.is_file, self.home.rglob("*")):
            path.write_text(f"{bystander.pid}\n")
        self.assert_runs_once()
        self.assert_recovers()
        self.assertEqual(Outcome(0, "65\n"), self.finish(bystander, "A"))

    def test_a_death_at_any_moment_runs_the_program_once(self) -> None:
        for step in range(40):
            self.warm_up()
            victim = self.zygote_pids()[0] if step % 2 else self.daemon_pid()
            client = self.spawn(self.probe("append", "runs", "exit", "5"))
            time.sleep(step / 10000)
            os.kill(victim, signal.SIGKILL)
            self.assertEqual(Outcome(5), self.finish(client))
            self.assertEqual(step + 1, (self.directory / "runs").stat().st_size)
            self.wait_for_death(victim)

    def test_differences_that_do_not_matter_share_one_zygote(self) -> None:
        for number in range(100):
            directory = self.write(f"{number}/file", "").parent
            outcome = self.vmctl("launch", "-cp", f"{PROBE[1]}:{number}", "Probe",
                                 "say", str(number), cwd=directory,
                                 env=self.environment | {"OLDPWD": str(number)})
            self.assertEqual(Outcome(0, f"{number}\n"), outcome)
        self.assertEqual(100, self.query("stats")["apps"][0]["from_zygote"])
        self.assertEqual(1, len(self.zygote_pids()))

    def test_zygotes_are_capped(self) -> None:
        launch = shlex.join(self.probe())
        script = (f"for n in $(seq 901 930); do for again in 1 2; do choom -n $n -- {launch}; done;"
                  " done; echo ready; read line")
        session = self.start(["sh", "-c", script])
        zygotes = self.zygote_pids()
        self.assertEqual(17, len(zygotes))
        self.finish(session)
        self.wait_for_death(*(set(zygotes) - {self.zygote}))

    def test_a_killed_zygote_is_replaced_and_its_app_goes_on(self) -> None:
        client = self.start(self.probe("say", "ready", "read"))
        os.kill(self.zygote, signal.SIGKILL)
        self.wait_for_death(self.zygote)
        self.assert_runs_once()
        self.assert_recovers()
        self.assertEqual(Outcome(0, "65\n"), self.finish(client, "A"))

    def test_killed_spares_are_replaced(self) -> None:
        send_signal(signal.SIGKILL, *children_of(self.zygote))
        self.assert_runs_once()
        self.assert_recovers()

    def test_a_stuck_daemon_does_not_touch_the_zygote_route(self) -> None:
        with stopped(self.daemon):
            self.assert_runs_once()
        self.assert_route("zygote")

    def test_a_wholly_stuck_service_is_bypassed(self) -> None:
        with self.stuck_service():
            self.assert_runs_once()
        self.assert_route("in-process", "offered no child")
        self.assert_recovers()
        self.assertEqual("x", (self.directory / "runs").read_text())

    def test_a_queue_of_impatient_clients_retires_one_zygote_and_not_its_successors(self) -> None:
        with self.stuck_service():
            clients = [self.spawn(self.probe()) for _ in range(8)]
            self.assertEqual([Outcome(0)] * 8, [self.finish(client) for client in clients])
        self.assertEqual([8], [app["launches"] for app in self.query("stats")["apps"]])
        self.assertEqual(1, self.log().count("it is stuck"))

    def test_a_newer_build_takes_over_and_an_older_one_does_not_take_it_back(self) -> None:
        self.program = self.copy_installation()
        self.assert_recovers()
        self.wait_for_death(self.daemon, self.zygote)
        successor = self.daemon_pid()
        self.assertEqual(Outcome(0, "old\n"), self.execute([VMCTL, "launch", *PROBE, "say", "old"]))
        self.assert_route("in-process", "build")
        self.assertEqual(successor, self.daemon_pid())

    def test_launches_leave_no_descriptor_or_process_behind(self) -> None:
        def census() -> list[int]:
            return [len(os.listdir(f"/proc/{self.zygote}/fd")), len(children_of(self.zygote)),
                    len(os.listdir(f"/proc/{self.daemon}/fd"))]

        before = census()
        for _ in range(20):
            self.assert_launch_works()
        self.assert_route("zygote")
        self.wait_until(lambda: all(now <= then for now, then in zip(census(), before)))
