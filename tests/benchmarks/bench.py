"""Times Zygote VM beside stock `java`, and checks that both print the same.

The VMs take turns, so that a change in the machine's load falls on both. Times are medians of the
wall time of whole processes, or in the steady, everyday, features and jni groups of one round
after a warm-up. Page faults are counted over the whole machine, which includes the daemon's
processes, so measure on an idle one.
"""

import argparse
import os
import shlex
import shutil
import statistics
import string
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import builds
import collector
import dalvik
import history
import idle
import interfaces
import learning
import long_runs
import peers
import scale
from timing import OUTPUT_DIRECTORY, Benchmark, BenchmarkError, Commands, milliseconds

SOURCES = Path(__file__).resolve().parent
STAGE_COUNT = 12
PAUSE_SECONDS = 0.1  # Lets the daemon prepare its next child, and the caches cool.
ROUND_TIMES = Path("round-times")
MEASURED_SECONDS = 1.0

LAUNCHES = {
    "hello": ["-cp", "classes", "Hello"],
    "jar": ["-jar", "hello.jar"],
    "agent": ["-agentpath:./libcounter.so", "-cp", "classes", "Hello"],
    "javaagent": ["-javaagent:counter.jar", "-cp", "classes", "Hello"],
    "source": [str(SOURCES / "launch/Hello.java")],
    "javac": ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", str(OUTPUT_DIRECTORY), "@app"],
    "javap": ["-m", "jdk.jdeps/com.sun.tools.javap.Main", "-c", "-p", "java.util.ArrayList"],
}
STEADY = {path.stem.lower(): [path.stem] for path in sorted(SOURCES.glob("steady/*.java"))}
EVERYDAY = {path.stem.lower(): [path.stem] for path in sorted(SOURCES.glob("everyday/*.java"))}
FEATURES = {path.stem.lower(): [path.stem] for path in sorted(SOURCES.glob("features/*.java"))}
JNI = {"to-c": ["CallsToC"], "to-java": ["CallsToJava"]}
CHURN = {"churn": ["-Xmx64m", "-cp", "classes", "Churn"]}
GROUPS: dict[str, Mapping[str, Any]] = {
    "launches": LAUNCHES,
    "builds": builds.TOOLS,
    "peers": peers.CASES,
    "idle": idle.CASES,
    "steady": STEADY,
    "everyday": EVERYDAY,
    "features": FEATURES,
    "real": long_runs.PROGRAMS,
    "jni": JNI,
    "memory": CHURN,
    "gc": collector.PROGRAMS,
    "history": history.CASES,
    "dex": dalvik.CASES,
    "learning": learning.CASES,
    "scale": scale.CASES,
    "interfaces": interfaces.CASES,
}


@dataclass
class Round:
    wall: float
    cpu: float


def print_row(name: str, *cells: str) -> None:
    print(f"{name:<22}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def time_launches(names: list[str], commands: Commands, vmctl: Path, rounds: int) -> None:
    print_row("launches", "stock", "daemon", "--no-daemon", "speed-up", "  page faults")
    launchers = [commands.stock, commands.daemon, commands.in_process]
    for name in names:
        benchmark = Benchmark(LAUNCHES[name])
        stock, *_ = benchmark.medians(launchers, 1)
        subprocess.run([vmctl, "preload"], stdout=subprocess.DEVNULL, check=True)
        # Short launches are noisier and cheaper, so they get more runs.
        burst = 8 if stock.seconds < 0.1 else 2
        for label, samples in (
            ("back to back", benchmark.medians(launchers, rounds, burst=burst)),
            ("spaced", benchmark.medians(launchers, rounds * burst // 2, pause=PAUSE_SECONDS)),
        ):
            print_row(
                f"{name}, {label}",
                *(milliseconds(sample.seconds) for sample in samples),
                f"{samples[0].seconds / samples[1].seconds:.2f}x",
                "  " + " / ".join(str(sample.faults) for sample in samples),
            )


def time_round(benchmark: Benchmark, launcher: list[str]) -> Round:
    benchmark.run(launcher, str(MEASURED_SECONDS), str(ROUND_TIMES))
    return Round(*map(float, ROUND_TIMES.read_text().split()))


def median_rounds(benchmark: Benchmark, launchers: list[list[str]], runs: int) -> list[Round]:
    turns = [[time_round(benchmark, each) for each in launchers] for _ in range(runs)]
    return [
        Round(
            statistics.median(each.wall for each in taken),
            statistics.median(each.cpu for each in taken),
        )
        for taken in zip(*turns)
    ]


def format_ratios(ratios: list[float]) -> list[str]:
    return [f"{ratio:.2f}x" for ratio in ratios]


def time_steady_state(
    title: str, programs: dict[str, list[str]], commands: Commands, runs: int, with_xint: bool
) -> None:
    print_row(title, "stock", "ours", "speed-up", "in CPU time", *(["over -Xint"] * with_xint))
    speed_ups: list[list[float]] = []
    for name, arguments in programs.items():
        benchmark = Benchmark(["-Djava.library.path=.", "-cp", "classes", "Steady", *arguments])
        stock, ours = median_rounds(benchmark, [commands.stock, commands.daemon], runs)
        ratios = [stock.wall / ours.wall, stock.cpu / ours.cpu]
        if with_xint:
            interpreted = time_round(benchmark, [*commands.stock, "-Xint"])
            ratios.append(interpreted.wall / ours.wall)
        speed_ups.append(ratios)
        print_row(name, milliseconds(stock.wall), milliseconds(ours.wall), *format_ratios(ratios))
    if len(programs) > 1:
        means = [statistics.geometric_mean(column) for column in zip(*speed_ups)]
        print_row("geometric mean", "", "", *format_ratios(means))


def time_long_runs(names: list[str], arguments: argparse.Namespace, vmctl: Path) -> None:
    options = shlex.split(arguments.options)
    for row in long_runs.compare(names, arguments.jdk, vmctl, options, arguments.rounds):
        print_row(*row)


def time_dex(names: list[str], arguments: argparse.Namespace, vmctl: Path) -> None:
    def time_steady(benchmark: Benchmark, launchers: list[list[str]]) -> list[float]:
        return [each.wall for each in median_rounds(benchmark, launchers, arguments.rounds)]

    if arguments.r8 is None:
        print("dex: left out, for want of --r8")
        return
    for row in dalvik.compare(names, arguments.r8, arguments.jdk, vmctl, arguments.rounds,
                              time_steady):
        print_row(*row)


def time_churn(commands: Commands) -> None:
    print_row("20 GB in -Xmx64m", "stock", "ours", "speed-up")
    for name, arguments in CHURN.items():
        samples = Benchmark(arguments).medians([commands.stock, commands.daemon], 1)
        stock, ours = (sample.seconds for sample in samples)
        print_row(name, milliseconds(stock), milliseconds(ours), *format_ratios([stock / ours]))


def prepare_programs(jdk: Path) -> None:
    """Fills the current directory."""
    shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
    sources = [path for path in SOURCES.rglob("*.java")
               if path.parent != long_runs.SOURCES and builds.PROJECT not in path.parents]
    subprocess.run([jdk / "bin/javac", "-d", "classes", *sources], check=True)
    jar = [str(jdk / "bin/jar"), "cfe", "hello.jar", "Hello", "-C", "classes", "Hello.class"]
    subprocess.run(jar, check=True)
    Path("manifest").write_text("Premain-Class: Counter\n")
    agent = ["cfm", "counter.jar", "manifest", "-C", "classes", "Counter.class"]
    subprocess.run([str(jdk / "bin/jar"), *agent], check=True)
    template = string.Template((SOURCES / "launch/Stage.java.template").read_text())
    stages = [Path(f"Stage{index}.java") for index in range(STAGE_COUNT)]
    for index, stage in enumerate(stages):
        stage.write_text(template.substitute(index=index, next=(index + 1) % STAGE_COUNT))
    Path("app").write_text("\n".join(map(str, stages)))


def parse_arguments() -> argparse.Namespace:
    known = [*GROUPS, *(name for members in GROUPS.values() for name in members)]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--build", type=Path, default=SOURCES.parents[1] / "build")
    parser.add_argument("--jdk", type=Path, default=Path("/usr/lib/jvm/java-17-openjdk-amd64"))
    parser.add_argument("--jdk25", type=Path, help="a JDK 25, whose AOT cache is a peer")
    parser.add_argument("--r8", type=lambda text: Path(text).resolve(),
                        help="a jar with D8, without which DEX is left out")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of the learning cases' counts")
    parser.add_argument("--no-xint", action="store_true", help="leave out the slow -Xint column")
    parser.add_argument("--options", default="", help="for our VM alone, as in --options=-Xcomp")
    arguments = parser.parse_args()
    arguments.jdk = arguments.jdk.resolve()
    for name in set(arguments.names) - set(known):
        parser.error(f"no such benchmark: {name}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def run_groups(arguments: argparse.Namespace, commands: Commands, vmctl: Path) -> None:
    wanted = set(arguments.names or GROUPS)
    for group, members in GROUPS.items():
        chosen = {name: line for name, line in members.items() if wanted & {group, name}}
        if not chosen:
            continue
        if members is LAUNCHES:
            time_launches(list(chosen), commands, vmctl, arguments.rounds)
        elif members is collector.PROGRAMS:
            for row in collector.compare(commands.stock, commands.in_process, arguments.rounds):
                print_row(*row)
        elif members is long_runs.PROGRAMS:
            time_long_runs(list(chosen), arguments, vmctl)
        elif members is builds.TOOLS:
            for cells in builds.compare(list(chosen), arguments.jdk, vmctl, arguments.rounds):
                print_row(*cells)
        elif members is peers.CASES:
            for row in peers.compare(list(chosen), commands, arguments.jdk25, arguments.rounds):
                print_row(*row)
        elif members is idle.CASES:
            for row in idle.compare(commands):
                print_row(*row)
        elif members is dalvik.CASES:
            time_dex(list(chosen), arguments, vmctl)
        elif members is history.CASES:
            for cells in history.measure(list(chosen), vmctl, arguments.rounds):
                print_row(*cells)
        elif members is learning.CASES:
            java = commands.stock[0]
            for row in learning.measure(list(chosen), java, str(vmctl), arguments.scale):
                print_row(*row)
        elif members is scale.CASES:
            for row in scale.compare(list(chosen), commands):
                print_row(*row)
        elif members is interfaces.CASES:
            for line in interfaces.compare(list(chosen), arguments.jdk, vmctl, arguments.r8,
                                           arguments.rounds):
                print(line, flush=True)
        elif members is CHURN:
            time_churn(commands)
        else:
            time_steady_state(group, chosen, commands, arguments.rounds, not arguments.no_xint)
        print()


def main() -> None:
    arguments = parse_arguments()
    build: Path = arguments.build.resolve()
    jdk: Path = arguments.jdk
    vmctl = build / "bin/vmctl"
    if not vmctl.exists():
        sys.exit(f"{vmctl} does not exist: build first, or pass --build")
    options = shlex.split(arguments.options)
    commands = Commands(
        stock=[str(jdk / "bin/java")],
        daemon=[str(vmctl), "launch", *options],
        in_process=[str(vmctl), "launch", "--no-daemon", *options],
    )
    # A daemon of our own leaves the user's alone. Its images stay for the next run.
    directory = build / "benchmarks"
    directory.mkdir(exist_ok=True)
    os.chdir(directory)
    os.environ["VMCTL_DIR"] = str(directory / "state")
    prepare_programs(jdk)
    try:
        subprocess.run([vmctl, "preload"], stdout=subprocess.DEVNULL, check=True)
        run_groups(arguments, commands, vmctl)
    except (
        BenchmarkError,
        builds.BuildError,
        collector.CollectorError,
        long_runs.LongRunError,
        subprocess.CalledProcessError,
    ) as error:
        sys.exit(f"bench: {error}")
    finally:
        subprocess.run([vmctl, "stop"], stdout=subprocess.DEVNULL, check=False)


if __name__ == "__main__":
    main()
