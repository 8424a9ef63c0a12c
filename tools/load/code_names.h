// SPDX-License-Identifier: Apache-2.0
// Names for the code addresses in a recording: those that it embeds, or else from the binaries.
#ifndef CALLSPAN_TOOLS_LOAD_CODE_NAMES_H_
#define CALLSPAN_TOOLS_LOAD_CODE_NAMES_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "tools/profile/function.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/records.h"
#include "tools/symbols/code_location.h"
#include "tools/symbols/source_files.h"
#include "tools/symbols/symbolizer.h"

namespace callspan {

// The binaries that have been opened, shared by all processes.
class Binaries {
 public:
  absl::StatusOr<CodeLocation> Lookup(const RecordedModule& module, uint64_t ran_realtime_ns,
                                      uint64_t address);
  // Only after a Lookup in the module has succeeded.
  bool LacksSplitUnits(const RecordedModule& module) const;

 private:
  struct Binary {
    absl::StatusOr<Symbolizer> symbolizer;
    std::map<uint64_t, CodeLocation> locations = {};
  };

  // By path and build id.
  std::map<std::pair<std::string, std::string>, Binary> binaries_;
};

class CodeNames {
 public:
  // All three must outlive this.
  CodeNames(const ProcessReader& reader, const Records& records, Binaries& binaries);

  // Where the binary is gone, it warns and makes a name of the address.
  const CodeLocation& Lookup(uint32_t module, uint64_t address);
  // With the symbol, file and line that its front end could not record.
  Function Describe(const RecordedFunction& recorded);
  Function Describe(uint32_t module, const SourceFrame& frame) const;
  SourceStamp Stamp(uint32_t module, const std::string& file) const;

  // The payload of a kSymbols chunk with all that the process needs and does not yet embed; empty
  // if that is nothing.
  std::string SymbolsToEmbed();

 private:
  using CodeAddress = std::pair<uint32_t, uint64_t>;
  using SourceFile = std::pair<uint32_t, std::string>;

  absl::StatusOr<const CodeLocation*> Find(uint32_t module, uint64_t address);
  const RecordedModule& ModuleOf(uint32_t id) const;

  const ProcessReader& reader_;
  const Records& records_;
  Binaries& binaries_;
  std::map<CodeAddress, CodeLocation> locations_;
  std::map<CodeAddress, CodeLocation> made_up_;
  std::map<SourceFile, SourceStamp> stamps_;
  std::set<uint32_t> lacking_modules_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_CODE_NAMES_H_
