// SPDX-License-Identifier: Apache-2.0
// The functions of <callspan/callspan.h>: each passes the call on to the runtime, if there is one.
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/include/callspan/callspan.h"
#include "runtime/os/arch.h"
#include "runtime/stub/module.h"

namespace {

using callspan::abi::Runtime;
using callspan::stub::ErrnoKeeper;
using callspan::stub::RequireRuntime;

const Runtime* KnownRuntime() {
  return callspan::runtime::LoadShared(callspan::stub::module.runtime);
}

// Runs `command ARGUMENTS... PATH` and waits for it.
int RunOnFile(const char* command, const char* const* arguments, const char* path) {
  constexpr size_t kMaxArguments = 64;
  const char* words[kMaxArguments + 3] = {command};
  size_t count = 1;
  for (; *arguments != nullptr; ++arguments) {
    if (count > kMaxArguments) return E2BIG;
    words[count++] = *arguments;
  }
  words[count] = path;
  // The command must not be recorded as a part of this run.
  static char off[] = "CALLSPAN_MODE=off";
  size_t size = 0;
  while (environ != nullptr && environ[size] != nullptr) ++size;
  auto** variables = static_cast<char**>(__builtin_alloca((size + 2) * sizeof(char*)));
  char** end = variables;
  for (size_t i = 0; i < size; ++i) {
    if (strncmp(environ[i], off, strlen("CALLSPAN_")) != 0) *end++ = environ[i];
  }
  end[0] = off;
  end[1] = nullptr;
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command, nullptr, nullptr, const_cast<char**>(words), variables);
  if (error != 0) return error;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return errno;
  }
  return status == 0 ? 0 : EIO;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names of a C interface.

int callspan_configure(const char* const* settings) {
  const ErrnoKeeper keeper;
  const Runtime* runtime = RequireRuntime();
  return runtime != nullptr ? runtime->configure(settings) : ENODATA;
}

int callspan_start() {
  const ErrnoKeeper keeper;
  const Runtime* runtime = RequireRuntime();
  return runtime != nullptr ? runtime->start() : ENODATA;
}

int callspan_stop() { return KnownRuntime() != nullptr ? KnownRuntime()->stop() : ENODATA; }

int callspan_is_recording() {
  return KnownRuntime() != nullptr ? KnownRuntime()->is_recording() : 0;
}

int callspan_save(const char* path) {
  return KnownRuntime() != nullptr ? KnownRuntime()->save(path) : ENODATA;
}

int callspan_drop() { return KnownRuntime() != nullptr ? KnownRuntime()->drop() : ENODATA; }

callspan_span callspan_span_begin(const char* name) { return callspan_scope_begin_(name, 0); }

callspan_span callspan_scope_begin_(const char* name, uintptr_t scope) {
  return KnownRuntime() != nullptr ? KnownRuntime()->span_begin(name, scope) : 0;
}

void callspan_span_end(callspan_span span) {
  if (KnownRuntime() != nullptr) KnownRuntime()->span_end(span);
}

callspan_task callspan_task_begin(const char* name) {
  return KnownRuntime() != nullptr ? KnownRuntime()->task_begin(name) : 0;
}

void callspan_task_enter(callspan_task task) {
  if (task != 0 && KnownRuntime() != nullptr) KnownRuntime()->task_enter(task);
}

void callspan_task_leave(callspan_task task) {
  if (task != 0 && KnownRuntime() != nullptr) KnownRuntime()->task_leave(task);
}

void callspan_task_end(callspan_task task) {
  if (task != 0 && KnownRuntime() != nullptr) KnownRuntime()->task_end(task);
}

callspan_task callspan_task_current() {
  return KnownRuntime() != nullptr ? KnownRuntime()->task_current() : 0;
}

void callspan_marker(const char* text) {
  if (KnownRuntime() != nullptr) KnownRuntime()->marker(text);
}

void callspan_label_session(const char* text) {
  if (KnownRuntime() != nullptr) KnownRuntime()->label_session(text);
}

int callspan_visit_functions(callspan_visitor* visit, void* context) {
  return KnownRuntime() != nullptr ? KnownRuntime()->visit_functions(visit, context) : ENODATA;
}

int callspan_run_command(const char* command, const char* const* arguments) {
  if (command == nullptr || arguments == nullptr) return EINVAL;
  if (KnownRuntime() == nullptr) return ENODATA;
  const ErrnoKeeper keeper;
  char directory[] = P_tmpdir "/callspan-XXXXXX";
  if (mkdtemp(directory) == nullptr) return errno;
  char path[sizeof(directory) + sizeof("/saved.cspan")];
  snprintf(path, sizeof(path), "%s/saved.cspan", directory);
  int result = callspan_save(path);
  if (result == 0) {
    fflush(stdout);
    result = RunOnFile(command, arguments, path);
  }
  unlink(path);
  rmdir(directory);
  return result;
}

// NOLINTEND(readability-identifier-naming)
