// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/screen.h"

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"

namespace callspan::tui {

FunctionId FunctionLabelled(const Profile& profile, const std::string& label) {
  for (FunctionId id{}; id < profile.functions.size(); ++id) {
    if (profile.functions[id].label == label) return id;
  }
  return kNoFunction;
}

std::string FunctionDetail(const Function& function) {
  const std::string place = function.file.empty()
                                ? BaseName(function.module)
                                : absl::StrCat(BaseName(function.file), ":", function.line);
  return Printable(absl::StrCat(place, place.empty() ? "" : "  ", function.signature));
}

}  // namespace callspan::tui
