/* without_call CALL COMMAND...: runs the command under a seccomp filter that fails one system call.
 * It sets no_new_privs only if the kernel insists. */
#include <errno.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool install(const char *call, bool no_new_privs) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int number = seccomp_syscall_resolve_name(call);
    bool installed = seccomp_attr_set(filter, SCMP_FLTATR_CTL_NNP, no_new_privs) == 0 &&
                     seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), number, 0) == 0 &&
                     seccomp_load(filter) == 0;
    seccomp_release(filter);
    return installed;
}

int main(int argc, char **argv) {
    if (argc > 2 && (install(argv[1], false) || install(argv[1], true))) {
        execvp(argv[2], argv + 2);
    }
    perror("without_call");
    return 127;
}
