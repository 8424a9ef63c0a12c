// SPDX-License-Identifier: Apache-2.0
#include "tools/live/file_mappings.h"

#include <fstream>
#include <sstream>

#include "tools/live/live_process.h"
#include "tools/recording/proc_files.h"

namespace callspan {

std::vector<FileMapping> FileMappingsOf(uint32_t pid) {
  std::vector<FileMapping> mappings;
  std::ifstream maps(ProcPath(ThreadWithMemory(pid), "maps"));
  for (std::string line; std::getline(maps, line);) {
    const size_t slash = line.find('/');
    if (slash == std::string::npos) continue;
    uint64_t address = 0;
    std::string end;
    std::string rights;
    uint64_t offset = 0;
    if (std::istringstream(line) >> std::hex >> address >> end >> rights >> offset)
      mappings.push_back({address, offset, rights.ends_with('p'), line.substr(slash)});
  }
  return mappings;
}

}  // namespace callspan
