"""A launch runs the code that is on the disk now, whatever was learned from earlier ones."""

import os
import shutil
from pathlib import Path

from harness import JAVA, Outcome, WarmTest, probe_classes, write_jar

SOURCE = 'public class Main { public static void main(String[] a) { System.out.print("WORD"); } }'


class ChangedCodeTest(WarmTest):
    def setUp(self) -> None:
        super().setUp()
        self.prepare(JAVA + "c", str(self.write("source/Main.java", SOURCE)))
        self.template = (self.directory / "source/Main.class").read_bytes()

    def write_main(self, place: str, word: str) -> Path:
        """Writes a jar or a class directory whose Main prints a word of four letters."""
        path = self.directory / place
        path.parent.mkdir(exist_ok=True)
        content = self.template.replace(b"WORD", word.encode())
        if path.suffix == ".jar":
            write_jar(path, {"Main.class": content}, Main_Class="Main")
        else:
            path.mkdir(exist_ok=True)
            (path / "Main.class").write_bytes(content)
        return path

    def assert_prints(self, word: str, *arguments: str) -> None:
        """Afterwards, the service knows all that it can learn of this code."""
        self.assertEqual(Outcome(0, word), self.compare(arguments))
        self.prepare(self.program, "preload")
        self.assertEqual(Outcome(0, word), self.vmctl("launch", *arguments))

    def test_a_jar_that_keeps_its_size_time_and_inode(self) -> None:
        before = self.write_main("app.jar", "zero").stat()
        for word in ("zero", "once", "more"):
            jar = self.write_main("app.jar", word)
            os.utime(jar, ns=(before.st_atime_ns, before.st_mtime_ns))
            after = jar.stat()
            self.assertEqual((before.st_ino, before.st_size), (after.st_ino, after.st_size))
            self.assertEqual(Outcome(0, word), self.vmctl("launch", "-jar", "app.jar"))
            self.assert_prints(word, "-jar", "app.jar")

    def test_a_class_that_is_added_earlier_on_the_path_and_removed_again(self) -> None:
        self.write_main("back.jar", "back")
        (self.directory / "front").mkdir()
        (self.directory / "wild").mkdir()
        write_jar(self.directory / "app.jar", {}, Main_Class="Main",
                  Class_Path="first.jar back.jar")
        for shadow, arguments in (("front", ("-cp", "front:back.jar", "Main")),
                                  ("wild/new.jar", ("-cp", "wild/*:back.jar", "Main")),
                                  ("first.jar", ("-jar", "app.jar"))):
            self.assert_prints("back", *arguments)
            path = self.write_main(shadow, "fore")
            self.assert_prints("fore", *arguments)
            (path / "Main.class" if path.is_dir() else path).unlink()
            self.assertEqual(Outcome(0, "back"), self.compare(arguments))

    def test_a_link_that_is_retargeted(self) -> None:
        link = self.directory / "app.jar"
        for target in [self.write_main(f"{word}.jar", word) for word in ("east", "west")]:
            link.unlink(missing_ok=True)
            link.symlink_to(target)
            self.assert_prints(target.stem, "-jar", "app.jar")

    def test_a_jar_that_becomes_unreadable_or_is_truncated(self) -> None:
        if os.geteuid() == 0:
            self.surroundings = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
            self.vmctl("stop")
            self.warm_up()
        jar = self.write_main("app.jar", "fine")
        self.assert_prints("fine", "-cp", "app.jar", "Main")
        daemon = self.daemon_pid()
        jar.chmod(0)
        self.assertEqual(1, self.compare(["-cp", "app.jar", "Main"]).status)
        jar.chmod(0o644)
        os.truncate(jar, jar.stat().st_size // 2)
        self.assertEqual(1, self.compare(["-cp", "app.jar", "Main"]).status)
        self.assertEqual(daemon, self.daemon_pid())

    def test_a_changed_jdk_retires_the_zygote_while_its_apps_go_on(self) -> None:
        self.enter_private_namespaces()
        self.vmctl("stop")
        self.program = self.copy_installation()
        self.warm_up()
        write_jar(self.directory / "probe.jar", probe_classes(), Main_Class="Probe")
        old = [self.daemon_pid(), *self.zygote_pids()]
        client = self.start(self.probe("say", "ready", "read"))
        modules = Path(JAVA).parents[1] / "lib/modules"
        copy = shutil.copy(modules, self.directory)
        self.prepare("mount", "--bind", copy, str(modules))
        self.compare(["-jar", "probe.jar", "say", "hello"], route="in-process")
        self.wait_for_death(*old)
        self.assertEqual(Outcome(0, "65\n"), self.finish(client, "A"))
