// SPDX-License-Identifier: Apache-2.0
// The values of calls as the timeline has them. They are decoded only for the calls that are shown.
#ifndef CALLSPAN_TOOLS_STREAM_RECORDED_VALUES_H_
#define CALLSPAN_TOOLS_STREAM_RECORDED_VALUES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "runtime/format/values.h"
#include "tools/stream/call_values.h"

namespace callspan {

struct Signature {
  struct Part {
    format::ValueShape shape = {format::ValueType::kNone, '0', format::kByValue};
    std::string name = {};
    std::map<uint64_t, std::string> enumerators = {};
  };

  // Takes any text; see runtime/format/values.h.
  static Signature Parse(absl::string_view text);

  Part result;
  std::vector<Part> arguments;
};

class RecordedValues {
 public:
  // Forgets the call before.
  void Begin(const Signature& signature);
  // The event holds values.
  void Add(const format::LongEvent& event);

  CallValues Decode() const;

 private:
  const Signature* signature_ = nullptr;
  std::vector<format::Unit> arguments_;
  std::vector<format::Unit> result_;
};

// None for null.
inline CallValues ValuesOf(const RecordedValues* recorded) {
  return recorded != nullptr ? recorded->Decode() : CallValues();
}

// The values of a thread's open calls, by their depth.
class OpenValues {
 public:
  void Add(size_t depth, const Signature& signature, const format::LongEvent& event);

  // Null if that call has none. Valid until the next change.
  const RecordedValues* At(size_t depth) const {
    return depth < used_ && calls_[depth].is_used ? &calls_[depth].values : nullptr;
  }

  // The innermost call has ended.
  void Close(size_t depth) {
    if (depth < used_) used_ = depth;
  }

 private:
  struct OpenCall {
    bool is_used = false;
    RecordedValues values;
  };

  std::vector<OpenCall> calls_;  // Those from `used_` on only keep their memory.
  size_t used_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_RECORDED_VALUES_H_
