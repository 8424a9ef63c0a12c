// SPDX-License-Identifier: Apache-2.0
// The words for the values of an enum, as users type and read them.
#ifndef CALLSPAN_TOOLS_PROFILE_NAMED_H_
#define CALLSPAN_TOOLS_PROFILE_NAMED_H_

#include <algorithm>
#include <cstddef>

namespace callspan {

template <typename Value>
struct Named {
  const char* name;
  Value value;
};

// `value` must be in the table.
template <typename Value, size_t Size>
const char* NameIn(const Named<Value> (&table)[Size], Value value) {
  return std::ranges::find(table, value, &Named<Value>::value)->name;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_NAMED_H_
