// SPDX-License-Identifier: Apache-2.0
// What was lost, repaired or left out. Imperfect data is counted here instead of failing.
#ifndef CALLSPAN_TOOLS_RECORDING_WARNINGS_H_
#define CALLSPAN_TOOLS_RECORDING_WARNINGS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/recording/warning_codes.h"

namespace callspan {

struct Warning {
  std::string code;  // Text, since a newer runtime may record a code that is not in the table.
  uint64_t count;
  std::string message;

  bool Is(WarningCode known) const { return code == CodeText(known); }
};

// The message and the count, safe for a terminal.
std::string WarningText(const Warning& warning);

class Warnings {
 public:
  // The counts of a repeated warning add up.
  void Add(WarningCode code, const std::string& message) { Add({CodeText(code), 1, message}); }
  void Add(const Warning& warning);
  // `problem` completes "PATH is damaged: ". Finding it again changes nothing.
  void AddDamage(const std::string& path, const std::string& problem);

  const std::vector<Warning>& all() const { return all_; }
  bool damaged() const { return damaged_; }

 private:
  Warning& Find(const std::string& code, const std::string& message);

  std::vector<Warning> all_;
  std::map<std::string, size_t> positions_;
  bool damaged_ = false;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_WARNINGS_H_
