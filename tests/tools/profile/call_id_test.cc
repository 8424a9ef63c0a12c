// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/call_id.h"

#include <gtest/gtest.h>

namespace callspan::test {
namespace {

TEST(CallIdTest, ParsesWhatItPrints) {
  for (const CallId id : {CallId{0, 1, 0, 7}, CallId{3, 2, uint64_t{1} << 40, 1}})
    EXPECT_EQ(CallId::Parse(id.ToString()), id);
  for (const char* text : {"", "1.2", "1.2.x", "1.2.3.4.5", "-1.2.3"})
    EXPECT_EQ(CallId::Parse(text), std::nullopt) << text;
}

}  // namespace
}  // namespace callspan::test
