// SPDX-License-Identifier: Apache-2.0
// The words that the current function's probes hand over: see runtime/abi/values.h.
#ifndef CALLSPAN_GCC_PLUGIN_VALUE_WORDS_H_
#define CALLSPAN_GCC_PLUGIN_VALUE_WORDS_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

struct ValueWord {
  // Adds what computes it to `statements`, and returns it as 64 bits.
  tree Build(gimple_seq* statements) const;

  tree source;  // Null if it is not known.
  policy::ValueShape shape;
  unsigned index;  // In its value.
};

// What a probe records beside the call; nothing if `record` is empty.
struct ValueProbe {
  std::string record = {};
  std::vector<ValueWord> words = {};
};

// The signature is empty if the function has no values.
ValueProbe ArgumentsProbe(const std::string& signature, const std::string& record);
ValueProbe ResultProbe(const std::string& signature, const std::string& record, gimple* exit);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_VALUE_WORDS_H_
