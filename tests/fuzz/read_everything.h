// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_FUZZ_READ_EVERYTHING_H_
#define CALLSPAN_TESTS_FUZZ_READ_EVERYTHING_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"

namespace callspan::test {

// Loads the bytes as a recording, takes it through the views, streams its timeline and merges it.
// Aborts if what comes out breaks a promise that holds for any input.
absl::StatusOr<Profile> ReadEverything(std::string_view bytes);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_FUZZ_READ_EVERYTHING_H_
