"""The units, socket activation, readiness and the journal, against stand-ins for systemd."""

import configparser
import os
import socket
import subprocess

from harness import BUILD, PATIENCE_SECONDS, ZYGOTED, Outcome, ServiceTest

UNITS = [str(BUILD / "systemd" / name) for name in ("zygoted.socket", "zygoted.service")]
# As systemd passes a socket that it keeps: the descriptor's number comes first.
PASS_SOCKET = 'exec 3<&$1; export LISTEN_FDS=1 LISTEN_PID=$$; exec "$2"'


class SystemdTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.home.mkdir()
        (self.home / "run").mkdir(mode=0o700)
        self.socket_path = self.home / "run/daemon.sock"
        self.notifications = self.receive_datagrams("notify")
        self.settings = {"NOTIFY_SOCKET": str(self.directory / "notify"),
                         "VMCTL_DIR": str(self.home)}

    def receive_datagrams(self, name: str) -> socket.socket:
        receiver = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        receiver.bind(str(self.directory / name))
        receiver.settimeout(PATIENCE_SECONDS)
        return receiver

    def listen(self, path: str) -> socket.socket:
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(path)
        listener.listen()
        self.addCleanup(listener.close)
        return listener

    def activate(self, listener: socket.socket) -> "subprocess.Popen[str]":
        return self.spawn(["bash", "-c", PASS_SOCKET, "bash", str(listener.fileno()), ZYGOTED],
                          pass_fds=[listener.fileno()], env=self.settings)

    def test_the_units_are_valid(self) -> None:
        environment = self.environment | {"XDG_RUNTIME_DIR": str(self.home / "run"),
                                          "HOME": str(self.directory)}
        outcome = self.execute(["systemd-analyze", "--user", "verify", *UNITS], env=environment)
        self.assertEqual(Outcome(0), outcome)

    def test_the_socket_unit_listens_where_clients_look(self) -> None:
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(UNITS[0])
        self.environment = {"XDG_RUNTIME_DIR": str(self.home)}
        self.assertEqual(self.query("status")["runtime_directory"] + "/daemon.sock",
                         unit["Socket"]["ListenStream"].replace("%t", str(self.home)))

    def test_a_launch_activates_the_daemon_which_says_when_it_is_ready(self) -> None:
        variables = [f"--setenv={name}={value}" for name, value in self.settings.items()]
        daemon = self.spawn(["systemd-socket-activate", f"--listen={self.socket_path}", *variables,
                             ZYGOTED])
        assert daemon.stderr is not None
        self.assertIn("Listening on", daemon.stderr.readline())
        self.assert_launch_works()
        self.assertEqual(b"READY=1", self.notifications.recv(100))
        self.assertEqual(daemon.pid, self.daemon_pid())
        self.assert_launch_works()
        self.assert_route("zygote")
        self.vmctl("stop")
        self.assertEqual(b"STOPPING=1", self.notifications.recv(100))
        self.assertEqual(0, self.finish(daemon).status)
        self.assertTrue(self.socket_path.is_socket())

    def test_a_restart_kills_no_app(self) -> None:
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(UNITS[1])
        self.assertEqual("process", unit["Service"]["KillMode"])
        listener = self.listen(str(self.socket_path))
        clients = []
        for _ in range(2):
            daemon = self.activate(listener)
            [zygote] = self.zygote_pids()
            clients.append(self.start(self.probe("say", "ready", "read", "exit", "9")))
            self.assertNotEqual(clients[-1].pid, self.app_pid(clients[-1]))
            daemon.terminate()
            self.assertEqual(0, daemon.wait())
            self.wait_for_death(zygote)
        for client in clients:
            self.assertEqual(Outcome(9, "65\n"), self.finish(client, "A"))

    def test_the_service_takes_over_from_a_daemon_that_a_launch_started(self) -> None:
        self.warm_up()
        earlier = self.daemon_pid()
        self.socket_path.unlink()
        daemon = self.activate(self.listen(str(self.socket_path)))
        self.assertEqual(daemon.pid, self.daemon_pid())
        self.wait_for_death(earlier)

    def test_another_build_leaves_the_service_its_socket(self) -> None:
        daemon = self.activate(self.listen(str(self.socket_path)))
        self.daemon_pid()
        self.program = self.copy_installation()
        self.assert_launch_works()
        self.assert_route("in-process", "build")
        self.assertEqual(daemon.pid, self.daemon_pid())

    def test_a_socket_in_the_wrong_place_is_an_error(self) -> None:
        outcome = self.finish(self.activate(self.listen(str(self.directory / "elsewhere"))))
        self.assertEqual(1, outcome.status)
        self.assertIn(f"must pass one stream socket, at {self.socket_path}", outcome.errors)

    def test_the_journal_gets_each_line_with_its_priority(self) -> None:
        self.enter_private_namespaces()
        journal = self.receive_datagrams("socket")
        self.prepare("mount", "-t", "tmpfs", "run", "/run")
        self.prepare("mkdir", "/run/systemd")
        self.prepare("ln", "-s", str(self.directory), "/run/systemd/journal")
        with open(self.directory / "stream", "w") as stream:
            status = os.fstat(stream.fileno())
            variables = {"JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino}",
                         "VMCTL_IDLE_SECONDS": "never"}
            self.spawn([ZYGOTED], stderr=stream, env=self.environment | variables)
        self.assertRegex(journal.recv(4096), b"^MESSAGE=VMCTL_IDLE_SECONDS is not.*\nPRIORITY=4\n")
        self.assertRegex(journal.recv(4096), b"^MESSAGE=version .* started.*\nPRIORITY=6\n")
        self.assertEqual("", (self.directory / "stream").read_text())
