// SPDX-License-Identifier: Apache-2.0
// Libraries that are loaded in unusual ways.
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using LoadingTest = EndToEndTest;

constexpr char kPlugin[] = R"(
volatile long sum;
__attribute__((noinline)) void inner(void (*back)(void)) { back(); sum++; }
void entry(void (*back)(void)) { inner(back); inner(back); sum++; }
void heavy(void) { for (long i = 0; i < 100000000; i++) sum += i; })";

TEST_F(LoadingTest, ALibraryInANewNamespaceJoinsTheProgramsRecording) {
  Compile("plugin.c", kPlugin, {"-O2", "-shared", "-fPIC"}, "plugin.so");
  const std::string host = Compile("host.c", R"(
#define _GNU_SOURCE
#include <dlfcn.h>
void back(void) {}
int main(void) {
  void* plugin = dlmopen(LM_ID_NEWLM, "./plugin.so", RTLD_NOW);
  ((void (*)(void (*)(void)))dlsym(plugin, "entry"))(back);
  return dlclose(plugin);
})");
  const Outcome outcome = Record({host});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(Tree().CallsByPath()["main;entry;inner;back"], 2);

  // The runtime is then the preloaded one.
  Succeed({"cc", "host.c", "-o", "plain"});
  Succeed({CallspanPath(), "run", "-o", kRecording, "--", "./plain"});
  EXPECT_EQ(Tree().CallsByPath()["entry;inner"], 2);
  EXPECT_EQ(Query({"info", kRecording})["processes"].Items().size(), 1);
}

TEST_F(LoadingTest, SamplesOfADeletedLibraryKeepItsExportedNames) {
  const std::string host = Compile("host.c", R"(
#include <dlfcn.h>
#include <unistd.h>
int main(void) {
  void* plugin = dlopen("./plugin.so", RTLD_NOW);
  unlink("plugin.so");
  ((void (*)(void))dlsym(plugin, "heavy"))();
  return 0;
})");
  for (const char* style : {"-Wl,--hash-style=gnu", "-Wl,--hash-style=sysv"}) {
    Compile("plugin.c", kPlugin, {"-O2", "-shared", "-fPIC", style}, "plugin.so");
    Record({host}, {"CALLSPAN_MODE=sample"});
    const Results report = Report();
    EXPECT_EQ(report.rows.at(0).name, "heavy") << style;
    EXPECT_EQ(report.warnings.count("symbols_missing"), 1);
  }
}

}  // namespace
}  // namespace callspan::test
