"""Compares collectors by their logs, on a program with much live data and steady mutation."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median

LOG = Path("gc.log")
PAUSE = re.compile(r"\bPause .* ([0-9.]+)ms$", re.MULTILINE)
PROGRAMS = {"live-set": ["-Xmx6g", "-cp", "classes", "LiveSet", "2048"]}


class CollectorError(Exception):
    pass


@dataclass
class Costs:
    total_pause: float
    longest_pause: float
    wall: float
    cpu: float
    peak_gigabytes: float


ROWS = [  # One for each field of Costs.
    ("all pauses", "s"),
    ("longest pause", "s"),
    ("whole run", "s"),
    ("CPU time", "s"),
    ("peak memory", "GB"),
]


def measure(launcher: list[str], arguments: list[str]) -> tuple[bytes, Costs]:
    """The launcher must be the VM's own process, or its CPU time and memory are not seen."""
    LOG.unlink(missing_ok=True)
    command = [*launcher, f"-Xlog:gc:file={LOG}", *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall = time.perf_counter() - started
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    pauses = [float(length) / 1000 for length in PAUSE.findall(LOG.read_text())]
    if not pauses:
        raise CollectorError(f"{launcher[0]} logged no collection")
    cpu = usage.ru_utime + usage.ru_stime
    return output, Costs(sum(pauses), max(pauses), wall, cpu, usage.ru_maxrss / 2**20)


def compare(stock: list[str], ours: list[str], rounds: int) -> Iterator[list[str]]:
    """Gives the rows of a table of medians. The VMs take turns."""
    launchers = [[*stock, "-XX:+UseParallelGC"], ours]
    yield ["2 GB live", "ParallelGC", "ours", "ratio"]
    for name, arguments in PROGRAMS.items():
        turns = [[measure(each, arguments) for each in launchers] for _ in range(rounds)]
        if len({output for turn in turns for output, _ in turn}) != 1:
            raise CollectorError(f"the output of {name} differs from stock's")
        medians = [
            map(median, zip(*(astuple(costs) for _, costs in runs))) for runs in zip(*turns)
        ]
        for (label, unit), theirs, mine in zip(ROWS, *medians):
            yield [label, f"{theirs:.2f} {unit}", f"{mine:.2f} {unit}", f"{mine / theirs:.2f}"]
