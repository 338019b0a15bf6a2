"""A zygote's child has its client's state, and none of the daemon's or an earlier launch's."""

import os
import socket
import stat

from harness import BUILD, JAVA, PROBE, Outcome, ServiceTest, shell


class ParityTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.warm_up()

    def test_the_example_runs_from_the_zygote_and_the_boot_image(self) -> None:
        outcome = self.vmctl("launch", "-cp", str(BUILD / "examples"), "com.app.Main")
        self.assertEqual(Outcome(0, "Hello from Zygote VM\n"), outcome)
        explanation = self.query("explain")
        self.assertEqual(["zygote", "boot", []],
                         [explanation[key] for key in ("route", "image", "reasons")])

    def test_arguments_arrive_unchanged(self) -> None:
        self.assert_like_java("echo", "", "a\nb", " ", "é", "--no-daemon", "--json")

    def test_arguments_may_outgrow_a_socket_buffer(self) -> None:
        self.assert_like_java("echo", *(f"argument-{number}" for number in range(50000)))

    def test_the_environment_is_replaced_whole(self) -> None:
        self.assert_like_java("environment", env=self.environment | {"FIRST": "a=b", "EMPTY": ""})
        self.assertNotIn("FIRST", self.assert_like_java("environment", "shell", "env").output)

    def test_the_working_directory_is_the_clients(self) -> None:
        real = self.directory / "real"
        real.mkdir()
        (real / "file").write_text("content")
        (self.directory / "link").symlink_to(real)
        outcome = self.assert_like_java("property", "user.dir", "cat", "file",
                                        cwd=self.directory / "link")
        self.assertEqual(f"{real}\ncontent", outcome.output)

    def test_the_umask_is_the_clients(self) -> None:
        for umask in (0o002, 0o077):
            self.assert_like_java("grep", "Umask", "/proc/self/status", umask=umask)
            self.launch("append", str(umask), umask=umask)
            mode = stat.S_IMODE((self.directory / str(umask)).stat().st_mode)
            self.assertEqual(0o666 & ~umask, mode)

    def test_limits_are_the_clients_and_last_for_one_launch(self) -> None:
        lowered = shell("ulimit -n 100; ulimit -S -f 12345; ulimit -c 0")
        self.assertIn("100", self.assert_like_java("cat", "/proc/self/limits",
                                                   wrapper=lowered).output)
        self.assert_like_java("cat", "/proc/self/limits")

    def test_niceness_and_policy_are_the_clients(self) -> None:
        report = ["shell", "nice; chrt -p $$ | cut -d: -f2"]
        self.assert_like_java(*report, wrapper=["nice", "-n", "7", "chrt", "--batch", "0"])
        self.assert_like_java(*report)

    def test_affinity_is_the_clients(self) -> None:
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        self.assertEqual("1\n", self.assert_like_java("processors", wrapper=pinned).output)
        self.assert_like_java("processors")

    def test_streams_are_shared_not_relayed(self) -> None:
        (self.directory / "input").write_text("A")
        self.assert_like_java("read", "warn", "w", wrapper=shell("exec <input"))
        with open(self.directory / "output", "w") as output:
            self.launch("say", "first", stdout=output)
            self.launch("say", "second", stdout=output)
        self.assertEqual("first\nsecond\n", (self.directory / "output").read_text())

    def test_inherited_descriptors_keep_their_numbers(self) -> None:
        (self.directory / "low").write_text("low")
        (self.directory / "high").write_text("high")
        many = shell('for n in {3..299}; do eval "exec $n<low"; done; exec 300<high')
        outcome = self.assert_like_java("cat", "/dev/fd/3", "cat", "/dev/fd/300", wrapper=many)
        self.assertEqual("lowhigh", outcome.output)

    def test_a_closed_stream_does_not_become_one_of_ours(self) -> None:
        outcome = self.launch("warn", "lost", "say", "kept", wrapper=shell("exec 2>&- <&-"))
        self.assertEqual(Outcome(0, "kept\n"), outcome)
        self.assert_route("zygote")

    def test_the_only_socket_in_a_child_is_its_own_connection(self) -> None:
        neighbour = self.start(self.probe("say", "ready", "read"))
        self.app_pid(neighbour)
        for _ in range(4):
            child = self.app_pid(self.start(self.probe("say", "ready", "read")))
            targets = [os.readlink(entry) for entry in os.scandir(f"/proc/{child}/fd")]
            self.assertEqual(1, sum(target.startswith("socket:") for target in targets), targets)
            self.assertEqual(3, sum(target.startswith("pipe:") for target in targets), targets)
            self.assertFalse([target for target in targets if str(self.home) in target])

    def test_a_reader_sees_the_end_of_a_stream_that_the_program_closes(self) -> None:
        client = self.start(self.probe("say", "ready", "close-output", "read"))
        self.assertEqual("", self.read_line(client))
        self.assertIsNone(client.poll())

    def test_exit_statuses_pass_modulo_256(self) -> None:
        self.assertEqual(44, self.assert_like_java("hook", "exit", "300").status)
        self.assertEqual(Outcome(3), self.assert_like_java("hook", "halt", "3"))

    def test_a_missing_main_class_fails_as_on_stock(self) -> None:
        arguments = [*PROBE[:2], "Missing"]
        self.assertEqual(self.execute([JAVA, *arguments]), self.vmctl("launch", *arguments))

    def test_nothing_that_a_program_changes_survives_it(self) -> None:
        for _ in range(4):
            self.assertEqual(Outcome(0, "0 null\n"), self.launch("taint"))
        self.assert_route("zygote")

    def test_a_port_is_free_by_the_time_the_client_exits(self) -> None:
        for _ in range(5):
            client = self.spawn(self.probe("serve"))
            port = int(self.read_line(client))
            self.assertEqual(0, client.wait())
            with socket.socket() as successor:
                successor.bind(("127.0.0.1", port))

    def test_launches_nest(self) -> None:
        inner = " ".join(self.probe("say", "inner"))
        self.assertEqual(Outcome(0, "inner\nouter\n"), self.launch("shell", inner, "say", "outer"))
        self.assertEqual(2, self.query("stats")["apps"][0]["from_zygote"])
