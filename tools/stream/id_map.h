// SPDX-License-Identifier: Apache-2.0
// From the function ids that one process recorded to the ids of a profile.
#ifndef CALLSPAN_TOOLS_STREAM_ID_MAP_H_
#define CALLSPAN_TOOLS_STREAM_ID_MAP_H_

#include <cstdint>
#include <map>
#include <vector>

#include "tools/profile/ids.h"

namespace callspan {

template <IsId Id>
class IdMap {
 public:
  void Set(uint32_t recorded, Id id) {
    // Only functions that ran have records, so recorded ids may be far above their number.
    if (recorded >= dense_.size() && recorded > 64 * ++count_ + 1024) {
      sparse_[recorded] = id;
      return;
    }
    if (recorded >= dense_.size()) dense_.resize(recorded + size_t{1}, kNoId<Id>);
    for (; !sparse_.empty() && sparse_.begin()->first <= recorded; sparse_.erase(sparse_.begin())) {
      dense_[sparse_.begin()->first] = sparse_.begin()->second;
    }
    dense_[recorded] = id;
  }

  // kNoId if it was never set.
  Id Get(uint64_t recorded) const {
    return recorded < dense_.size() ? dense_[recorded] : GetSparse(recorded);
  }

 private:
  [[gnu::noinline]] Id GetSparse(uint64_t recorded) const {
    const auto found = sparse_.find(recorded);
    return found == sparse_.end() ? kNoId<Id> : found->second;
  }

  size_t count_ = 0;
  std::vector<Id> dense_;
  std::map<uint64_t, Id> sparse_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_ID_MAP_H_
