"""Each launch and its class loads are recorded, and the store's troubles are its own."""

from pathlib import Path

from harness import PROBE, ServiceTest


class StoreTest(ServiceTest):
    def setUp(self) -> None:
        super().setUp()
        self.warm_up()

    def launch_count(self) -> int:
        return sum(app["launches"] for app in self.query("stats")["apps"])

    def test_stats_counts_launches_of_both_routes(self) -> None:
        self.assertEqual([], self.query("stats")["apps"])
        self.launch("exit", "3")
        self.vmctl("launch", "--no-daemon", *PROBE)
        [app] = self.query("stats")["apps"]
        self.assertEqual(("Probe", 2, 1), (app["app"], app["launches"], app["from_zygote"]))
        self.assertLess(0, app["from_image"])
        self.assertLess(app["from_image"], app["class_loads"])
        self.assertRegex(self.vmctl("stats").output, r"LAUNCHES .* APP\n +2 +1 .* Probe\n")
        rows = self.open_store().execute(
            "SELECT route, image, exit_status FROM launch_history ORDER BY launch_id")
        self.assertEqual([("zygote", "boot", 3), ("in-process", "boot", 0)], list(rows))

    def test_stats_of_an_app_lists_its_class_loads(self) -> None:
        self.assert_launch_works()
        loads = {load["class"]: load for load in self.query("stats", "Probe")["classes"]}
        self.assertEqual(("app", 0), (loads["Probe"]["loader"], loads["Probe"]["from_image"]))
        self.assertRegex(loads["Probe"]["source"], "^file:")
        self.assertEqual({"class": "java.lang.Object", "loader": "boot", "from_image": 1,
                          "source": "jrt:/java.base"}, loads["java.lang.Object"])

    def test_the_store_is_versioned_and_has_a_write_ahead_log(self) -> None:
        self.assert_launch_works()
        store = self.open_store()
        self.assertEqual([(1,)], list(store.execute("PRAGMA user_version")))
        self.assertEqual([("wal",)], list(store.execute("PRAGMA journal_mode")))
        self.assertEqual([], list(store.execute("PRAGMA foreign_key_check")))

    def test_like_launches_share_one_load_list_until_the_last_is_deleted(self) -> None:
        for _ in range(3):
            self.assert_launch_works()
        store = self.open_store()
        self.assertEqual([(1,)], list(store.execute("SELECT count(*) FROM load_lists")))
        store.execute("DELETE FROM launches WHERE id < 3")
        self.assertEqual([(3,)], list(store.execute("SELECT DISTINCT launch_id FROM class_loads")))
        store.execute("DELETE FROM launches")
        self.assertEqual([], list(store.execute("SELECT * FROM loads")))

    def test_only_the_newest_launches_are_kept(self) -> None:
        self.assert_launch_works()
        self.open_store().execute("UPDATE sqlite_sequence SET seq = 100000")
        self.assert_launch_works()
        self.assertEqual([(100001,)], list(self.open_store().execute("SELECT id FROM launches")))

    def test_an_apps_name_stays_text(self) -> None:
        name = "x';--\"\x1b"
        self.assertEqual(1, self.vmctl("launch", *PROBE[:2], name).status)
        self.assertEqual(name, self.query("explain")["app"])
        self.assertIn("x';--\"?\n", self.vmctl("stats").output)

    def test_the_store_is_read_without_a_daemon(self) -> None:
        self.assert_launch_works()
        self.vmctl("stop")
        self.assertEqual(1, self.launch_count())
        self.assertIsNone(self.query("status")["daemon_pid"])

    def test_a_locked_store_delays_only_the_record(self) -> None:
        self.assert_launch_works()
        store = self.open_store()
        store.execute("BEGIN IMMEDIATE")
        self.assert_launch_works()
        self.assertEqual(1, self.launch_count())
        store.execute("ROLLBACK")
        self.wait_until(lambda: self.launch_count() == 2)

    def test_a_corrupt_store_is_set_aside(self) -> None:
        store = Path(self.query("stats")["store"])
        store.write_text("rubbish" * 1000)
        self.assertIn(f"cannot read the store {store}", self.vmctl("stats").errors)
        self.assert_launch_works()
        self.assertEqual(1, self.launch_count())
        self.assertEqual("rubbish" * 1000, Path(f"{store}.corrupt").read_text())

    def test_a_later_releases_store_is_left_alone(self) -> None:
        self.assert_launch_works()
        store = self.open_store()
        store.execute("PRAGMA user_version = 99")
        self.assert_launch_works()
        self.assertIn("has version 99", self.vmctl("stats").errors)
        self.assertEqual([(1,)], list(store.execute("SELECT count(*) FROM launches")))
