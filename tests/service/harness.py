"""Gives each test a private daemon, and ways to launch Probe on it and on stock java."""

import contextlib
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
import unittest
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

BUILD = Path(os.environ["ZVM_BUILD"])
JAVA = str(Path(os.environ["ZVM_JDK"]) / "bin/java")
VMCTL = str(BUILD / "bin/vmctl")
ZYGOTED = str(BUILD / "bin/zygoted")
FIXTURES = BUILD / "tests/service"
PROBE = ["-cp", str(FIXTURES / "classes"), "Probe"]
WITHOUT_CALL = str(FIXTURES / "without_call")
# Only ever reached by a test that fails.
PATIENCE_SECONDS = 120
# Stock's complaint when another JVM that is starting has just looked at its file of counters.
COUNTERS_WARNING = re.compile(r"\[[\d.]+s\]\[warning\]\[perf,memops\] Cannot use file .*\n")

needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can act as a second user")


class Outcome(NamedTuple):
    status: int
    output: str = ""
    errors: str = ""


def stat_fields(pid: int) -> list[str]:
    """/proc/PID/stat from the state on, or nothing if there is no such process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return []


def state_of(pid: int) -> str:
    return "".join(stat_fields(pid)[:1])


def is_alive(pid: int) -> bool:
    """The first thread may be a zombie while the others still hold files and locks."""
    fields = stat_fields(pid)
    return bool(fields) and (fields[0] not in "ZX" or int(fields[17]) > 1)


def is_stopped(pid: int) -> bool:
    """Whether all its threads are."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return {state_of(int(name)) for name in os.listdir(f"/proc/{pid}/task")} == {"T"}
    return False


def children_of(parent: int) -> list[int]:
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [pid for pid in pids if stat_fields(pid)[1:2] == [str(parent)]]


def shell(script: str) -> list[str]:
    """A wrapper that runs the script and then becomes the command that follows."""
    return ["/bin/bash", "-c", script + '\nexec "$@"', "wrapper"]


def write_jar(path: Path, entries: dict[str, bytes], **attributes: str) -> None:
    """Writes in place and without compression. An attribute's underscores stand for dashes."""
    manifest = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in attributes.items())
    with zipfile.ZipFile(path, "w") as jar:
        for name, content in ({"META-INF/MANIFEST.MF": manifest.encode()} | entries).items():
            jar.writestr(zipfile.ZipInfo(name), content)


def probe_classes() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (FIXTURES / "classes").iterdir()}


def send_signal(number: int, *pids: int) -> None:
    """Any of them may have ended."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


@contextlib.contextmanager
def stopped(*pids: int) -> Iterator[None]:
    try:
        send_signal(signal.SIGSTOP, *pids)
        while any(is_alive(pid) and not is_stopped(pid) for pid in pids):
            time.sleep(0.005)
        yield
    finally:
        send_signal(signal.SIGCONT, *pids)


class ServiceTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(tempfile.mkdtemp(prefix="zvm-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.directory, ignore_errors=True)
        self.home = self.directory / "vmctl"
        # On a busy machine, a launch with the usual patience may leave its zygote.
        self.environment = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", "VMCTL_DIR": str(self.home),
                            "VMCTL_PATIENCE": "10"}
        self.program = VMCTL
        self.surroundings: list[str] = []  # A wrapper for every command.
        self.addCleanup(self.vmctl, "stop")

    def options(self, overrides: dict[str, Any]) -> dict[str, Any]:
        # A session of its own keeps whatever terminal runs the tests out of them.
        return {
            "env": self.environment, "cwd": self.directory, "start_new_session": True,
            "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
            "text": True, "errors": "replace",
        } | overrides

    def execute(self, command: Sequence[str], **overrides: Any) -> Outcome:
        done = subprocess.run([*self.surroundings, *command], timeout=PATIENCE_SECONDS,
                              **self.options(overrides))
        return Outcome(done.returncode, COUNTERS_WARNING.sub("", done.stdout or ""),
                       done.stderr or "")

    def spawn(self, command: Sequence[str], **overrides: Any) -> "subprocess.Popen[str]":
        process = subprocess.Popen([*self.surroundings, *command], **self.options(overrides))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def vmctl(self, *arguments: str, **overrides: Any) -> Outcome:
        return self.execute([self.program, *arguments], **overrides)

    def clean_output(self, outcome: Outcome) -> str:
        """Of a command that must have succeeded without a complaint."""
        self.assertEqual((0, ""), (outcome.status, outcome.errors))
        return outcome.output

    def assert_fails(self, status: int, complaint: str, *arguments: str) -> None:
        outcome = self.vmctl(*arguments)
        self.assertEqual((status, ""), (outcome.status, outcome.output))
        self.assertIn(complaint, outcome.errors)

    def query(self, *arguments: str) -> Any:
        return json.loads(self.clean_output(self.vmctl(*arguments, "--json")))

    def probe(self, *steps: str) -> list[str]:
        return [self.program, "launch", *PROBE, *steps]

    def launch(self, *steps: str, wrapper: Sequence[str] = (), **overrides: Any) -> Outcome:
        return self.execute([*wrapper, *self.probe(*steps)], **overrides)

    def start(self, command: Sequence[str], **overrides: Any) -> "subprocess.Popen[str]":
        """Returns once the command has printed `ready`. Its input is a pipe."""
        process = self.spawn(command, stdin=subprocess.PIPE, **overrides)
        self.assertEqual("ready\n", self.read_line(process))
        return process

    def read_line(self, process: "subprocess.Popen[str]") -> str:
        assert process.stdout is not None
        line = process.stdout.readline()
        return self.read_line(process) if COUNTERS_WARNING.fullmatch(line) else line

    def finish(self, process: "subprocess.Popen[str]", text: str | None = None) -> Outcome:
        output, errors = process.communicate(text, timeout=PATIENCE_SECONDS)
        return Outcome(process.returncode, output and COUNTERS_WARNING.sub("", output), errors)

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never came true")
            time.sleep(0.02)

    def wait_for_death(self, *pids: int) -> None:
        self.wait_until(lambda: not any(map(is_alive, pids)))

    def daemon_pid(self) -> int:
        pid = self.query("status")["daemon_pid"]
        self.assertIsNotNone(pid)
        return int(pid)

    def zygote_pids(self) -> list[int]:
        return [zygote["pid"] for zygote in self.query("status")["zygotes"]]

    def app_pid(self, client: "subprocess.Popen[str]") -> int:
        def find() -> list[int]:
            apps = self.query("ps")["apps"]
            return [app["pid"] for app in apps if app["client_pid"] == client.pid]

        self.wait_until(find)
        return find()[0]

    def configure(self, background_builds: int = 0, **settings: int) -> None:
        """Ends any daemon. Unless asked to, the next builds no image at a moment of its own."""
        self.vmctl("stop")
        settings["background_builds"] = background_builds
        text = "".join(f"{name} = {value}\n" for name, value in settings.items())
        self.write("vmctl/settings.ini", text).chmod(0o644)

    def warm_up(self) -> None:
        """Starts the daemon and its zygote. Nothing has been recorded, so no image is built."""
        self.assertEqual(Outcome(0, "The boot image is up to date.\n"), self.vmctl("preload"))

    def assert_launch_works(self, **overrides: Any) -> None:
        self.assertEqual(Outcome(0, "hello\n"), self.launch("say", "hello", **overrides))

    def assert_route(self, route: str, reason: str = "") -> None:
        explanation = self.query("explain")
        self.assertEqual(route, explanation["route"], explanation)
        self.assertIn(reason, "\n".join(explanation["reasons"]))

    def compare(self, arguments: Sequence[str], wrapper: Sequence[str] = (), route: str = "zygote",
                **overrides: Any) -> Outcome:
        """Checks that a launch takes that route, and that stock java has the same outcome."""
        expected = self.execute([*wrapper, JAVA, *arguments], **overrides)
        actual = self.execute([*wrapper, self.program, "launch", *arguments], **overrides)
        self.assertEqual(expected, actual)
        self.assert_route(route)
        return expected

    def assert_like_java(self, *steps: str, wrapper: Sequence[str] = (), route: str = "zygote",
                         **overrides: Any) -> Outcome:
        return self.compare([*PROBE, *steps], wrapper, route, **overrides)

    def assert_follows_client(self, setting: Sequence[str], *steps: str, route: str = "zygote",
                              swapped_route: str = "", reason: str = "") -> Outcome:
        """Launches with the setting under a daemon without it, the reverse, and cold with each."""
        self.require(setting)
        outcomes = []
        turns = (((), setting, route), (setting, (), swapped_route or route))
        for starter, client, wanted in turns:
            self.vmctl("stop")
            expected = self.execute([*starter, JAVA, *PROBE, *steps])
            self.assertEqual(expected, self.launch(*steps, wrapper=starter))
            if not self.zygote_pids():
                self.warm_up()  # Under some settings, a launch starts no daemon.
            outcomes.append(self.assert_like_java(*steps, wrapper=client, route=wanted))
            self.assert_route(wanted, reason if client else "")
        self.assertNotEqual(outcomes[0], outcomes[1], "the steps do not show the setting")
        return outcomes[0]

    def require(self, wrapper: Sequence[str]) -> None:
        refusal = self.execute([*wrapper, "/bin/true"])
        if refusal.status != 0:
            self.skipTest(f"this user or machine cannot do that: {refusal.errors.strip()}")

    def enter_private_namespaces(self) -> None:
        """From here on, commands run as root of namespaces whose mounts and name are the test's."""
        unshare = ["unshare", "--map-root-user", "--mount", "--uts"]
        self.require(unshare)
        holder = self.start([*unshare, "sh", "-c", "echo ready; read line"])
        self.surroundings = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--uts",
                             "--preserve-credentials", "--wd"]
        self.addCleanup(self.surroundings.clear)
        self.addCleanup(self.vmctl, "stop")

    def prepare(self, *command: str) -> None:
        outcome = self.execute(command)
        self.assertEqual(0, outcome.status, outcome.errors)

    def write(self, name: str, text: str) -> Path:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def log(self) -> str:
        return (self.home / "state/daemon.log").read_text()

    def open_store(self) -> sqlite3.Connection:
        store = sqlite3.connect(self.query("stats")["store"], isolation_level=None, timeout=30)
        self.addCleanup(store.close)
        return store

    def copy_installation(self, with_image: bool = True) -> str:
        """Returns the copy's vmctl.

        A test that copies the JDK needs one: it renews the image's stamps, which would retire the
        zygotes of the tests beside it.
        """
        prefix = self.directory / "copy"
        for part in ("bin", "libexec"):
            shutil.copytree(BUILD / part, prefix / part)
        shutil.copytree(BUILD / "lib", prefix / "lib", ignore=shutil.ignore_patterns("boot.img*"))
        if with_image:
            shutil.copy(BUILD / "lib/boot.img", prefix / "lib")
        return str(prefix / "bin/vmctl")


class WarmTest(ServiceTest):
    """Begins with a daemon and a zygote."""

    def setUp(self) -> None:
        super().setUp()
        self.configure()
        self.warm_up()
