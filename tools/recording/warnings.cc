// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/warnings.h"

#include "tools/base/text.h"
#include "tools/base/units.h"

namespace callspan {

std::string WarningText(const Warning& warning) {
  return Printable(warning.message) +
         (warning.count > 1 ? " (" + FormatCount(warning.count) + " times)" : "");
}

void Warnings::Add(const Warning& warning) {
  Find(warning.code, warning.message).count += warning.count;
}

void Warnings::AddDamage(const std::string& path, const std::string& problem) {
  Find(CodeText(WarningCode::kDamaged),
       path + " is damaged: " + problem + "; only the readable part is used")
      .count = 1;
}

Warning& Warnings::Find(const std::string& code, const std::string& message) {
  const auto [position, added] = positions_.try_emplace(code + '\0' + message, all_.size());
  if (added) all_.push_back({code, 0, message});
  damaged_ |= code == CodeText(WarningCode::kDamaged);
  return all_[position->second];
}

}  // namespace callspan
