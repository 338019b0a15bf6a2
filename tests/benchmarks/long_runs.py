"""Whole runs of real programs from their app images: time, memory and what the JIT costs."""

import hashlib
import re
import shutil
import subprocess
import zipfile
from collections.abc import Generator, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean

import usage

SOURCES = Path(__file__).resolve().parent / "real"
JARS = Path("/usr/share/java")
OUTPUT_DIRECTORY = Path("base-classes")
COMPILATION = re.compile(rb" bytes in (\d+) us$", re.MULTILINE)


class LongRunError(Exception):
    pass


@dataclass
class Library:
    package: str
    jar: str
    driver: str
    rounds: int


PROGRAMS = {
    "javac-base": None,
    "h2": Library("libh2-java", "h2.jar", "Database", 20),
    "rhino": Library("librhino-java", "js.jar", "Scripts", 20),
    "saxon": Library("libsaxonhe-java", "Saxon-HE.jar", "Transforms", 50),
    "lucene": Library("liblucene8-java", "lucene-core-8.7.0.jar", "Indexing", 20),
}


def require(path: Path, package: str) -> Path:
    if not path.exists():
        raise LongRunError(f"{path} does not exist: install the package {package}")
    return path


def prepare_javac(jdk: Path) -> list[str]:
    with zipfile.ZipFile(require(jdk / "lib/src.zip", "openjdk-17-source")) as archive:
        names = sorted(name for name in archive.namelist() if name.startswith("java.base/"))
        archive.extractall(members=names)
    Path("base-files").write_text("\n".join(name for name in names if name.endswith(".java")))
    options = "-nowarn -proc:none -encoding UTF-8 -XDstringConcat=inline -XDsuppressNotes"
    line = f"{options} --patch-module java.base=java.base -d {OUTPUT_DIRECTORY} @base-files"
    return ["-m", "jdk.compiler/com.sun.tools.javac.Main", *line.split()]


def prepare_driver(jdk: Path, library: Library) -> list[str]:
    jar = require(JARS / library.jar, library.package)
    classes = f"{library.driver}-classes"
    source = SOURCES / f"{library.driver}.java"
    subprocess.run([jdk / "bin/javac", "-cp", jar, "-d", classes, source], check=True)
    subprocess.run([jdk / "bin/jar", "cf", f"{classes}.jar", "-C", classes, "."], check=True)
    return ["-cp", f"{classes}.jar:{jar}", library.driver, str(library.rounds)]


def measure(command: list[str]) -> tuple[bytes, usage.Usage]:
    """The first is a digest of all that it printed and wrote."""
    shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
    output, costs = usage.measure(command)
    digest = hashlib.sha256(output)
    for path in sorted(OUTPUT_DIRECTORY.rglob("*.class")):
        digest.update(bytes(path) + path.read_bytes())
    return digest.digest(), costs


def compilation_times(command: list[str]) -> list[float]:
    """In milliseconds of CPU time."""
    times = [int(time) / 1000 for time in COMPILATION.findall(usage.measure(command)[0])]
    if not times:
        raise LongRunError("the JIT compiled nothing")
    return times


def compilation_rows(times: list[float]) -> Iterator[list[str]]:
    yield ["compilations", "", str(len(times))]
    yield ["average compilation", "", f"{fmean(times):.3f} ms"]


def compare_program(
    name: str, jdk: Path, vmctl: Path, options: list[str], rounds: int
) -> Generator[list[str], None, list[float]]:
    """Gives the rows of a table of medians, and returns the times of the compilations."""
    library = PROGRAMS[name]
    arguments = prepare_javac(jdk) if library is None else prepare_driver(jdk, library)
    measure([str(vmctl), "launch", *options, *arguments])
    subprocess.run([vmctl, "preload"], stdout=subprocess.DEVNULL, check=True)
    ours = [str(vmctl), "launch", "--no-daemon", *options]
    launchers = [[str(jdk / "bin/java")], ours]
    turns = [[measure([*each, *arguments]) for each in launchers] for _ in range(rounds)]
    if len({digest for turn in turns for digest, _ in turn}) != 1:
        raise LongRunError(f"the output of {name} differs from stock's")
    figures = [[astuple(costs) for _, costs in turn] for turn in turns]
    yield [name, "stock", "ours", "ratio"]
    yield from usage.median_rows(usage.ROWS, figures)
    times = compilation_times([*ours, "-XX:+PrintCompilation", *arguments])
    yield from compilation_rows(times)
    return times


def compare(
    names: list[str], jdk: Path, vmctl: Path, options: list[str], rounds: int
) -> Iterator[list[str]]:
    times: list[float] = []
    for name in names:
        times += yield from compare_program(name, jdk, vmctl, options, rounds)
    if len(names) > 1:
        yield ["all of these", "", ""]
        yield from compilation_rows(times)
