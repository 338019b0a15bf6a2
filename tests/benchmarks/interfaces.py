"""Every way into the VM, on a small and a large input, beside stock where that has an equal.

The small program is hello, and the large one is Rhino at work on a script; where all is
interpreted, a shorter script stands in for it. Each row's two sides must print the same, or where
that cannot be, the same lines about the program.
"""

import contextlib
import multiprocessing
import os
import re
import shlex
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import dalvik
import long_runs
import tool_cases
from timing import Benchmark, milliseconds

Command = list[str]
Row = list[str]

CASES = dict.fromkeys(["routes", "uncached", "terminal", "formats", "agents", "debugger", "attach",
                       "commands", "building"])
HOT_ROUNDS = "10"
UNUSED_METHOD = "org.mozilla.javascript.Interpreter restartContinuation"
PATIENTS = {"5 threads, 1,000 items": ["5", "1000"],
            "500 threads, 1,000,000 items": ["500", "1000000"]}
OUTPUT_AND_MAIN_CLASS = rb"(?m)^[^\[].*|(?<=\] )(?:Hello|Scripts)(?= )"
NOTHING = rb"\A"


@dataclass
class Program:
    name: str
    class_path: str
    words: list[str]

    @property
    def arguments(self) -> list[str]:
        return ["-cp", self.class_path, *self.words]


def evict(directories: list[Path]) -> None:
    """Drops their files from the page cache, but for pages that some process has mapped."""
    for directory in directories:
        for path in filter(Path.is_file, directory.rglob("*")):
            with open(path, "rb") as file:
                os.fdatasync(file)
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextlib.contextmanager
def serving(command: Command) -> Iterator[str]:
    """Gives the first line that the program prints, and ends the program afterwards."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.terminate()


class Table:
    def __init__(self, jdk: Path, vmctl: Path, r8: Path | None, rounds: int) -> None:
        self.jdk, self.vmctl, self.r8, self.rounds = jdk, vmctl, r8, rounds
        self.build = vmctl.parents[1]
        self.java = [str(jdk / "bin/java")]
        self.launch = [str(vmctl), "launch"]
        self.home = Path(self.manage("java-home").strip())
        rhino = long_runs.PROGRAMS["rhino"]
        assert rhino is not None
        _, class_path, driver, _ = long_runs.prepare_driver(jdk, rhino)
        self.small = Program("hello", "hello.jar", ["Hello"])
        self.large = Program("Rhino", class_path, [driver, "1"])
        self.hot = Program(f"Rhino, {HOT_ROUNDS} rounds", class_path, [driver, HOT_ROUNDS])
        _, jar, *words, script = tool_cases.TOOLS["rhino"].arguments(Path())
        script = str(tool_cases.SOURCES / "tools/timed" / script)
        self.brief = Program("Rhino's shell", jar, [*words, script])
        self.programs = [self.small, self.large]
        for program in self.programs:
            self.learn([*self.launch, *program.arguments])

    def manage(self, *words: str) -> str:
        return subprocess.run([self.vmctl, *words], capture_output=True, check=True,
                              text=True).stdout

    def learn(self, command: Command) -> None:
        Benchmark([]).run(command)
        self.manage("preload")

    def row(self, interface: str, size: str, stock: Command | None, ours: Command, *,
            compared: bytes | None = None, before: Callable[[], object] = lambda: None,
            rounds: int | None = None) -> Row:
        benchmark = Benchmark([], compared)
        commands = [ours] if stock is None else [stock, ours]
        samples: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds or self.rounds):
            for command, taken in zip(commands, samples):
                before()
                taken.append(benchmark.run(command).seconds)
        times = [median(taken) for taken in samples]
        if stock is None:
            return [interface, size, "", milliseconds(times[0]), ""]
        return [interface, size, *map(milliseconds, times), f"{times[1] / times[0]:.2f}"]

    def launches(self, interface: str, ours: Command,
                 before: Callable[[], object] = lambda: None) -> list[Row]:
        return [self.row(interface, each.name, [*self.java, *each.arguments],
                         [*ours, *each.arguments], before=before) for each in self.programs]

    def with_option(self, interface: str, option: str, programs: list[Program],
                    compared: bytes | None = None) -> Iterator[Row]:
        for program in programs:
            words = [option, *program.arguments]
            yield self.row(interface, program.name, [*self.java, *words], [*self.launch, *words],
                           compared=compared, rounds=1 if program is self.hot else None)

    def routes(self) -> Iterator[Row]:
        yield from self.launches("daemon", self.launch)
        yield from self.launches("`--no-daemon`", [*self.launch, "--no-daemon"])
        yield from self.launches("`JAVA_HOME`", [str(self.home / "bin/java")])
        yield from self.launches("sandbox", [*self.launch, "--sandbox"])
        for program in self.programs:
            stock, ours = (["./embedder", str(home / "lib/server/libjvm.so"),
                            f"-Djava.class.path={program.class_path}", *program.words]
                           for home in (self.jdk, self.home))
            yield self.row("`JNI_CreateJavaVM`", program.name, stock, ours)

    def chill(self) -> None:
        self.manage("stop")
        evict([self.jdk, Path(os.environ["VMCTL_DIR"]) / "cache",
               *(self.build / name for name in ("bin", "lib", "libexec"))])

    def uncached(self) -> Iterator[Row]:
        yield from self.launches("no daemon yet", self.launch, lambda: self.manage("stop"))
        yield from self.launches("no daemon, cold page cache", self.launch, self.chill)
        for program in self.programs:
            Benchmark(program.arguments).run(self.java)  # Reads the files back in.
            self.learn([*self.launch, *program.arguments])

    def in_terminal(self) -> list[Row]:
        """As a shell does, this process leads a session with a controlling terminal."""
        os.login_tty(os.openpty()[1])
        Benchmark(self.small.arguments).medians([self.launch], self.rounds, pause=0.1)
        return self.launches("terminal", self.launch)

    def terminal(self) -> Iterator[Row]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as shell:
            yield from shell.submit(self.in_terminal).result()

    def formats(self) -> Iterator[Row]:
        yield from self.with_option("`-Xint`", "-Xint", [self.small, self.brief])
        yield from self.with_option("`-verbose:class`", "-verbose:class", self.programs,
                                    OUTPUT_AND_MAIN_CLASS)
        if self.r8 is None:
            yield ["DEX", "left out, for want of `--r8`", "", "", ""]
            return
        for program in (self.small, self.brief):
            archive = dalvik.convert(Path(program.class_path), self.r8, self.jdk)
            ours = [*self.launch, "-cp", str(archive), *program.words]
            self.learn(ours)
            yield self.row("DEX, beside class files", program.name,
                           [*self.java, *program.arguments], ours)

    def agents(self) -> Iterator[Row]:
        yield from self.with_option("native agent", "-agentpath:./libcounter.so", self.programs)
        loops = Program("matrices", "classes", ["Matrices"])
        yield from self.with_option("method entry and exit events",
                                    "-agentpath:./libcounter.so=calls", [self.brief, loops])
        jacoco = long_runs.require(long_runs.JARS / "org.jacoco.agent.jar", "libjacoco-java")
        with zipfile.ZipFile(jacoco) as jar:
            agent = f"-javaagent:{jar.extract('jacocoagent.jar')}=append=false"
        yield from self.with_option("JaCoCo", agent, [*self.programs, self.hot])

    def debugger(self) -> Iterator[Row]:
        for interface, place, programs in (
            ("debugger", "", [*self.programs, self.hot]),
            ("debugger, a breakpoint elsewhere", UNUSED_METHOD, [self.large, self.hot]),
        ):
            with serving([*self.java, "-cp", "classes", "Debugger", *place.split()]) as port:
                option = f"-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:{port}"
                Benchmark([option, *self.small.arguments]).run(self.java)  # Warms the debugger.
                yield from self.with_option(interface, option, programs)

    def attach(self) -> Iterator[Row]:
        for size, numbers in PATIENTS.items():
            patient = ["-cp", "classes", "Patient", *numbers]
            with serving([*self.java, *patient]) as theirs, \
                    serving([*self.launch, *patient]) as mine:
                for line, compared in (
                    ("jstack", rb"at Patient\.\w+\(.*"),
                    ("jcmd GC.class_histogram", rb"\d+(?= +\d+ +Patient\$Item)"),
                    ("jcmd GC.heap_dump -overwrite heap.hprof", rb"Heap dump file created"),
                ):
                    tool, *words = line.split()
                    stock, ours = ([str(home / "bin" / tool), pid, *words]
                                   for home, pid in ((self.jdk, theirs), (self.home, mine)))
                    name = " ".join([tool, *words[:1]])
                    yield self.row(f"`{name}`", size, stock, ours, compared=compared)
        Path("heap.hprof").unlink()

    def commands(self) -> Iterator[Row]:
        idle = [*self.launch, "-cp", "classes", "Idle"]
        for running, recorded in ((1, 10), (100, 3000)):
            size = f"{running} running, {recorded:,} more recorded"
            Benchmark(self.small.arguments).medians([self.launch], recorded)
            with contextlib.ExitStack() as apps:
                for _ in range(running):
                    apps.enter_context(serving(idle))
                self.manage("preload")
                for name in ("ps", "status", "stats", "explain", "cache", "doctor", "java-home",
                             "preload", "stop"):
                    stock = [str(self.jdk / "bin/jps")] if name == "ps" else None
                    # The daemon is stopped last, and once.
                    yield self.row(f"`vmctl {name}`" + (", beside `jps`" if stock else ""), size,
                                   stock, [str(self.vmctl), name], compared=NOTHING,
                                   rounds=1 if name == "stop" else None)
            self.manage("preload")

    def building(self) -> Iterator[Row]:
        """Both sides run the program once, and then write what the next run starts from."""
        for program in self.programs:
            words = program.arguments
            stock = [*self.java, "-Xlog:disable", "-XX:ArchiveClassesAtExit=app.jsa", *words]
            steps = (shlex.join([str(self.vmctl), step, *words]) for step in ("launch", "preload"))
            ours = ["/bin/sh", "-c", " && ".join(steps) + " >/dev/null"]
            yield self.row("app image, beside AppCDS", program.name, stock, ours,
                           before=lambda: self.manage("cache", "clear"))
        yield self.row("`vmctl cache clear`", "one image", None,
                       [str(self.vmctl), "cache", "clear"], compared=NOTHING, rounds=1)
        Path("one-class").write_text("java.awt.Polygon\n")
        Path("two-modules").write_text(self.classes_of("java.base", "jdk.compiler"))
        dump = [*self.java, "-Xshare:dump", "-XX:SharedArchiveFile=boot.jsa"]
        preload = [str(self.vmctl), "preload", "--classes"]
        yield self.row("boot image, beside `-Xshare:dump`", "each side's own list", dump,
                       [*preload, "one-class"], compared=NOTHING, rounds=1)
        yield self.row("boot image, beside `-Xshare:dump`", "`java.base` and `jdk.compiler`",
                       [*dump, "-XX:SharedClassListFile=two-modules"], [*preload, "two-modules"],
                       compared=NOTHING, rounds=1)

    def classes_of(self, *modules: str) -> str:
        """As a class list, which both VMs read."""
        pattern = ",".join(f"/{module}/**.class" for module in modules)
        command = [f"{self.jdk}/bin/jimage", "list", f"--include={pattern}",
                   f"{self.jdk}/lib/modules"]
        listing = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        return "".join(f"{name}\n" for name in re.findall(r"(\S+/\S+)\.class$", listing, re.M))


def compare(names: list[str], jdk: Path, vmctl: Path, r8: Path | None,
            rounds: int) -> Iterator[str]:
    """Gives the lines of a Markdown table. It has a daemon of its own, which knows no app yet."""
    shared = os.environ["VMCTL_DIR"]
    os.environ["VMCTL_DIR"] = f"{shared}-interfaces"
    shutil.rmtree(os.environ["VMCTL_DIR"], ignore_errors=True)
    try:
        table = Table(jdk, vmctl, r8, rounds)
        yield "| interface | input | stock | ours | ours / stock |"
        yield "|---|---|---|---|---|"
        for name in names:
            for row in getattr(table, name)():
                yield re.sub(" +", " ", f"| {' | '.join(row)} |")
    finally:
        subprocess.run([vmctl, "stop"], stdout=subprocess.DEVNULL, check=False)
        os.environ["VMCTL_DIR"] = shared
