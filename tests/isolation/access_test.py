"""Only the daemon's own user gets in, and a bad request fails alone."""

import contextlib
import os
import socket
import struct
from collections.abc import Iterator
from pathlib import Path

from harness import ServiceTest, WarmTest, needs_root

NOBODY = 65534


@contextlib.contextmanager
def another_user() -> Iterator[None]:
    os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(0)


class FilesTest(ServiceTest):
    def test_a_directory_that_others_can_enter_is_refused(self) -> None:
        (self.home / "run").mkdir(parents=True)
        (self.home / "run").chmod(0o777)
        self.assert_launch_works()
        self.assertEqual([], os.listdir(self.home / "run"))
        self.assertIn("not a directory private to this user", self.vmctl("status").errors)

    @needs_root
    def test_a_directory_of_another_user_is_refused(self) -> None:
        (self.home / "run").mkdir(mode=0o700, parents=True)
        os.chown(self.home / "run", NOBODY, NOBODY)
        self.assert_launch_works()
        self.assertEqual([], os.listdir(self.home / "run"))

    def test_an_image_that_another_user_owns_or_can_write_is_refused(self) -> None:
        self.program = self.copy_installation()
        image = self.directory / "copy/lib/boot.img"
        # Its builder would otherwise replace the image under test.
        self.write("vmctl/cache", "not a directory")
        foreign = [(NOBODY, 0o644, "none")] if os.geteuid() == 0 else []
        for owner, mode, used in ((-1, 0o644, "boot"), (-1, 0o664, "none"), *foreign):
            os.chown(image, owner, -1)
            image.chmod(mode)
            self.assert_launch_works()
            self.assertEqual(used, self.query("explain")["image"])
            self.vmctl("stop")


class SocketsTest(WarmTest):
    def connect(self, path: Path) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        self.addCleanup(connection.close)
        connection.connect(str(path))
        return connection

    def test_bad_requests_and_silent_clients_fail_alone(self) -> None:
        bad_requests = {
            "too large": struct.pack("=I", 1 << 31),
            "cut off": struct.pack("=I", 100) + b"short",
            "garbled": struct.pack("=I", 4) + b"\xff" * 4,
            "is not a": struct.pack("=I", 0),
        }
        before = (self.daemon_pid(), self.zygote_pids())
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
        self.assertEqual(before, (self.daemon_pid(), self.zygote_pids()))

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
            self.assert_launch_works()
            with listener.accept()[0] as connection:
                self.assertEqual(b"", connection.recv(100))
        self.assert_route("in-process", "another user")

    def test_a_silent_client_is_dropped_with_a_reason(self) -> None:
        connections = [self.connect(path) for path in (self.home / "run").glob("*.sock")]
        self.assert_like_java("say", "hello")
        for connection in connections:
            while connection.recv(100):
                pass
        self.wait_until(lambda: self.log().count("dropped a client") == 2)
