// SPDX-License-Identifier: Apache-2.0
// The files that a running process has mapped.
#ifndef CALLSPAN_TOOLS_LIVE_FILE_MAPPINGS_H_
#define CALLSPAN_TOOLS_LIVE_FILE_MAPPINGS_H_

#include <cstdint>
#include <string>
#include <vector>

namespace callspan {

struct FileMapping {
  uint64_t address;
  uint64_t file_offset;
  bool is_private;
  std::string path;
};

// By address. Empty if the process may not be inspected.
std::vector<FileMapping> FileMappingsOf(uint32_t pid);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LIVE_FILE_MAPPINGS_H_
