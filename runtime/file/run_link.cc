// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/run_link.h"

#include <limits.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "runtime/format/run_link.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

using Kind = format::RunRequest::Kind;

// `run` may be stopped.
constexpr timeval kPatience = {10, 0};

format::RunLink run = {};
TextBuffer<PATH_MAX> out_of_run;
int kept_socket = -1;
FileIdentity kept_identity;
FileIdentity own_errors;

int Connect() {
  const long socket = Syscall(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (Failed(socket)) return -1;
  const format::RunAddress address(run.name);
  Syscall(SYS_setsockopt, socket, SOL_SOCKET, SO_SNDTIMEO, &kPatience, sizeof(kPatience));
  if (Syscall(SYS_connect, socket, &address, sizeof(address)) == 0) return static_cast<int>(socket);
  CloseFile(static_cast<int>(socket));
  return -1;
}

// The first piece is replaced by the request.
bool Send(Kind kind, iovec* pieces, size_t count, int descriptor = -1) {
  if (run.pid == 0) return false;
  format::RunRequest request = {run.request_key, kind, static_cast<uint32_t>(state.pid)};
  pieces[0] = {&request, sizeof(request)};
  msghdr message = {};
  message.msg_iov = pieces;
  message.msg_iovlen = count;
  format::PassedDescriptor passed = {.descriptor = descriptor};
  if (descriptor >= 0) passed.AttachTo(message);
  // The program may have closed the socket, and given its number to another file.
  const bool is_kept = kept_identity.Matches(FileIdentity::Of(kept_socket));
  const int socket = is_kept ? kept_socket : Connect();
  const long result = Syscall(SYS_sendmsg, socket, &message, MSG_NOSIGNAL);
  if (!is_kept) CloseFile(socket);
  return !Failed(result);
}

int ReceiveFile(int socket, char* path, size_t capacity) {
  uint64_t key = 0;
  iovec pieces[] = {{&key, sizeof(key)}, {path, capacity - 1}};
  msghdr message = {};
  message.msg_iov = pieces;
  message.msg_iovlen = 2;
  format::PassedDescriptor passed;
  passed.AttachTo(message);
  Syscall(SYS_setsockopt, socket, SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof(kPatience));
  long size = -EINTR;
  while (size == -EINTR) size = Syscall(SYS_recvmsg, socket, &message, MSG_CMSG_CLOEXEC);
  if (size <= static_cast<long>(sizeof(key)) || key != run.reply_key) {
    CloseFile(passed.descriptor);
    return -1;
  }
  path[size - sizeof(key)] = '\0';
  return passed.descriptor;
}

void SayThroughRun(iovec* pieces, size_t count) { Send(Kind::kSay, pieces, count); }

// A filter may kill a process that opens a socket, so under one that waits until there is need.
bool HasSeccompFilter() CALLSPAN_LOCKED { return *ReadStatusField("\nSeccomp:\t") != '0'; }

// Returns whether it has connected.
bool OpenLink(char* const* environment) CALLSPAN_LOCKED {
  const char* text = FindVariable(environment, format::InfoOf(format::Variable::kRunLink).name);
  if (text == nullptr) return false;
  run = {TakeNumber(&text), TakeNumber(&text), TakeNumber(&text),
         TakeNumber(&text), TakeNumber(&text), TakeNumber(&text)};
  if (*text == ' ') out_of_run.Add(text + 1);
  const int socket = HasSeccompFilter() ? -1 : Connect();
  if (socket < 0) return false;
  kept_socket = MoveToHighDescriptor(socket);
  kept_identity = FileIdentity::Of(kept_socket);
  return true;
}

}  // namespace

void LinkToRun(char* const* environment) {
  // A descriptor that closes at exec was not inherited.
  if (Syscall(SYS_fcntl, STDERR_FILENO, F_GETFD) == 0) own_errors = FileIdentity::Of(STDERR_FILENO);
  // Descriptor 2 may have been taken before the runtime was loaded, or before an exec.
  if (OpenLink(environment)) own_errors = {run.error_device, run.error_inode};
  SetStandardError(own_errors, SayThroughRun);
}

void LinkToVisitor(char* const* settings) {
  OpenLink(settings);
  SetStandardError({}, SayThroughRun);
}

void UnlinkFromVisitor() {
  if (kept_identity.Matches(FileIdentity::Of(kept_socket))) CloseFile(kept_socket);
  kept_identity = {};
  run = {};
  out_of_run.Truncate(0);
  SetStandardError(own_errors, SayThroughRun);
}

bool RecordsForRun() {
  const select::Text out = state.options.value(format::Variable::kOut);
  return run.pid != 0 && out.size == out_of_run.size() &&
         memcmp(out.data, out_of_run.c_str(), out.size) == 0;
}

bool IsChildOfRun() { return static_cast<uint64_t>(Syscall(SYS_getppid)) == run.pid; }

int AskRunForFile(char* path, size_t capacity) {
  // Forks share the kept socket, so each reply needs a way of its own.
  int ends[2] = {-1, -1};
  if (Syscall(SYS_socketpair, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return -1;
  iovec request;
  const bool sent = Send(Kind::kCreateFile, &request, 1, ends[1]);
  CloseFile(ends[1]);
  const int file = sent ? ReceiveFile(ends[0], path, capacity) : -1;
  CloseFile(ends[0]);
  return file;
}

void TellRunOfNoFile() {
  iovec request;
  Send(Kind::kUnrecorded, &request, 1);
}

}  // namespace callspan::runtime
