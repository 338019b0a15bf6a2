/* The expected options and messages are those of OpenJDK 17's `java`. */
#include "launch/command_line.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARGUMENTS(...) ((char *[]){__VA_ARGS__, NULL})
#define STANDARD "-Dsun.java.launcher=SUN_STANDARD"
#define SOURCE_COMMAND "-Dsun.java.command=jdk.compiler/com.sun.tools.javac.launcher.Main"

/* All that the launcher looks at: a directory of 20 bytes, and the end record that says so. */
#define SMALL_JAR "META-INF/MANIFEST.MFPK\5\6\0\0\0\0\1\0\1\0\24"
static const char small_jar[42] = SMALL_JAR;
static char directory[] = "/tmp/command_line_test.XXXXXX";
static CommandLine command;

static void write_bytes(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

static bool parse_with(const char *options, const char *class_path, char **arguments) {
    LaunchInput input = {
        .arguments = arguments, .options_variable = options, .class_path_variable = class_path};
    while (arguments[input.argument_count] != NULL) {
        input.argument_count++;
    }
    command_line_free(&command);
    return command_line_parse(&input, &command);
}

static void parse(char **arguments) {
    assert_true(parse_with(NULL, NULL, arguments));
}

static void assert_list(const Words *list, const char *expected) {
    assert_string_equal(words_join(list, 0, "|"), expected);
}

static void assert_refused(const char *options, char **arguments, const char *message) {
    assert_false(parse_with(options, NULL, arguments));
    assert_string_equal(command.messages.list.items[command.messages.list.count - 1], message);
}

static void assert_file_splits(const char *text, const char *expected) {
    write_text("words", text);
    parse(ARGUMENTS("@words"));
    assert_list(&command.arguments, expected);
}

static void options_after_the_main_class_belong_to_the_app(UNUSED void **state) {
    parse(ARGUMENTS("-ea", "a.Main", "-version", "@x", ""));
    assert_int_equal(command.action, LAUNCH_RUN_MAIN);
    assert_int_equal(command.mode, LAUNCH_MODE_CLASS);
    assert_string_equal(command.entry, "a.Main");
    assert_int_equal(command.first_app_argument, 2);
    assert_list(&command.vm_options,
                "-ea|-Djava.class.path=.|-Dsun.java.command=a.Main -version @x |" STANDARD);
}

static void the_class_path_option_follows_and_so_beats_the_variable(UNUSED void **state) {
    assert_true(parse_with(NULL, "v", ARGUMENTS("--class-path=o", "M")));
    assert_list(&command.vm_options,
                "-Djava.class.path=v|-Djava.class.path=o|-Dsun.java.command=M|" STANDARD);
    parse(ARGUMENTS("-Djava.class.path=p", "M"));
    assert_string_equal(command_line_vm_option(&command, "-Djava.class.path="), "p");
}

static void a_wildcard_stands_for_the_jars_of_its_directory(UNUSED void **state) {
    assert_int_equal(mkdir("lib", 0700), 0);
    write_text("lib/a.JAR", "");
    write_text("lib/b.Jar", "");
    write_text("lib/c:d.jar", "");
    parse(ARGUMENTS("-cp", "x::lib/*:absent/*:lib/*.jar:", "M"));
    assert_string_equal(command_line_vm_option(&command, "-Djava.class.path="),
                        "x::lib/a.JAR:absent/*:lib/*.jar:");
}

static void a_jar_becomes_the_class_path(UNUSED void **state) {
    write_bytes("app.jar", small_jar, sizeof small_jar);
    parse(ARGUMENTS("-jar", "-ea", "app.jar", "x"));
    assert_int_equal(command.mode, LAUNCH_MODE_JAR);
    assert_list(&command.vm_options,
                "-ea|-Djava.class.path=app.jar|-Dsun.java.command=app.jar x|" STANDARD);
}

static void a_jar_may_end_in_a_comment(UNUSED void **state) {
    char commented[sizeof small_jar + 100] = SMALL_JAR;
    commented[sizeof small_jar - 2] = 100;
    write_bytes("commented.jar", commented, sizeof commented);
    parse(ARGUMENTS("-jar", "commented.jar"));
    assert_string_equal(command.app, "commented.jar");
}

static void a_missing_or_truncated_jar_is_refused(UNUSED void **state) {
    assert_refused(NULL, ARGUMENTS("-jar", "no.jar"), "Error: Unable to access jarfile no.jar");
    write_bytes("cut.jar", small_jar, sizeof small_jar - 1);
    assert_refused(NULL, ARGUMENTS("-jar", "cut.jar"), "Error: Invalid or corrupt jarfile cut.jar");
    assert_refused(NULL, ARGUMENTS("-jar", "."), "Error: Invalid or corrupt jarfile .");
}

static void module_options_are_joined_with_their_values(UNUSED void **state) {
    parse(ARGUMENTS("-p", "mods", "--add-opens", "a/b=c", "--add-reads=a=b", "-m", "a/b.M", "-x"));
    assert_int_equal(command.mode, LAUNCH_MODE_MODULE);
    assert_list(&command.vm_options, "--module-path=mods|--add-opens=a/b=c|--add-reads=a=b|"
                                     "-Djdk.module.main=a|-Dsun.java.command=a/b.M -x|" STANDARD);
    parse(ARGUMENTS("--module=a", "@x"));
    assert_list(&command.vm_options, "-Djdk.module.main=a|-Dsun.java.command=a @x|" STANDARD);
}

static void only_an_existing_java_file_is_a_source(UNUSED void **state) {
    parse(ARGUMENTS("Hello.java"));
    assert_int_equal(command.mode, LAUNCH_MODE_CLASS);
    write_text("Hello.java", "");
    parse(ARGUMENTS("Hello.java", "x"));
    assert_int_equal(command.mode, LAUNCH_MODE_SOURCE);
    assert_string_equal(command.app, "Hello.java");
    assert_int_equal(command.first_app_argument, 0);
    assert_list(&command.vm_options, "-Djava.class.path=.|--add-modules=ALL-DEFAULT|" SOURCE_COMMAND
                                     " Hello.java x|" STANDARD);
}

static void the_source_option_makes_any_file_a_source(UNUSED void **state) {
    parse(ARGUMENTS("--source", "17", "script"));
    assert_list(&command.vm_options,
                "-Djdk.internal.javac.source=17|--add-modules=ALL-DEFAULT|" SOURCE_COMMAND
                " script|" STANDARD);
    assert_refused(NULL, ARGUMENTS("--source=17", "-jar", "a"),
                   "Error: Option -jar is not allowed with --source");
}

static void a_missing_value_is_named(UNUSED void **state) {
    assert_refused(NULL, ARGUMENTS("-cp"), "Error: -cp requires class path specification");
    assert_refused(NULL, ARGUMENTS("-p", "-x"), "Error: -p requires module path specification");
    assert_refused(NULL, ARGUMENTS("--module="), "Error: --module= requires module name");
    assert_refused(NULL, ARGUMENTS("--source"), "Error: --source requires source version");
    assert_refused(NULL, ARGUMENTS("--add-opens", "-ea"),
                   "Error: --add-opens requires modules to be specified");
}

static void no_app_is_a_usage_error_unless_something_else_was_asked(UNUSED void **state) {
    parse((char *[]){NULL});
    assert_int_equal(command.action, LAUNCH_USAGE_ERROR);
    parse(ARGUMENTS("-jar"));
    assert_int_equal(command.action, LAUNCH_USAGE_ERROR);
    assert_list(&command.messages, "Error: -jar requires jar file specification");
    parse(ARGUMENTS("--list-modules"));
    assert_int_equal(command.action, LAUNCH_LIST_MODULES);
    parse(ARGUMENTS("-d", "java.sql"));
    assert_int_equal(command.action, LAUNCH_DESCRIBE_MODULE);
    assert_string_equal(command.described_module, "java.sql");
}

static void version_ends_the_options_and_two_dashes_choose_stdout(UNUSED void **state) {
    parse(ARGUMENTS("-version", "-bogus", "M"));
    assert_int_equal(command.action, LAUNCH_VERSION);
    assert_false(command.to_stdout);
    assert_list(&command.vm_options, STANDARD);
    parse(ARGUMENTS("--version"));
    assert_true(command.to_stdout);
}

static void old_spellings_are_translated(UNUSED void **state) {
    parse(ARGUMENTS("-server", "-mx8m", "-verbosegc", "-cs", "-version"));
    assert_list(&command.vm_options, "-Xmx8m|-verbose:gc|" STANDARD);
    assert_list(&command.messages, "Warning: -cs option is no longer supported.");
}

static void argument_files_have_quotes_escapes_and_comments(UNUSED void **state) {
    assert_file_splits("# comment\nM a\\b\t\"\" 'q\"r' #rest\r\nlast", "M|a\\b||q\"r|last");
    assert_file_splits("M \"a\\tb\\\\\" \"c \\\n   d#\"e", "M|a\tb\\|c d#e");
    assert_file_splits("M \"open\nnext @words", "M|open|next|@words");
    assert_file_splits("M cut#short\nnext", "M|next");
    assert_file_splits("", "");
}

static void argument_files_are_expanded_only_before_the_app(UNUSED void **state) {
    write_text("path", "lib");
    write_text("main", "M x");
    parse(ARGUMENTS("-cp", "@path", "-p", "@@y", "@main", "@main", "@@z"));
    assert_list(&command.arguments, "-cp|lib|-p|@y|M|x|@main|@@z");
    assert_refused(NULL, ARGUMENTS("@absent"), "Error: could not open `absent'");
}

static void the_options_variable_comes_first_with_a_notice(UNUSED void **state) {
    assert_true(parse_with("-Da='x y'\"z\"  -cp c", NULL, ARGUMENTS("-Da=1", "M")));
    assert_list(&command.arguments, "-Da=x yz|-cp|c|-Da=1|M");
    assert_list(&command.messages, "NOTE: Picked up JDK_JAVA_OPTIONS: -Da='x y'\"z\"  -cp c");
}

static void the_options_variable_cannot_choose_what_runs(UNUSED void **state) {
    assert_refused("M", ARGUMENTS("N"),
                   "Error: Cannot specify main class in environment variable JDK_JAVA_OPTIONS");
    assert_refused("-h", ARGUMENTS("N"),
                   "Error: Option -h is not allowed in environment variable JDK_JAVA_OPTIONS");
    write_text("f", "-jar");
    assert_refused(
        "@f", ARGUMENTS("N"),
        "Error: Option -jar in @f is not allowed in environment variable JDK_JAVA_OPTIONS");
    assert_refused("'-ea", ARGUMENTS("N"),
                   "Error: Unmatched quote in environment variable JDK_JAVA_OPTIONS");
}

static int enter_scratch_directory(UNUSED void **state) {
    return mkdtemp(directory) == NULL ? -1 : chdir(directory);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

static int remove_scratch_directory(UNUSED void **state) {
    command_line_free(&command);
    return nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_after_the_main_class_belong_to_the_app),
        cmocka_unit_test(the_class_path_option_follows_and_so_beats_the_variable),
        cmocka_unit_test(a_wildcard_stands_for_the_jars_of_its_directory),
        cmocka_unit_test(a_jar_becomes_the_class_path),
        cmocka_unit_test(a_jar_may_end_in_a_comment),
        cmocka_unit_test(a_missing_or_truncated_jar_is_refused),
        cmocka_unit_test(module_options_are_joined_with_their_values),
        cmocka_unit_test(only_an_existing_java_file_is_a_source),
        cmocka_unit_test(the_source_option_makes_any_file_a_source),
        cmocka_unit_test(a_missing_value_is_named),
        cmocka_unit_test(no_app_is_a_usage_error_unless_something_else_was_asked),
        cmocka_unit_test(version_ends_the_options_and_two_dashes_choose_stdout),
        cmocka_unit_test(old_spellings_are_translated),
        cmocka_unit_test(argument_files_have_quotes_escapes_and_comments),
        cmocka_unit_test(argument_files_are_expanded_only_before_the_app),
        cmocka_unit_test(the_options_variable_comes_first_with_a_notice),
        cmocka_unit_test(the_options_variable_cannot_choose_what_runs),
    };
    return cmocka_run_group_tests(tests, enter_scratch_directory, remove_scratch_directory);
}
