// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/text.h"

#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "runtime/os/exclusion.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

FileIdentity standard_error;
LineSink* other_sink = nullptr;

// Takes back the signal that a failed write raised, unless the program already had one waiting.
void DiscardRaisedSignal(int signal, uint64_t pending_before) {
  const uint64_t mask = uint64_t{1} << (signal - 1);
  const timespec no_wait{};
  if ((pending_before & mask) == 0) {
    Syscall(SYS_rt_sigtimedwait, &mask, nullptr, &no_wait, sizeof(mask));
  }
}

}  // namespace

uint64_t TakeNumber(const char** text) {
  while (**text == ' ' || **text == '\t') ++*text;
  uint64_t value = 0;
  for (; **text >= '0' && **text <= '9'; ++*text) value = value * 10 + (**text - '0');
  return value;
}

const char* FindVariable(char* const* environment, const char* name) {
  const size_t size = strlen(name);
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (strncmp(*environment, name, size) == 0 && (*environment)[size] == '=') {
      return *environment + size + 1;
    }
  }
  return nullptr;
}

void SetStandardError(const FileIdentity& file, LineSink* elsewhere) {
  standard_error = file;
  other_sink = elsewhere;
}

void Say(std::initializer_list<const char*> parts) {
  constexpr size_t kMaxParts = 8;
  iovec pieces[kMaxParts + 2];
  size_t count = 0;
  const auto add = [&](const char* text) {
    pieces[count++] = {const_cast<char*>(text), strlen(text)};
  };
  add("callspan: ");
  for (const char* part : parts) {
    if (count <= kMaxParts) add(part);
  }

  const SignalBlock block;
  if (other_sink != nullptr && !standard_error.Matches(FileIdentity::Of(STDERR_FILENO))) {
    return other_sink(pieces, count);
  }
  add("\n");
  uint64_t pending = 0;
  Syscall(SYS_rt_sigpending, &pending, sizeof(pending));
  const long result = Syscall(SYS_writev, STDERR_FILENO, pieces, count);
  if (result == -EPIPE) DiscardRaisedSignal(SIGPIPE, pending);
  if (result == -EFBIG) DiscardRaisedSignal(SIGXFSZ, pending);
}

}  // namespace callspan::runtime
