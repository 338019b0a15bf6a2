#include "proto/witness.h"

#include "proto/descriptors.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ANSWER_TIMEOUT_MS = 500 };

static _Noreturn void answer_questions(int connection) {
    descriptors_close_others(&connection, 1);
    int number;
    while (read(connection, &number, sizeof number) == sizeof number) {
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, number);
        bool seen = sigtimedwait(&only, NULL, &(struct timespec){0}) == number;
        send(connection, &seen, sizeof seen, MSG_NOSIGNAL);
    }
    _exit(0);
}

void witness_summon(Witness *witness) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) {
        return;
    }
    pid_t pid = fork();
    if (pid == 0) {
        answer_questions(ends[1]);
    }
    close(ends[1]);
    *witness = (Witness){.pid = pid > 0 ? pid : 0, .connection = ends[0]};
}

/* The kernel signals a group's newest member first, so the witness has had the signal by now. */
bool witness_saw(Witness *witness, int signal_number) {
    if (witness->pid == 0) {
        return false;
    }
    bool seen = false;
    if (send(witness->connection, &signal_number, sizeof signal_number, MSG_NOSIGNAL) < 0 ||
        !fd_wait_readable(witness->connection, ANSWER_TIMEOUT_MS) ||
        read(witness->connection, &seen, sizeof seen) != sizeof seen) {
        witness_dismiss(witness);
    }
    return seen;
}

void witness_dismiss(Witness *witness) {
    if (witness->pid != 0) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
        close(witness->connection);
        witness->pid = 0;
    }
}
