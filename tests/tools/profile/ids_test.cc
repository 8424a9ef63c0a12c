// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <type_traits>

#include "tools/profile/path_table.h"
#include "tools/profile/profile.h"

namespace callspan::test {
namespace {

template <typename Id>
concept IndexesFunctions = requires(const Profile& profile, Id id) { profile.functions[id]; };

static_assert(IndexesFunctions<FunctionId> && !IndexesFunctions<NodeId> &&
              !IndexesFunctions<StatementId>);
static_assert(!std::is_convertible_v<NodeId, PathId> &&
              !std::is_convertible_v<uint32_t, FunctionId>);

TEST(PathTableTest, APathIsItsParentItsFunctionAndAtTheTopItsGroup) {
  PathTable<PathId> paths;
  const FunctionId function{7};
  const PathId top = paths.Child(kNoPath, function);
  const PathId inner = paths.Child(top, function);
  EXPECT_EQ(paths.Child(kNoPath, function), top);
  EXPECT_EQ(paths.Child(top, function), inner);
  EXPECT_EQ(paths.steps()[inner].parent, top);
  EXPECT_EQ(paths.size(), 2);
  EXPECT_EQ(paths.Child(kNoPath, function, 1), 2);
}

}  // namespace
}  // namespace callspan::test
