/* `vmctl preload`: brings the boot image up to date, then readies a zygote for this context. */
#include "client/enrol.h"
#include "client/manage/commands.h"
#include "client/manage/control.h"
#include "client/manage/history.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char missed_classes_sql[] =
    "SELECT DISTINCT name FROM classes JOIN origins ON origins.id = origin_id"
    " WHERE source LIKE 'jrt:/%' AND classes.id IN (SELECT class_id FROM loads WHERE NOT "
    "from_image)";

typedef struct {
    const char **words;
    size_t count;
} CommandLine;

static void add_word(CommandLine *command, const char *word) {
    ARRAY_APPEND(command->words, command->count, word);
}

static bool add_class_lists(CommandLine *command, char **operands, Error *error) {
    for (char **operand = operands; *operand != NULL; operand += 2) {
        if (strcmp(*operand, "--classes") != 0) {
            return error_set(error, 0,
                             "cannot preload %s: app images are not supported; preload takes only "
                             "--classes FILE",
                             *operand);
        }
        if (operand[1] == NULL) {
            return error_set(error, 0, "--classes needs a file");
        }
        add_word(command, operand[1]);
    }
    return true;
}

/* An unreadable store costs only what it would have taught. */
static void write_missed_classes(const Paths *paths, int list) {
    Error error;
    AUTO_HISTORY History history = {0};
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    if (!history_open(paths, &history, &error) ||
        !history_query(&history, missed_classes_sql, NULL, found, "classes", &error)) {
        fprintf(stderr, "vmctl: going on without past launches: %s\n", error.message);
        return;
    }
    const cJSON *row;
    cJSON_ArrayForEach(row, found->child) {
        dprintf(list, "%s\n", output_text_of(row, "name"));
    }
}

static bool run_builder(const CommandLine *command, Error *error) {
    pid_t pid;
    int code =
        posix_spawn(&pid, command->words[0], NULL, NULL, (char *const *)command->words, environ);
    if (code != 0) {
        return error_set(error, code, "cannot run %s", command->words[0]);
    }
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0) {
        return error_set(error, errno, "cannot wait for the image builder");
    }
    if (WIFSIGNALED(status)) {
        return error_set(error, 0, "the image builder died: %s", strsignal(WTERMSIG(status)));
    }
    return status == 0 || error_set(error, 0, "the boot image was not updated");
}

static bool build_with(const Paths *paths, CommandLine *command, Error *error) {
    AUTO_CLOSE int list = memfd_create("missed-classes", 0);
    if (list < 0) {
        return error_set(error, errno, "cannot make a class list");
    }
    write_missed_classes(paths, list);
    char list_path[32];
    snprintf(list_path, sizeof list_path, "/proc/self/fd/%d", list);
    add_word(command, list_path);
    add_word(command, NULL);

    /* The daemon's build has idle priority, and would keep us waiting on a busy machine. */
    AUTO_CLOSE int connection = -1;
    control_send(paths, FRAME_SIGNAL(CANCEL_BUILD, cancel_build), &connection, error);
    return run_builder(command, error);
}

static bool update_image(const Invocation *invocation, Error *error) {
    AUTO_FREE char *builder = paths_join(invocation->paths.prefix, PATHS_BUILDER);
    CommandLine command = {0};
    add_word(&command, builder);
    add_word(&command, "update");
    add_word(&command, invocation->paths.cache);
    bool updated = add_class_lists(&command, invocation->operands, error) &&
                   build_with(&invocation->paths, &command, error);
    free(command.words);
    return updated;
}

/* The daemon itself notices a new image, and retires the zygotes that have the old one. */
static bool ready_zygote(const Paths *paths, Error *error) {
    Enrolment enrolment;
    enrol_prepare(paths, WIRE__WISH__WISH_ZYGOTE_NOW, &enrolment);
    if (enrolment.notes.obstacle != NULL) {
        return error_set(error, 0, "%s", enrolment.notes.obstacle);
    }
    AUTO_FRAME Frame answer = {0};
    if (!enrol_with_daemon(paths, &enrolment, error) ||
        !control_get_settled_status(paths, &answer, error)) {
        return false;
    }
    return (answer.message != NULL && answer.message->status->n_zygotes > 0) ||
           error_set(error, 0, "none started; see %s/" PATHS_LOG, paths->state);
}

bool command_preload(const Invocation *invocation, Error *error) {
    signal(SIGCHLD, SIG_DFL); /* Were it ignored, the builder's status would be lost. */
    if (!update_image(invocation, error)) {
        return false;
    }
    /* Launches use the image without a zygote too, so the command has done its job. */
    if (!enrol_is_turned_off() && !ready_zygote(&invocation->paths, error)) {
        fprintf(stderr, "vmctl: no zygote is ready: %s\n", error->message);
    }
    return true;
}
