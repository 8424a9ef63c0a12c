// SPDX-License-Identifier: Apache-2.0
// Tells constructors and destructors by their names.
#ifndef CALLSPAN_TOOLS_PROFILE_SPECIAL_MEMBERS_H_
#define CALLSPAN_TOOLS_PROFILE_SPECIAL_MEMBERS_H_

#include "absl/strings/string_view.h"

namespace callspan {

// `name` is as Function::name.
bool IsConstructorOrDestructor(absl::string_view name);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_SPECIAL_MEMBERS_H_
