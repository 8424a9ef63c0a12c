// SPDX-License-Identifier: Apache-2.0
// What the runtime adds to a program's symbols, and what it takes from the program.
#include <set>
#include <sstream>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using Names = std::set<std::string>;

Names Symbols(const std::string& file, const Strings& options) {
  const Outcome outcome = RunCommand(
      {Strings{CALLSPAN_NM, "--portability", BuildPath("lib/callspan/" + file)} + options});
  EXPECT_TRUE(outcome.ok()) << outcome;
  Names names;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    // An archive's members have headings.
    if (!line.empty() && !line.ends_with(':'))
      names.insert(line.substr(0, line.find_first_of(" @")));
  }
  return names;
}

bool IsOurs(const std::string& name) {
  return name.starts_with("callspan_") || name.starts_with("__callspan_") ||
         name.starts_with("__cyg_profile_func_");
}

// The linker and the compiler's start files define or refer to these.
bool IsToolchains(const std::string& name) {
  return name.starts_with("_ITM_") || name.starts_with("__start_") || name.starts_with("__stop_") ||
         Names{"_DYNAMIC", "_GLOBAL_OFFSET_TABLE_", "__cxa_finalize", "__ehdr_start",
               "__gmon_start__"}
             .contains(name);
}

TEST(RuntimeSymbolsTest, LinkedFilesDefineOnlyOurNames) {
  for (const char* file :
       {"callspan_runtime.o", "callspan_preinit.o", "callspan_inert.o", "libcallspan_stub.a"}) {
    for (const std::string& name : Symbols(file, {"--defined-only", "--extern-only"})) {
      EXPECT_TRUE(IsOurs(name)) << file << " defines " << name;
    }
  }
  EXPECT_TRUE(Symbols("libcallspan_stub.a", {"--defined-only"}).contains("__callspan_module"));
}

TEST(RuntimeSymbolsTest, TheSharedRuntimeExportsOnlyWhatItInterposes) {
  for (const std::string& name : Symbols("libcallspan.so", {"--defined-only", "--dynamic"})) {
    EXPECT_TRUE(name == "pthread_create" || name == "__gmon_start__") << name;
  }
}

// A program may replace or instrument anything in libc, so each entry here is a risk to weigh.
TEST(RuntimeSymbolsTest, TheRuntimeCallsLittleOfLibc) {
  const Names allowed = {"__errno_location", "__libc_single_threaded", "__register_atfork",
                         "_dl_find_object", "dl_iterate_phdr", "getauxval", "on_exit",
                         "pthread_atfork", "pthread_key_create", "pthread_setspecific",
                         // Only looked for, to tell the version of glibc.
                         "renameat2",
                         // To pass pthread_create on, where the library is preloaded.
                         "dlsym",
                         // To start before other libraries' constructors, likewise.
                         "environ"};
  for (const char* file : {"callspan_runtime.o", "libcallspan.so"}) {
    const Names names = Symbols(file, {"--undefined-only"});
    EXPECT_FALSE(names.empty());
    for (const std::string& name : names) {
      EXPECT_TRUE(allowed.contains(name) || IsToolchains(name)) << file << " needs " << name;
    }
  }
}

TEST(RuntimeSymbolsTest, TheStubsNeedNoCxxLibraryOrAllocator) {
  for (const std::string& name : Symbols("libcallspan_stub.a", {"--undefined-only"})) {
    // It is weak, except in a member that is linked only into code that had it already.
    if (name == "__gxx_personality_v0") continue;
    EXPECT_FALSE(name.starts_with("_Z") || name.starts_with("__cxa") || name.starts_with("__gxx") ||
                 name.ends_with("alloc"))
        << name;
  }
}

TEST(RuntimeSymbolsTest, TheInertObjectNeedsNothing) {
  EXPECT_EQ(Symbols("callspan_inert.o", {"--undefined-only"}), Names{});
}

}  // namespace

}  // namespace callspan::test
