"""Which image launches use, and when one is built. A build is slow, so only one is completed."""

from harness import BUILD, Outcome, ServiceTest, children_of

UP_TO_DATE = Outcome(0, "The boot image is up to date.\n")


class ImagesTest(ServiceTest):
    def zygote_images(self) -> list[str | None]:
        return [zygote["image"] for zygote in self.query("status")["zygotes"]]

    def test_an_invalid_cached_image_gives_way_to_the_installed_one(self) -> None:
        (self.home / "cache").mkdir(mode=0o700, parents=True)
        with open(BUILD / "lib/boot.img", "rb") as image:
            (self.home / "cache/boot.img").write_bytes(image.read(3))
        self.warm_up()
        self.assertEqual([str((BUILD / "lib/boot.img").resolve())], self.zygote_images())

    def test_a_cached_image_is_used_only_from_a_private_directory(self) -> None:
        self.warm_up()
        cached = self.home / "cache/boot.img"
        cached.symlink_to(BUILD / "lib/boot.img")
        self.assertEqual([str(cached)], self.zygote_images())
        self.vmctl("stop")
        cached.parent.chmod(0o777)
        self.assert_launch_works()
        self.assertEqual([str((BUILD / "lib/boot.img").resolve())], self.zygote_images())

    def test_without_an_image_launches_work_until_preload_builds_one(self) -> None:
        self.program = self.copy_installation(with_image=False)
        self.assertEqual(Outcome(0), self.launch("load", "java.util.zip.Adler32"))
        self.assertEqual("none", self.query("explain")["image"])

        self.wait_until(lambda: self.query("status")["building_image"])
        [imageless] = self.zygote_pids()
        [builder] = set(children_of(self.daemon_pid())) - {imageless}

        (self.directory / "list").write_text("# comment\njavax/sql/RowSet id: 1\nno.such.Class\n")
        built = self.vmctl("preload", "--classes", "list")
        self.assertEqual((0, "Built", ""), (built.status, built.output[:5], built.errors))
        self.assertEqual([str(self.home / "cache/boot.img")], self.zygote_images())
        self.wait_for_death(builder, imageless)

        zygotes = self.zygote_pids()
        self.assertEqual(UP_TO_DATE, self.vmctl("preload", "--classes", "list"))
        self.assertEqual(UP_TO_DATE, self.vmctl("preload"))
        self.assertEqual(zygotes, self.zygote_pids())

        self.assertEqual(Outcome(0), self.launch("load", "javax.sql.RowSet"))
        self.assert_route("zygote")
        loads = self.query("stats", "Probe")["classes"]
        self.assertIn("javax.sql.RowSet", {load["class"] for load in loads if load["from_image"]})

        # An app's image goes when its boot image does, even if the app is not built again.
        (self.directory / "app").mkdir()
        self.vmctl("preload", "--classes", "list", "-cp", "app", "Main")
        self.assertIsNotNone(self.query("cache")["apps"][0]["image"])
        (self.directory / "app").rmdir()
        (self.home / "cache/boot.img").unlink()
        (self.home / "cache/boot.img").symlink_to(BUILD / "lib/boot.img")
        self.assertEqual(UP_TO_DATE, self.vmctl("preload"))
        self.assertEqual([None], [app["image"] for app in self.query("cache")["apps"]])
