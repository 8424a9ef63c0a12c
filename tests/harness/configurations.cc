// SPDX-License-Identifier: Apache-2.0
#include "tests/harness/configurations.h"

#include <cstdlib>
#include <stdexcept>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using enum Selection;

const Environment kEnvironments[] = {
    {"auto", {"CALLSPAN_MODE=auto"}, kAll, {CheckTotals}},
    {"time", {"CALLSPAN_MODE=time"}, kAll, {CheckTotals}},
    {"trace", {"CALLSPAN_MODE=trace"}, kAll, {CheckTotals, CheckTimeline}},
    {"count", {"CALLSPAN_MODE=count"}, kAll, {CheckTotals}},
    {"sample", {"CALLSPAN_MODE=sample"}, kAll, {CheckSamples}},
    {"off", {"CALLSPAN_MODE=off"}},
    // So small that hot functions go from timed to counted while the program runs.
    {"budget", {"CALLSPAN_MODE=time", "CALLSPAN_BUDGET=0.01%"}, kAll, {CheckTotals}},
    {"allocations", {"CALLSPAN_ALLOCATIONS=on"}, kAll, {CheckTotals}},
    {"include", {"CALLSPAN_MODE=trace"}, kIncludeHalf, {CheckTotals, CheckTimeline}},
    {"exclude", {"CALLSPAN_MODE=time"}, kExcludeHalf, {CheckTotals}},
    {"roots", {"CALLSPAN_MODE=trace", "CALLSPAN_KEEP=slowest:2"}, kOneRoot, {CheckTotals}},
    {"libcalls", {"CALLSPAN_LIBCALLS=*"}, kAll, {CheckTotals, CheckLibraryCalls}},
    {"libcalls_trace",
     {"CALLSPAN_LIBCALLS=*", "CALLSPAN_MODE=trace"},
     kAll,
     {CheckTotals, CheckTimeline, CheckLibraryCalls}},
    {"locks", {"CALLSPAN_LOCKS=on", "CALLSPAN_MODE=trace"}, kAll, {CheckTotals, CheckTimeline}},
    {"libcalls_only", {"CALLSPAN_LIBCALLS=*"}, kAll, {CheckLibraryCalls}},
};

const Strings kModes = {"auto", "time", "trace", "count"};
const Strings kNarrowed = {"budget", "include", "exclude", "roots"};

// One or two programs for each kind of hazard, for the builds that cannot afford them all.
const Strings kEachKind = {"alloca_aligned_frames",
                           "dlopen_same_address",
                           "errno_preserved",
                           "coroutines",
                           "demoted_while_open",
                           "scalable_vectors",
                           "exception_rethrow",
                           "concurrent_threads",
                           "library_calls",
                           "live_registers",
                           "tail_calls",
                           "plain_calls",
                           "setjmp_longjmp",
                           "sigaltstack_handler",
                           "static_constructors",
                           "struct_arguments",
                           "tail_call_loop",
                           "timer_signal_hot_calls",
                           "tls_destructors",
                           "ucontext_fibers",
                           "uninterrupted_sleeps",
                           "varargs",
                           "wide_values"};

// Those that leave a library call in an unusual way.
const Strings kLeavingLibraries = {"library_calls", "sees_its_callers", "thread_cancellation",
                                   "setjmp_longjmp", "vfork_exec"};

Compiler Clang(int version, const Strings& flags = {}) {
  return {"clang-" + std::to_string(version), "clang++-" + std::to_string(version), flags};
}

// A trial may name another GCC than the system's.
Compiler Gcc(const std::string& prefix = "") {
  const char* other = prefix.empty() ? std::getenv("CALLSPAN_TEST_GCC") : nullptr;
  const std::string c = other != nullptr ? other : prefix + "gcc";
  return {c, std::string(c).replace(c.rfind("gcc"), 3, "g++")};
}

}  // namespace

const Environment& EnvironmentNamed(const std::string& name) {
  for (const Environment& environment : kEnvironments) {
    if (environment.name == name) return environment;
  }
  throw std::runtime_error("no environment is named " + name);
}

std::vector<Build> Builds() {
  const std::vector<int> clangs = {CALLSPAN_CLANG_VERSIONS};
  const int clang = clangs.front();
  const Machine host = {.provides = {"fork", "native", CALLSPAN_HOST_PROCESSOR},
                        .preload = "LD_PRELOAD=" + BuildPath("lib/callspan/libcallspan.so")};
  // Sampling does not use the probes, so the default front end shows it all.
  const Strings everything = kModes + kNarrowed + Strings{"sample", "allocations"};

  std::vector<Build> builds = {
      {"pass", "pass", Clang(clang), host, everything},
      {"pass_gcc", "pass", Gcc(), host, everything + Strings{"libcalls", "locks"}},
      {"plain_no_plt", "", Clang(clang, {"-fno-plt"}), host, {"libcalls_only"}, {"library_calls"}},
      {"plain_gcc", "", Gcc(), host, {"libcalls_only"}, kLeavingLibraries},
      {"functions_gcc", "functions", Gcc(), host, kModes + kNarrowed},
      {"functions_clang", "functions", Clang(clang), host, {"auto", "trace"}},
      {"xray", "xray", Clang(clang), host, {"auto", "time", "trace", "roots"}},
  };
  for (const int other : clangs) {
    if (other == clang) continue;
    builds.push_back({"clang" + std::to_string(other) + "_pass", "pass", Clang(other), host,
                      everything, kEachKind});
  }
#ifdef CALLSPAN_AARCH64_RUNTIME
  const Compiler aarch64_clang = Clang(clang, {"--target=aarch64-linux-gnu"});
  const Machine qemu = {
      .provides = {},
      .flags = {"--callspan-runtime=" CALLSPAN_AARCH64_RUNTIME},
      .emulator = {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"},
      .preload = "QEMU_SET_ENV=LD_PRELOAD=" CALLSPAN_AARCH64_RUNTIME "/libcallspan.so"};
  builds.push_back({"aarch64_pass", "pass", aarch64_clang, qemu,
                    everything + Strings{"libcalls_trace"}, kEachKind});
  Compiler without_plt = Gcc("aarch64-linux-gnu-");
  without_plt.flags = {"-fno-plt"};
  builds.push_back(
      {"aarch64_plain_no_plt", "", without_plt, qemu, {"libcalls_only"}, {"library_calls"}});
  builds.push_back({"aarch64_plain_gcc",
                    "",
                    Gcc("aarch64-linux-gnu-"),
                    qemu,
                    {"libcalls_only"},
                    kLeavingLibraries});
  builds.push_back({"aarch64_pass_gcc", "pass", Gcc("aarch64-linux-gnu-"), qemu,
                    kModes + Strings{"roots"}, kEachKind});
  builds.push_back({"aarch64_functions_gcc", "functions", Gcc("aarch64-linux-gnu-"), qemu,
                    kModes + Strings{"budget"}, kEachKind});
  // Only these fork, because qemu 7.2 may abort when a forked child starts a thread.
  Machine forking_qemu = qemu;
  forking_qemu.provides = {"fork"};
  builds.push_back({"aarch64_pass_forking",
                    "pass",
                    aarch64_clang,
                    forking_qemu,
                    kModes + Strings{"include", "roots"},
                    {"daemon_double_fork", "fork_children"}});
#endif
  return builds;
}

}  // namespace callspan::test
