// SPDX-License-Identifier: Apache-2.0
// What was lost, repaired or left out. Imperfect data is counted here instead of failing.
#ifndef CALLSPAN_TOOLS_RECORDING_WARNINGS_H_
#define CALLSPAN_TOOLS_RECORDING_WARNINGS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace callspan {

inline constexpr char kDamagedCode[] = "damaged";

struct Warning {
  std::string code;
  uint64_t count;
  std::string message;
};

// The message and the count, safe for a terminal.
std::string WarningText(const Warning& warning);

class Warnings {
 public:
  // The counts of a repeated warning add up.
  void Add(const std::string& code, const std::string& message, uint64_t count = 1);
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
