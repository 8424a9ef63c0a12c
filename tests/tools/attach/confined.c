// SPDX-License-Identifier: Apache-2.0
// `confined HOW PROGRAM...` runs a program as `nobody`, or under a seccomp filter that denies perf
// events.
#include <errno.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char** argv) {
  struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof(rules) / sizeof(rules[0]), rules};
  const int failed = strcmp(argv[1], "nobody") == 0
                         ? setgroups(0, NULL) || setgid(65534) || setuid(65534)
                         : prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
                               prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
  if (!failed && argc > 2) execv(argv[2], argv + 2);
  return 126;
}
