#include "daemon/sandbox/confine.h"

#include <errno.h>
#include <linux/ioprio.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

/* The kernel ignores the upper half of an int argument, so a filter must too. */
#define INT_BITS 0xffffffffU
#define SOCKET_TYPE_BITS 0xfU

/* It applies when the bits of that argument that are in the mask have that value. */
typedef struct {
    int call;
    int code;
    unsigned argument;
    uint64_t mask; /* 0 for every call. */
    uint64_t value;
} Denial;

static const Denial denials[] = {
    /* Pairs that can be pointed at another's socket. A Unix socket takes SOCK_RAW for SOCK_DGRAM.
     */
    {SCMP_SYS(socketpair), EACCES, 1, SOCKET_TYPE_BITS, SOCK_DGRAM},
    {SCMP_SYS(socketpair), EACCES, 1, SOCKET_TYPE_BITS, SOCK_RAW},
    /* The caller's process group reaches beyond the pid namespace. */
    {SCMP_SYS(kill), EPERM, 0, INT_BITS, 0},
    {SCMP_SYS(setpriority), EPERM, 0, INT_BITS, PRIO_PGRP},
    {SCMP_SYS(ioprio_set), EPERM, 0, INT_BITS, IOPRIO_WHO_PGRP},
    /* These type into the caller's terminal. */
    {SCMP_SYS(ioctl), EPERM, 1, INT_BITS, TIOCSTI},
    {SCMP_SYS(ioctl), EPERM, 1, INT_BITS, TIOCLINUX},
    /* A new user namespace brings capabilities. Without clone3, whose flags no filter can read,
     * libc uses clone. */
    {SCMP_SYS(unshare), EPERM, 0, CLONE_NEWUSER, CLONE_NEWUSER},
    {SCMP_SYS(clone), EPERM, 0, CLONE_NEWUSER, CLONE_NEWUSER},
    {.call = SCMP_SYS(clone3), .code = ENOSYS},
    /* A ring's operations pass no filter. */
    {.call = SCMP_SYS(io_uring_setup), .code = ENOSYS},
    /* The caller's keyrings. */
    {.call = SCMP_SYS(add_key), .code = EPERM},
    {.call = SCMP_SYS(keyctl), .code = EPERM},
    {.call = SCMP_SYS(request_key), .code = EPERM},
    /* Views of the kernel that no program needs. */
    {.call = SCMP_SYS(bpf), .code = EPERM},
    {.call = SCMP_SYS(perf_event_open), .code = EPERM},
    {.call = SCMP_SYS(syslog), .code = EPERM},
    {.call = SCMP_SYS(userfaultfd), .code = EPERM},
};

/* These return a negated errno value, as libseccomp does. */
static int deny(scmp_filter_ctx filter, Denial denial) {
    return seccomp_rule_add(
        filter, SCMP_ACT_ERRNO(denial.code), denial.call, denial.mask != 0,
        SCMP_CMP(denial.argument, SCMP_CMP_MASKED_EQ, denial.mask, denial.value));
}

/* Unix sockets are never allowed: through the daemon's or the session's, a program could have
 * anything run outside. The resolver lists addresses by netlink. */
static int deny_sockets(scmp_filter_ctx filter, bool allows_network) {
    if (!allows_network) {
        return deny(filter, (Denial){.call = SCMP_SYS(socket), .code = EACCES});
    }
    int result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 1,
                                  SCMP_A0(SCMP_CMP_GT, AF_NETLINK));
    for (int family = 0; result == 0 && family < AF_NETLINK; family++) {
        if (family != AF_INET && family != AF_INET6) {
            result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 1,
                                      SCMP_A0(SCMP_CMP_EQ, family));
        }
    }
    return result;
}

bool confine_system_calls(const Policy *policy, Error *error) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int result = filter == NULL ? -ENOMEM : deny_sockets(filter, policy->allows_network);
    for (size_t i = 0; result == 0 && i < COUNT_OF(denials); i++) {
        result = deny(filter, denials[i]);
    }
    if (result == 0) {
        result = seccomp_load(filter);
    }
    seccomp_release(filter);
    return result == 0 || error_set(error, -result, "cannot install a seccomp filter");
}
