// SPDX-License-Identifier: Apache-2.0
// The command's end of runtime/abi/mailbox.h. Each write leaves a state that the runtime undoes by
// itself once the lease has run out.
#ifndef CALLSPAN_TOOLS_ATTACH_REMOTE_MAILBOX_H_
#define CALLSPAN_TOOLS_ATTACH_REMOTE_MAILBOX_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "runtime/abi/mailbox.h"
#include "tools/attach/target.h"

namespace callspan::attach {

class RemoteMailbox {
 public:
  // Nothing if the process has no runtime that can be asked.
  static std::optional<RemoteMailbox> Find(const Target& target);

  // Nothing once the process has ended, or called exec.
  std::optional<abi::Mailbox> Look() const { return target_->Read<abi::Mailbox>(address_); }

  bool HasProbes() const;

  // Asks for a visit. `settings` is as abi::Mailbox describes them.
  absl::Status Post(uint64_t id, const std::string& settings);
  void RenewLease();

  // Takes the request back. Also knocks, since the process may call no function that is recorded.
  void Withdraw(bool knocks);

 private:
  RemoteMailbox(const Target& target, uint64_t address, const abi::Mailbox& mailbox);

  template <typename Value>
  void Set(size_t offset, Value value) const {
    target_->Write(request_ + offset, &value, sizeof(value));
  }

  std::vector<abi::RecordRange> Ranges() const;
  std::vector<abi::ProbeRecord> RecordsIn(const abi::RecordRange& range) const;
  absl::Status BeginKnocking();
  void Knock();

  const Target* target_;
  uint64_t address_;
  uint64_t request_;
  uint64_t settings_;
  int64_t clock_offset_ns_;    // From this process's CLOCK_MONOTONIC to the target's.
  uint64_t lease_end_ns_ = 0;  // On this process's.
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_REMOTE_MAILBOX_H_
