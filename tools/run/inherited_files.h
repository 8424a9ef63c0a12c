// SPDX-License-Identifier: Apache-2.0
// A pipe ends, and a lock is freed, only when its last descriptor closes. So `callspan run` gives
// up its copies of the descriptors that it passed to the program.
#ifndef CALLSPAN_TOOLS_RUN_INHERITED_FILES_H_
#define CALLSPAN_TOOLS_RUN_INHERITED_FILES_H_

#include <sys/types.h>

#include <vector>

namespace callspan {

// Empty if the process may not be inspected.
std::vector<int> OpenDescriptors(pid_t pid);

// Closes all that the program inherited but the standard error, which `run` needs for its messages.
void ReleaseInheritedFiles();

// Gives up the standard error too, if it is a pipe or socket that the program has closed.
class ErrorStreamWatch {
 public:
  explicit ErrorStreamWatch(pid_t program);

  // While this holds, Check is to be called a few times a second.
  bool active() const { return inode_ != 0; }
  void Check();

 private:
  bool ProgramHolds(int descriptor) const;

  pid_t program_;
  ino_t inode_ = 0;
  bool was_closed_ = false;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_INHERITED_FILES_H_
