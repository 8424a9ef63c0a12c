// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/output_path.h"

#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "runtime/file/run_link.h"
#include "runtime/format/file.h"
#include "runtime/format/file_start.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

using Path = TextBuffer<PATH_MAX>;

// Results of TryCreate beside descriptors and errors.
constexpr int kTaken = -5000;
constexpr int kForeignLink = -5001;
constexpr int kNotRegular = -5002;
constexpr int kOtherRoot = -5003;

// Static, since a forked child creates its file on whatever stack its first call has.
Path directory;
Path pattern;  // Empty for the default name.
Path path;
Path scratch;
char link_target[PATH_MAX];
bool names_directory = false;
FileIdentity root;  // The directory in which `pattern` has its meaning.

// Returns whether the name holds the pid.
bool ExpandPattern(const format::Process& process) {
  bool has_pid = false;
  path.Truncate(0);
  if (pattern.c_str()[0] != '/') path.Add(directory.c_str());
  for (const char* c = pattern.c_str(); *c != '\0'; ++c) {
    if (*c != '%' || c[1] == '\0') {
      path.Add(*c);
    } else if (*++c == 'p') {
      path.AddNumber(process.pid);
      has_pid = true;
    } else if (*c == 'h') {
      path.Add(process.host);
    } else if (*c == 'r') {
      path.AddNumber(Max(process.rank, 0));
    } else {
      path.Add(*c);
    }
  }
  return has_pid;
}

size_t LastIndexOf(const Path& text, char wanted) {
  size_t index = text.size();
  while (index > 0 && text.c_str()[index] != wanted) --index;
  return index;
}

long StatusOf(const char* name, struct stat* status) {
  return Syscall(SYS_newfstatat, AT_FDCWD, name, status, AT_SYMLINK_NOFOLLOW);
}

bool IsTrusted(const struct stat& status) {
  return status.st_uid == 0 || status.st_uid == static_cast<uid_t>(Syscall(SYS_geteuid));
}

// Follows the user's own links, and no one else's. Leaves `name` naming what is not a link.
int PrepareName(Path& name, bool make_directories) {
  constexpr int kMaxLinks = 16;
  int links = 0;
  for (size_t end = 1; end <= name.size(); ++end) {
    const bool last = end == name.size();
    if (!last && name.c_str()[end] != '/') continue;
    scratch.Truncate(0).Add(name.c_str(), end);
    struct stat status{};
    if (Failed(StatusOf(scratch.c_str(), &status))) {
      if (!last && make_directories) Syscall(SYS_mkdirat, AT_FDCWD, scratch.c_str(), 0777);
    } else if (S_ISLNK(status.st_mode)) {
      if (!IsTrusted(status)) return kForeignLink;
      if (++links > kMaxLinks) return -ELOOP;
      const long size = Syscall(SYS_readlinkat, AT_FDCWD, scratch.c_str(), link_target, PATH_MAX);
      if (size <= 0) return static_cast<int>(size);
      scratch.Truncate(link_target[0] == '/' ? 0 : LastIndexOf(scratch, '/') + 1);
      scratch.Add(link_target, size).Add(name.c_str() + end);
      name = scratch;
      end = 0;
    } else if (last && !S_ISREG(status.st_mode)) {
      return S_ISDIR(status.st_mode) ? -EISDIR : kNotRegular;
    }
  }
  return name.full() ? -ENAMETOOLONG : 0;
}

// A process that has called exec no longer holds its file's lock.
bool IsOfThisRunOrAlive(int descriptor, const format::Process& process) {
  static format::FileStart old;
  if (Syscall(SYS_pread64, descriptor, &old, sizeof(old), 0) != sizeof(old) || !old.IsRecording()) {
    return false;
  }
  if (old.process.run_id == process.run_id) return true;
  if (memcmp(old.process.host, process.host, sizeof(process.host)) != 0) return false;
  const TaskStat stat = ReadProcessStat(static_cast<int>(old.process.pid));
  return stat.state != '\0' && stat.state != 'Z' && stat.birth == old.process.birth;
}

// An old file is unlinked, not truncated, since a reader may have it mapped. The lock settles
// races between processes that start together.
int TryCreate(const format::Process& process, bool may_replace) {
  const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NOCTTY | (may_replace ? 0 : O_EXCL);
  for (int attempt = 0; attempt < 8; ++attempt) {
    const int descriptor = OpenFile(path.c_str(), flags, 0644);
    if (descriptor < 0) return descriptor == -EEXIST ? kTaken : descriptor;
    const bool held = Syscall(SYS_flock, descriptor, LOCK_EX | LOCK_NB) == -EWOULDBLOCK;
    struct stat status{};
    Syscall(SYS_fstat, descriptor, &status);
    const bool fresh = status.st_size == 0 && status.st_nlink == 1 &&
                       (attempt > 0 || !may_replace || IsTrusted(status));
    if (!held && fresh) return descriptor;
    long result = 0;
    if (held || IsOfThisRunOrAlive(descriptor, process)) {
      result = kTaken;
    } else if (status.st_nlink != 0) {
      result = Syscall(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
    }
    CloseFile(descriptor);
    if (result != 0) return static_cast<int>(result);
  }
  return kTaken;
}

int CreateFirstFreeNumber(const format::Process& process) {
  int result = kTaken;
  for (uint64_t number = 1; result == kTaken; ++number) {
    path.Truncate(0)
        .Add(directory.c_str())
        .Add(format::kFilePrefix)
        .AddNumber(number)
        .Add(format::kFileExtension);
    result = TryCreate(process, false);
  }
  // Forked children name their files after this one.
  for (const char* c = path.c_str() + directory.size(); *c != '\0'; ++c) pattern.Add(*c);
  return result;
}

// Puts the pid, and then a count too, before the extension.
int CreateBesideTaken(const format::Process& process) {
  const size_t dot = LastIndexOf(path, '.');
  const size_t stem = dot > LastIndexOf(path, '/') + 1 ? dot : path.size();
  scratch = path;
  int result = kTaken;
  for (uint64_t count = 1; result == kTaken && !path.full(); ++count) {
    path.Truncate(stem).Add('.').AddNumber(process.pid);
    if (count > 1) path.Add('-').AddNumber(count);
    path.Add(scratch.c_str() + stem);
    result = TryCreate(process, false);
  }
  return result;
}

int CreateByName(const format::Process& process, bool make_directories) {
  if (pattern.size() == 0) return CreateFirstFreeNumber(process);
  // Pids come again, above all in containers, so a name with one replaces nothing.
  const bool may_replace = !ExpandPattern(process);
  if (!root.Matches(FileIdentity::Of("/"))) return kOtherRoot;
  int result = PrepareName(path, make_directories);
  if (result == 0) result = TryCreate(process, may_replace);
  return result == kTaken ? CreateBesideTaken(process) : result;
}

int CreateForRun(const format::Process& process) {
  const int result = CreateByName(process, false);
  if (result >= 0) return result;
  if (const int given = AskRunForFile(link_target, PATH_MAX); given >= 0) {
    path.Truncate(0).Add(link_target);
    return given;
  }
  // `run` may be on another host, whose folder this one lacks.
  const bool forked = (process.flags & format::kForked) != 0;
  return result == -ENOENT && !forked ? CreateByName(process, true) : result;
}

const char* ReasonFor(int result) {
  if (result == kOtherRoot) return "the process has changed its root directory";
  if (result == kForeignLink) return "the path goes through another user's symbolic link";
  if (result == kNotRegular) return "it is not a regular file";
  return ErrorText(result == kTaken ? -EEXIST : result);
}

}  // namespace

void ResolveOutputPattern() {
  root = FileIdentity::Of("/");
  const bool known = Syscall(SYS_getcwd, link_target, PATH_MAX) > 0 && link_target[0] == '/';
  directory.Truncate(0).Add(known ? link_target : ".").Add('/');
  const select::Text out = state.options.value(format::Variable::kOut);
  pattern.Truncate(0).Add(out.data, out.size);
  names_directory = out.back() == '/';
  if (names_directory) pattern.Add(format::kFileInDirectory);
}

int CreateOutputFile(const format::Process& process) {
  const int result =
      RecordsForRun() ? CreateForRun(process) : CreateByName(process, names_directory);
  if (result >= 0) return result;
  Say({"cannot write ", path.c_str(), ": ", ReasonFor(result),
       (process.flags & format::kForked) != 0 && !RecordsForRun()
           ? ". Use `callspan run`, which creates the files of such children. This one runs "
             "unrecorded."
           : ". Set CALLSPAN_OUT to a file that you can write. The program runs unrecorded."});
  return -1;
}

int OpenFileForCopy(const char* name) {
  static Path resolved;
  resolved.Truncate(0).Add(name[0] == '/' ? "" : "./").Add(name);
  const int result = PrepareName(resolved, false);
  if (result == kForeignLink) return -EACCES;
  if (result == kNotRegular) return -EINVAL;
  if (result != 0) return result;
  return OpenFile(resolved.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0644);
}

const char* OutputPath() { return path.c_str(); }

}  // namespace callspan::runtime
