// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PROFILE_FUNCTION_H_
#define CALLSPAN_TOOLS_PROFILE_FUNCTION_H_

#include <cstdint>
#include <string>

#include "tools/profile/ids.h"

namespace callspan {

// All strings but `file` and `module` are valid UTF-8.
struct Function {
  std::string name = {};       // Short, such as "db::get"; not unique.
  std::string label = {};      // The name with enough added to be unique, for text and viewers.
  std::string signature = {};  // Demangled in full.
  std::string symbol = {};
  std::string module = {};    // A path; empty if none.
  std::string build_id = {};  // Of the module, in hexadecimal.
  std::string file = {};      // Empty if unknown.
  uint32_t line = 0;          // Zero if unknown.
  uint64_t address = 0;       // As in the module's symbol table; zero if unknown.
  bool is_span = false;       // Named by the program through the API.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_FUNCTION_H_
