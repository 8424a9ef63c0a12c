// SPDX-License-Identifier: Apache-2.0
// The process that is to be recorded, and its memory. Opening that takes a debugger's rights, so
// the kernel decides who may attach.
#ifndef CALLSPAN_TOOLS_ATTACH_TARGET_H_
#define CALLSPAN_TOOLS_ATTACH_TARGET_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace callspan::attach {

class Target {
 public:
  // `id` may be that of any of its threads. An error names the cause and the remedy.
  static absl::StatusOr<std::unique_ptr<Target>> Open(uint32_t id);

  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  uint32_t pid() const { return pid_; }
  bool IsAlive() const;

  // Whether it has a seccomp filter that this process lacks, which may kill it at a system call.
  bool HasOwnFilter() const;

  // Keeps other commands from writing to it. False if one does.
  bool Lock() const;

  // These fail once it has ended or called exec, and can reach no later process of the same pid.
  bool Read(uint64_t address, void* bytes, size_t size) const;
  bool Write(uint64_t address, const void* bytes, size_t size) const;

  template <typename Value>
  std::optional<Value> Read(uint64_t address) const {
    Value value = {};
    return Read(address, &value, sizeof(value)) ? std::optional(value) : std::nullopt;
  }

 private:
  Target(uint32_t pid, int memory);

  const uint32_t pid_;
  const int memory_;
  const uint64_t birth_;
};

// What decides whether this process may debug another.
struct DebugRights {
  bool is_root = false;
  bool has_capability = false;  // CAP_SYS_PTRACE.
  bool is_same_user = true;
  bool is_dumpable = true;
  int yama_scope = 0;
};

// The cause and the remedy, for a process whose memory the kernel has refused.
std::string WhyDebuggingIsRefused(const DebugRights& rights);

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_TARGET_H_
