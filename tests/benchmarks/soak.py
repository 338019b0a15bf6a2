"""Long runs against a private daemon. Each exits with 1 if what it checks does not hold.

setsid: launches that each lead a new session must take at most 1.1 times as long as with
        --no-daemon, and leave no further zygote.
kills:  launches side by side, while the daemon and zygotes are killed at random, must each run
        once with the right output and status, and leave no process or descriptor behind.
stress: a program that mixes threads, collections, deoptimisation and class loading must compute
        the right values, however it is launched. The output of each launch that fails is kept.
server: one launch under load on loopback must give the right answers, and its memory must
        peak in the last quarter within a tenth, and a fixed slack, of its peak in the first.
"""

import argparse
import contextlib
import ctypes
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from soak_server import run_server
from soak_stress import StressRun

SLOWEST_RATIO = 1.1
WIDTH = 64
LONGEST_LIFE_SECONDS = 0.4
PATIENCE_SECONDS = 120
PR_SET_CHILD_SUBREAPER = 36


def descendants() -> dict[int, list[str]]:
    """This process's living descendants, with their command lines."""
    parents = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (entry / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(entry.name)] = int(parent)
    found: dict[int, list[str]] = {}
    generation = {os.getpid()}
    while generation := {pid for pid, parent in parents.items() if parent in generation}:
        for pid in generation:
            with contextlib.suppress(OSError):
                found[pid] = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    return found


def census() -> list[tuple[str, int]]:
    """The program and the count of descriptors of every descendant."""
    rows = []
    for pid, command in descendants().items():
        with contextlib.suppress(OSError):
            rows.append((Path(command[0]).name, len(os.listdir(f"/proc/{pid}/fd"))))
    return sorted(rows)


def comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


class Soak:
    def __init__(self, build: Path) -> None:
        self.vmctl = str(build / "bin/vmctl")
        self.probe = ["-cp", str(build / "tests/service/classes"), "Probe"]

    def manage(self, *arguments: str) -> str:
        return subprocess.run([self.vmctl, *arguments], check=True, stdout=subprocess.PIPE,
                              text=True, start_new_session=True).stdout

    def query(self, command: str) -> Any:
        return json.loads(self.manage(command, "--json"))

    def settle(self) -> None:
        """Leaves a daemon with nothing left to learn of the program."""
        self.launch(-1)
        self.manage("preload")
        self.launch(-1)
        self.query("stats")
        time.sleep(2)

    def launch(self, number: int) -> tuple[bool, bool]:
        """Returns whether the outcome was right, and whether the program ran in a child."""
        steps = ["show", "pid", "append", f"runs/{number}", "say", str(number),
                 "warn", "w", "exit", str(number % 100)]
        with subprocess.Popen([self.vmctl, "launch", *self.probe, *steps], text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, start_new_session=True) as client:
            try:
                output, errors = client.communicate(timeout=PATIENCE_SECONDS)
            finally:
                client.kill()
        pid, _, rest = output.partition("\n")
        is_right = (client.returncode, rest, errors) == (number % 100, f"{number}\n", "w\n")
        if not is_right:
            print(f"launch {number}: status {client.returncode}, {output!r}, {errors!r}")
        return is_right, pid != str(client.pid)

    def setsid(self, count: int) -> bool:
        self.settle()
        before = census()
        seconds = {"": 0.0, "--no-daemon": 0.0}
        for _ in range(count):
            for option in seconds:
                started = time.perf_counter()
                subprocess.run(["setsid", "--wait", self.vmctl, "launch", *option.split(),
                                *self.probe, "say", "hello"], check=True, stdout=subprocess.DEVNULL)
                seconds[option] += time.perf_counter() - started
        ratio = seconds[""] / seconds["--no-daemon"]
        print(f"{count} launches under setsid: {seconds['']:.2f} s; with --no-daemon:"
              f" {seconds['--no-daemon']:.2f} s; ratio {ratio:.2f}")
        return self.check_leaks(before) and ratio <= SLOWEST_RATIO

    def kill_at_random(self, done: threading.Event, kills: Counter[str]) -> None:
        while not done.wait(random.uniform(0, LONGEST_LIFE_SECONDS)):
            with contextlib.suppress(subprocess.CalledProcessError, ProcessLookupError):
                status = self.query("status")
                victims = [("zygotes", row["pid"]) for row in status["zygotes"]]
                kind, pid = random.choice([("daemons", status["daemon_pid"]), *victims])
                if pid is None:
                    continue
                # The handle comes before the check, so a pid that is reused cannot be hit.
                with open(os.pidfd_open(pid), "rb", buffering=0) as handle:
                    if pid in descendants():
                        signal.pidfd_send_signal(handle.fileno(), signal.SIGKILL)
                        kills[kind] += 1

    def kills(self, count: int) -> bool:
        self.settle()
        before = census()
        kills: Counter[str] = Counter()
        done = threading.Event()
        started = time.perf_counter()
        with ThreadPoolExecutor(WIDTH + 1) as pool:
            killer = pool.submit(self.kill_at_random, done, kills)
            try:
                results = list(pool.map(self.launch, range(count)))
            finally:
                done.set()
            killer.result()
        right, forked = (sum(column) for column in zip(*results))
        runs = [Path(f"runs/{number}") for number in range(count)]
        once = sum(path.exists() and path.read_text() == "x" for path in runs)
        print(f"{count} launches, {WIDTH} at a time, in {time.perf_counter() - started:.1f} s:"
              f" {right} right, {once} ran once, {forked} from a zygote;"
              f" killed {kills['daemons']} daemons and {kills['zygotes']} zygotes")
        self.settle()
        return self.check_leaks(before) and right == once == count

    def report_processor_time(self) -> None:
        """Apps are counted once their zygote and its daemon have been waited for."""
        self.manage("stop")
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        times = os.times()
        print(f"processor time: {times.children_user + times.children_system:.0f} s in launches"
              f" and builds, {times.user + times.system:.0f} s in this script")

    def check_leaks(self, before: list[tuple[str, int]]) -> bool:
        is_as_before = comes_true(lambda: census() == before)
        print(f"processes and their descriptors before: {before}\nand after: {census()}")
        self.manage("stop")
        is_empty = comes_true(lambda: not descendants())
        print(f"after `vmctl stop`: {census()}")
        return is_as_before and is_empty


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", choices=["setsid", "kills", "stress", "server"])
    parser.add_argument("--count", type=int,
                        help="of setsid and kills; by default, 1,000 and 10,000")
    parser.add_argument("--seconds", type=int, default=3600,
                        help="of stress and server; by default, an hour")
    parser.add_argument("--seed", type=int, default=1, help="of stress and server")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    arguments = parser.parse_args()
    if arguments.count is not None and arguments.count < 1:
        parser.error("--count must be at least 1")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    build = arguments.build.resolve()
    soak = Soak(build)
    if not os.path.exists(soak.probe[1]):
        sys.exit(f"{soak.probe[1]} does not exist: build first, or pass --build")
    # Whatever the launches leave behind then stays a descendant of this process.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory(prefix="zvm-soak-") as directory:
        os.chdir(directory)
        os.mkdir("runs")
        os.environ["VMCTL_DIR"] = directory + "/vmctl"
        try:
            if arguments.run == "setsid":
                holds = soak.setsid(arguments.count or 1000)
            elif arguments.run == "kills":
                holds = soak.kills(arguments.count or 10000)
            else:
                soak.manage("preload")
                if arguments.run == "stress":
                    holds = StressRun(build, arguments.seed).run(arguments.seconds)
                else:
                    holds = run_server(build, arguments.seed, arguments.seconds)
                soak.report_processor_time()
        finally:
            soak.manage("stop")
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
