"""Agents see and change classes as on stock java, whatever images hold."""

from fixtures import AGENTS, CLASSES, SUBJECT, WITNESS, AgentTest, classes
from harness import JAVA, write_jar

SURVEYOR = f"-agentpath:{AGENTS}/libsurveyor.so"


class ClassesTest(AgentTest):
    def build_image(self, *launch: str) -> None:
        self.vmctl("launch", *launch)
        self.assertEqual(0, self.vmctl("preload").status)
        self.vmctl("launch", *launch)
        self.assert_image("app")

    def test_agents_see_and_change_classes_that_images_have(self) -> None:
        write_jar(self.directory / "app.jar", classes("Subject*"), Main_Class="Subject")
        self.build_image("-jar", "app.jar")
        self.compare([f"{WITNESS}=plain", "-jar", "app.jar"])
        self.assert_image("app")

        output = self.compare([f"{WITNESS}=+classes", "-jar", "app.jar"]).output
        self.assertIn("ClassPrepare Ljava/util/BitSet;", output)
        self.assertEqual(2, output.count("\nFirst\n"))
        self.assert_image("boot", "agent")

        outcome = self.vmctl("launch", "-javaagent:agent.jar=other", "-jar", "app.jar")
        self.assertEqual(2, outcome.output.count("\nother\n"))
        self.assertIn("\njava.util.BitSet@", outcome.output)
        self.assert_image("boot", "agent")

    def test_an_agent_that_comes_late_changes_the_classes_of_an_app_image(self) -> None:
        write_jar(self.directory / "app.jar", classes("Subject*"), Main_Class="Subject")
        self.build_image("-jar", "app.jar")
        outcome = self.vmctl("launch", f"{WITNESS}=+late", "-jar", "app.jar")
        self.assert_image("app")
        self.assertEqual((2, ""), (outcome.output.count("\nFirst\n"), outcome.errors))
        self.assertEqual(1, outcome.output.count("ClassLoad LSubject$Plain;"))
        self.assertNotIn("NeverUsed", outcome.output)

    def test_a_jar_that_gains_a_launcher_agent_loses_its_image(self) -> None:
        contents = classes("Subject*", "Rewriter*")
        write_jar(self.directory / "app.jar", contents, Main_Class="Subject")
        self.build_image("-jar", "app.jar")
        write_jar(self.directory / "app.jar", contents, Main_Class="Subject",
                  Launcher_Agent_Class="Rewriter")
        for _ in range(2):
            self.assertEqual(2, self.compare(["-jar", "app.jar"]).output.count("\nlater\n"))
            self.assert_image("boot")
            self.vmctl("preload")

    def test_a_launcher_agent_rules_out_an_image_of_its_jars_class_path(self) -> None:
        write_jar(self.directory / "library.jar", classes("Subject*", "Rewriter*"))
        jars: dict[str, dict[str, bytes]] = {"app.jar": classes("Rewriter*"), "manifest.jar": {}}
        for name, contents in jars.items():
            write_jar(self.directory / name, contents, Main_Class="Subject",
                      Class_Path="library.jar", Launcher_Agent_Class="Rewriter")
            self.vmctl("launch", "-jar", name)
        self.vmctl("preload")
        for name in jars:
            self.assertEqual(2, self.compare(["-jar", name]).output.count("\nlater\n"))
            self.assert_image("boot")

    def test_the_launcher_agent_of_a_library_costs_no_image(self) -> None:
        write_jar(self.directory / "app.jar", classes("Subject.class"), Main_Class="Subject",
                  Class_Path="library.jar")
        write_jar(self.directory / "library.jar", classes("Subject*", "Rewriter*"),
                  Launcher_Agent_Class="Rewriter")
        self.build_image("-jar", "app.jar")

    def test_an_agent_extends_the_boot_class_path(self) -> None:
        write_jar(self.directory / "boot.jar", classes("Subject*"))
        write_jar(self.directory / "agent.jar", classes("Rewriter*"), Premain_Class="Rewriter",
                  Boot_Class_Path="boot.jar")
        outcome = self.compare(["-Xshare:off", "-javaagent:agent.jar=boots", "Subject"])
        self.assertIn("\nboots\n", outcome.output)
        self.assertEqual(outcome, self.vmctl("launch", "-javaagent:agent.jar=boots", "Subject"))

    def test_a_jar_that_joins_the_boot_class_path_late_comes_before_the_app(self) -> None:
        write_jar(self.directory / "boot.jar", classes("Appender$*"))
        write_jar(self.directory / "app.jar", classes("Appender.class", "Appender$[EL]*"),
                  Main_Class="Appender")
        write_jar(self.directory / "appender.jar", {}, Agent_Class="Appender")
        self.build_image("-jar", "app.jar")
        arguments = ["-Djdk.attach.allowAttachSelf", "-jar", "app.jar", "appender.jar", "boot.jar"]
        expected = self.execute([JAVA, "-Xshare:off", *arguments])
        self.assertEqual("boot\njava.lang.LinkageError\n", expected.output)
        self.assertEqual(expected, self.vmctl("launch", *arguments))
        self.assert_image("app")

    def test_a_jar_of_the_boot_class_path_serves_after_it_is_deleted(self) -> None:
        write_jar(self.directory / "app.jar", classes("Appender.class"), Main_Class="Appender")
        for launcher in ([JAVA], [self.program, "launch"]):
            write_jar(self.directory / "boot.jar", classes("Appender$*"))
            arguments = ["-Xbootclasspath/a:boot.jar", "-jar", "app.jar", "boot.jar"]
            self.assertEqual("boot\ntrue\n", self.execute([*launcher, *arguments]).output)

    def test_transformers_run_in_order(self) -> None:
        self.assertIn("\nfiner\n", self.compare(["-javaagent:agent.jar=finer",
                                                 "-javaagent:agent.jar=other", *SUBJECT]).output)

    def test_classes_are_redefined_in_every_mode(self) -> None:
        for mode in ("-Xmixed", "-Xbatch", "-Xint"):
            with self.subTest(mode):
                outcome = self.compare([mode, "-javaagent:agent.jar", "-cp", str(CLASSES),
                                        "Surgeon", str(CLASSES / "Patient.class"),
                                        str(AGENTS / "revised/Patient.class")])
                self.assertEqual((0, ""), (outcome.status, outcome.errors))
                self.assertIn("2000 2.5 second", outcome.output)

    def test_queries_and_events_match(self) -> None:
        outcome = self.compare([SURVEYOR, "-Xmx64m", "-Xlog:disable", "-cp", str(CLASSES),
                                "Surveyed"])
        self.assertEqual((0, ""), (outcome.status, outcome.errors))
        self.assertTrue(outcome.output.endswith("true\ntrue\nfalse\ntrue\n"))

    def test_a_prefixed_native_method_finds_its_function(self) -> None:
        outcome = self.compare([SURVEYOR, "-javaagent:agent.jar", "-cp", str(CLASSES), "Wrapped"])
        self.assertTrue(outcome.output.endswith("43\n"))
