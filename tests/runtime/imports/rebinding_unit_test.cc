// SPDX-License-Identifier: Apache-2.0
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "runtime/imports/rebinding.h"

namespace callspan::runtime {
namespace {

long (*after_doubling)() = nullptr;
long (*after_adding)() = nullptr;
long (*after_nothing)() = nullptr;

long Doubled() { return 2 * after_doubling(); }
long PlusOne() { return after_adding() + 1; }

// Rebinding cannot be undone, so it happens in a child.
TEST(RebindingDeathTest, ReplacementsChainAndLeavePointersAlone) {
  const auto rebind = [] {
    long (*volatile before)() = reinterpret_cast<long (*)()>(dlsym(RTLD_DEFAULT, "random"));
    srandom(1);
    const long expected = 2 * before() + 1;
    {
      const Exclusive exclusive;
      ReplaceImport(ReplacementOf("random", Doubled, &after_doubling));
      ReplaceImport(ReplacementOf("random", PlusOne, &after_adding));
      ReplaceImport(ReplacementOf("defined_nowhere", PlusOne, &after_nothing));
    }
    RebindImports();
    srandom(1);
    long (*volatile after)() = random;
    _exit(random() == expected && after == before && after_nothing == nullptr ? 0 : 1);
  };
  EXPECT_EXIT(rebind(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace callspan::runtime
