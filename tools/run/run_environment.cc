// SPDX-License-Identifier: Apache-2.0
#include "tools/run/run_environment.h"

#include <cstdint>
#include <cstdlib>
#include <random>

#include "absl/strings/str_cat.h"

namespace callspan {
namespace {

constexpr char kSharedRuntime[] = "libcallspan.so";

// The user's entries come last, and so win where order matters.
void PrependEntry(const char* variable, const std::string& entry) {
  const char* others = std::getenv(variable);
  const bool alone = others == nullptr || *others == '\0';
  setenv(variable, (alone ? entry : absl::StrCat(entry, ":", others)).c_str(), 1);
}

}  // namespace

void SetVariable(format::Variable variable, const std::string& value) {
  setenv(format::InfoOf(variable).name, value.c_str(), 1);
}

uint64_t ExportRunId() {
  std::random_device random;
  const uint64_t id = std::uniform_int_distribution<uint64_t>(1, INT64_MAX)(random);
  SetVariable(format::Variable::kRunId, absl::StrCat(id));
  return id;
}

void ExportRunVariables(const Installation& installation) {
  ExportRunId();
  SetVariable(format::Variable::kRuntime, installation.library_dir + "/" + kSharedRuntime);
  // A plugin loads the runtime late, when other libraries may have used up the loader's spare
  // static TLS. Twice the usual namespaces add 1 KiB to it, which unlike optional_static_tls goes
  // only to libraries that cannot do without.
  PrependEntry("GLIBC_TUNABLES", "glibc.rtld.nns=8");
}

void ExportPreload(const Installation& installation) {
  const std::string& folder = installation.library_dir;
  // LD_PRELOAD is split at spaces, and has no way to quote them.
  const bool has_space = folder.find(' ') != std::string::npos;
  if (has_space) PrependEntry("LD_LIBRARY_PATH", folder);
  PrependEntry("LD_PRELOAD", has_space ? kSharedRuntime : folder + "/" + kSharedRuntime);
  // A shared AddressSanitizer aborts if any library is loaded before it.
  PrependEntry("ASAN_OPTIONS", "verify_asan_link_order=0");
}

}  // namespace callspan
