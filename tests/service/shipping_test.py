"""Images that are built in one place, as by a container's build, and used in another."""

import os
import shutil
from pathlib import Path

from harness import needs_root
from pupil import PUPIL, PupilTest, word

NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
APP = "-jar app.jar word"


class ShippingTest(PupilTest):
    def source_of_main_class(self, wrapper: list[str]) -> str:
        outcome = self.execute([*wrapper, self.program, "launch", "-verbose:class", *APP.split()])
        self.assertEqual((0, ""), (outcome.status, outcome.errors))
        [line] = [line for line in outcome.output.splitlines() if " Pupil source: " in line]
        return "image" if "shared objects file" in line else "jar"

    def copy_to_new_inodes(self, path: Path) -> None:
        script = 'cp -a "$0" "$0.new" && rm -r "$0" && mv "$0.new" "$0"'
        self.assertEqual(0, self.execute(["sh", "-c", script, str(path)]).status)

    @needs_root
    def test_roots_images_serve_any_user_from_a_read_only_directory(self) -> None:
        self.vmctl("stop")
        self.program = self.copy_installation(with_image=True)
        jar = self.write_jar("app.jar", PUPIL)
        self.preload(APP)
        self.vmctl("stop")
        self.copy_to_new_inodes(jar)
        self.copy_to_new_inodes(self.home)
        self.directory.chmod(0o755)
        self.home.chmod(0o711)
        self.execute(["chmod", "-R", "a=rX", str(self.home / "cache")])
        self.assertEqual("image", self.source_of_main_class(NOBODY))

        self.write_jar("app.jar", PUPIL | word("other"))
        self.assertEqual("jar", self.source_of_main_class(NOBODY))
        self.assertIn("Built the image", self.preload(APP))

    @needs_root
    def test_a_copy_of_the_jdk_is_known_by_its_index(self) -> None:
        modules = (Path(os.environ["ZVM_JDK"]) / "lib/modules").resolve()
        copy = Path(shutil.copy2(modules, self.directory))
        self.vmctl("stop")
        prefix = Path(self.copy_installation()).parents[1]
        self.enter_private_namespaces()
        self.prepare("mount", "--bind", str(copy), str(modules))
        check = [str(prefix / "libexec/zvm-image"), "check"]
        self.assertEqual(0, self.execute(check).status)

        with open(copy, "r+b") as file:
            file.seek(8)  # The header's flags, which nothing reads.
            file.write(b"\1")
        shutil.copystat(modules, copy)
        self.assertIn("has changed", self.execute(check).output)

    def test_a_lesser_processor_loses_only_the_code(self) -> None:
        self.write_jar("app.jar", PUPIL)
        output = self.learn(APP)
        self.environment["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX2"
        self.assertEqual(output, self.run_pupil(APP, "app"))
        self.assertIn("interpreted mode", self.vmctl("launch", "-version").errors)
