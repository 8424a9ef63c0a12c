// SPDX-License-Identifier: Apache-2.0
// Decides which functions get probes. The decision is made before optimisation, and travels as an
// attribute, which clones and parts inherit, and which LTO carries to the link.
#ifndef CALLSPAN_GCC_PLUGIN_FUNCTION_FILTER_H_
#define CALLSPAN_GCC_PLUGIN_FUNCTION_FILTER_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

// What a chosen function was in the source.
struct SourceFunction {
  std::string symbol;
  std::string file;
  uint32_t line;
  // Names its record among objects. Empty if no other object can hold a copy of the function.
  std::string shared_name;
  bool is_cxx;
  std::string signature;  // Empty unless it can record values.
};

// Absolute, unless -ffile-prefix-map asks otherwise.
std::string PathOf(const char* file);

bool IsChosen(tree function, policy::BuildSelection& selection);
bool WantsLines(tree function, policy::BuildSelection& selection);

// Decides for every function of the translation unit.
void ChooseFunctions(policy::BuildSelection& selection);

// Nothing if the function gets no probes.
std::optional<SourceFunction> SourceOf(tree function);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_FUNCTION_FILTER_H_
