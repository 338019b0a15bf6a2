"""What the differential runner launches."""

import re
import shlex
import shutil
import subprocess
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import generate

SOURCES = Path(__file__).resolve().parent


@dataclass
class Case:
    name: str
    arguments: list[str]
    status: int = 0  # What stock must end with, or the case is not testing what it means to.
    variables: dict[str, str] = field(default_factory=dict)
    directory: Path | None = None  # None asks for an empty one.
    compare_stderr: bool = False
    line_limit: int | None = None  # For output whose later lines describe the VM itself.
    line_prefix: str = ""  # Only the lines of standard output that begin so are compared.
    ignored: str | None = None  # A pattern for those that are not.

    def compares(self, line: str) -> bool:
        is_ignored = self.ignored is not None and re.search(self.ignored, line) is not None
        return line.startswith(self.line_prefix) and not is_ignored


def directive(source: Path, name: str) -> str:
    """A program may begin with `// options: ...`, `// status: ...` and `// only: PREFIX`.

    `// also: OPTION` runs it a second time with that option.
    """
    match = re.search(rf"^// {name}: (.*)$", source.read_text(), re.MULTILINE)
    return match.group(1) if match else ""


def generated_cases(names: list[str], class_path: str) -> list[Case]:
    """Loops are compiled before their late calls, and for each kind of vectors."""
    cases = []
    for name in names:
        arguments = ["-cp", class_path, name]
        if "Loops" in name:
            arguments.insert(0, "-XX:-BackgroundCompilation")
            cases.append(Case(f"{name}_avx2", ["-XX:UseAVX=2", *arguments], line_prefix="loop"))
        cases.append(Case(name, arguments))
    return cases


def program_cases(classes: Path) -> list[Case]:
    """`classes` is their directory, or the jar beside it."""
    cases = []
    for source in sorted(SOURCES.glob("programs/*.java")):
        arguments = [*shlex.split(directive(source, "options")), "-cp", str(classes), source.stem]
        status = int(directive(source, "status") or 0)
        if directive(source, "also"):
            cases.append(Case(f"{source.stem}_also", [directive(source, "also"), *arguments]))
        cases.append(Case(source.stem, arguments, status, line_prefix=directive(source, "only")))
    directory = classes.with_suffix("")
    generated = sorted(path.stem for path in directory.glob("Generated*[0-9].class"))
    return cases + generated_cases(generated, str(classes))


def host_cases(classes: Path) -> list[Case]:
    def case(name: str, line: str, status: int = 0, **variables: str) -> Case:
        arguments = [f"-Djava.class.path={classes}", *line.split()]
        return Case(f"host_{name}", arguments, status, variables, compare_stderr=True)

    return [
        case("main", "-Dgiven=host Echo a b"),
        case("exit_hook", "Exit exit 9", 9),
        case("uncaught", "Exit throw 0"),
        case("missing_class", "no/Such"),
        case("unknown_option", "--bogus Echo", 1),
        case("ignored_options", "-Xbogus -XX:+Bogus --bogus Echo", LENIENT="1"),
        case("verbose_topics", "-verbose:gc,class Echo"),
        case("linked_agent", "-agentlib:inner=name -agentpath:/none/libinner.so=path Echo"),
        case("failed_start", "-agentlib:inner=first -agentlib:inner=fail Echo", 70),
        case("fatal_error", "Doomed", 70),
        case("threads", "Monitors"),
        case("stack_overflow", "StackOverflow"),
    ]


def random_cases(seeds: range, classes: Path, javac: Path, scratch: Path) -> list[Case]:
    sources = [path for seed in seeds for path in generate.write_programs(seed, scratch)]
    subprocess.run([javac, "-cp", classes, "-d", scratch, *sources], check=True)
    return generated_cases([path.stem for path in sources], f"{classes}:{scratch}")


def write_jar(path: Path, manifest: str, members: list[Path]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{manifest}\n")
        for member in members:
            jar.write(member, member.name)


def write_launcher_files(classes: Path, modules: Path, directory: Path) -> None:
    for name in ("lib", "cut", "mistyped", "sources"):
        (directory / name).mkdir(parents=True)
    for name in ("Diagnostics", "Echo", "Exhaust", "Exit*", "Origins", "Unfit*", "VerifiedLibrary"):
        for source in classes.glob(f"{name}.class"):
            shutil.copy(source, directory)
    shutil.copytree(modules, directory / "modules")
    echo = directory / "Echo.class"
    write_jar(directory / "app.jar", "Main-Class: Echo", [echo])
    write_jar(directory / "lib/echo.jar", "", [echo])
    write_jar(directory / "thin.jar", "Main-Class: Echo\nClass-Path: lib/echo.jar", [])
    shutil.copytree(classes.with_name("patch"), directory / "patch")
    shutil.make_archive(str(directory / "patch"), "zip", directory / "patch")
    shutil.make_archive(str(directory / "greeter"), "zip", modules / "greeter")
    with zipfile.ZipFile(directory / "late.jar", "w") as jar:
        jar.comment = b"The manifest comes last."
        for number in range(100):
            jar.writestr(f"resource{number}", "")
        jar.write(echo, echo.name)
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Echo\n")
    (directory / "flags").write_text("# A comment\n+UseSerialGC # Another\nMaxHeapSize=64m\n")
    (directory / "vm_options").write_text("-Xmx96m\n'-Dgiven=a b'\n")
    (directory / "cut/Echo.class").write_bytes(echo.read_bytes()[:200])
    (directory / "cut/app.jar").write_bytes((directory / "app.jar").read_bytes()[:300])
    shutil.copy(echo, directory / "cut/Renamed.class")
    mistyped = echo.read_bytes().replace(b"\x13java/io/PrintStream", b"\x13java/io/PrintWriter")
    (directory / "mistyped/Echo.class").write_bytes(mistyped)
    source_text = (SOURCES / "launcher/Echo.java").read_text()
    (directory / "sources/Echo.java").write_text(source_text)
    (directory / "sources/script").write_text(f"#!/usr/bin/env java\n{source_text}")
    (directory / "sources/Broken.java").write_text("class Broken { int x = \"\"; }\n")
    (directory / "options").write_text('# A comment\n-Dgiven="a \\\n  b"\nEcho \'c d\'\n')


def launcher_cases(classes: Path, modules: Path, directory: Path) -> list[Case]:
    write_launcher_files(classes, modules, directory)

    def case(name: str, line: str, status: int = 0, lines: int | None = None, **env: str) -> Case:
        return Case(name, shlex.split(line), status, env, directory, True, lines)

    return [
        case("class", "Echo a '' 'b c' -version @options \u00e9"),
        case("ascii_locale", "Echo \u00e9", LC_ALL="C"),
        case("beans_in_ascii", "-Dgiven=\u00e9 Diagnostics", LC_ALL="C"),
        case("beans_in_utf8", "-Dgiven=\u00e9 Diagnostics \U0001f600.hprof", LC_ALL="C.UTF-8"),
        case("many_arguments", "Echo " + " ".join(map(str, range(5000)))),
        case("jar", "-cp ignored -jar app.jar a"),
        case("manifest_class_path", "-jar thin.jar"),
        case("wildcard", "-cp 'absent/*:lib/*' Echo"),
        case("class_path_variable", "Echo", CLASSPATH="lib/echo.jar"),
        case("source_file", "sources/Echo.java a"),
        case("source_script", "--source 17 sources/script a"),
        case("source_error", "sources/Broken.java", 1),
        case("module", "-p modules -m greeter/greeter.Main a"),
        case("argument_file", "@options e"),
        case(
            "option_variables",
            "-Dgiven=line Echo",
            JAVA_TOOL_OPTIONS="-Dgiven=tool",
            JDK_JAVA_OPTIONS="-Dgiven=launcher -cp app.jar",
        ),
        case("last_option_variable", "-Dgiven=line Echo", _JAVA_OPTIONS="-Dgiven=last"),
        case("flags_file", "-Dgiven=line -XX:Flags=flags Origins"),
        case("options_file", "-Xmx64m -XX:VMOptionsFile=vm_options -Dgiven=line Origins"),
        case("missing_flags_file", "-XX:Flags=absent Echo", 1),
        case("missing_options_file", "-XX:VMOptionsFile=absent Echo", 1),
        case("memory_share", "-XX:MaxRAM=1g -XX:MaxRAMPercentage=25 Origins"),
        case("boot_directory", "-Xbootclasspath/a:absent:modules/greeter Origins greeter.Main"),
        case("boot_jar", "-Xbootclasspath/a:cut/app.jar:app.jar:greeter.zip Origins greeter.Main"),
        case("patch_directory", "--patch-module java.base=patch Origins java.util.Added"),
        case("patch_jar", "--patch-module java.base=absent:patch.zip Origins java.util.Added"),
        case("late_manifest", "-jar late.jar"),
        case("no_manifest", "-jar patch.zip", 1),
        case("version", "-version", lines=2),
        case("version_to_stdout", "--version", lines=2),
        case("full_version", "-fullversion"),
        case("help", "--help", lines=12),
        case("extra_help", "-X"),
        case("no_arguments", "", 1, lines=12),
        case("list_modules", "--list-modules"),
        case("describe_module", "--describe-module java.transaction.xa"),
        case("show_settings", "-Xss2m -Xmx64m -XshowSettings:vm --dry-run Echo", lines=3),
        case("dry_run", "--dry-run 'Unfit$FailsToInitialize'"),
        case("exit", "Exit exit 99", 99),
        case("exit_modulo_256", "Exit exit 300", 44),
        case("exit_from_thread", "Exit thread 7", 7),
        case("halt", "Exit halt 3", 3),
        case("terminated", "Exit signal 15", 143),
        case("uncaught", "Exit throw 0", 1),
        case("short_trace", "-XX:MaxJavaStackTraceDepth=1 Origins no.Such", 1),
        case("whole_trace", "-XX:MaxJavaStackTraceDepth=0 Origins no.Such", 1),
        case("own_properties", "-Djava.vm.specification.version=8 -Djava.vm.mine=set Echo"),
        case("no_trace", "-XX:-StackTraceInThrowable Origins no.Such", 1),
        case("log_files", "-Xlog:gc*:file=gc.log:time -Xlog:class+load:loads Exhaust loads"),
        case("logs_off", "-Xlog:class+load -Xlog:disable -Xlog:gc*=off Exhaust"),
        case("command_on_exhaustion", "'-XX:OnOutOfMemoryError=echo ran' Exhaust"),
        case("exit_on_exhaustion", "-XX:+ExitOnOutOfMemoryError Exhaust", 3),
        case("tuning", "-server -XX:+UseG1GC -XX:G1ConcRefinementThreads=2 -XX:-ResizePLAB Echo"),
        case("missing_class", "no.Such", 1),
        case("missing_module", "-m absent", 1),
        case("missing_jar", "-jar absent.jar", 1),
        case("missing_argument_file", "@absent", 1),
        case("missing_value", "-cp", 1),
        case("no_main_method", "Unfit", 1),
        case("no_main_attribute", "-jar lib/echo.jar", 1),
        case("main_not_static", "'Unfit$NotStatic'", 1),
        case("main_not_void", "'Unfit$NotVoid'", 1),
        case("initializer_throws", "'Unfit$FailsToInitialize'", 1),
        case("truncated_class", "-cp cut Echo", 1, lines=1),
        case("misnamed_class", "-cp cut Renamed", 1, lines=1),
        case("unverifiable_boot_class", "-Xverify:all -Xbootclasspath/a:mistyped Echo", 1, lines=1),
        case("verified_library", "-Xverify:all VerifiedLibrary"),
        case("truncated_jar", "-jar cut/app.jar", 1),
        case("unknown_option", "--bogus Echo", 1),
        case("malformed_opening", "--add-opens java.base Echo", 1),
        case("extension_directories", "-Djava.ext.dirs=lib Echo", 1),
        case("no_extension_directories", "-Djava.ext.dirs= Echo"),
        case("malformed_size", "-Xmx1x Echo", 1),
    ]
