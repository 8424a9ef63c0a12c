// SPDX-License-Identifier: Apache-2.0
#include "tools/process/installation.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tools/base/errors.h"

namespace callspan {
namespace {

namespace fs = std::filesystem;

constexpr char kPluginPrefix[] = "callspan-clang-";
constexpr char kPluginSuffix[] = ".so";

}  // namespace

absl::StatusOr<Installation> Installation::Find() {
  std::error_code error;
  const fs::path command = fs::canonical("/proc/self/exe", error);
  const fs::path prefix = command.parent_path().parent_path();
  if (error) return Error("cannot find the callspan command's own path: mount /proc");
  Installation installation = {prefix / "lib/callspan", prefix / "include", command};
  if (!fs::is_directory(installation.library_dir, error)) {
    return Error("the runtime's folder ", installation.library_dir,
                 " is missing: keep bin/, lib/ and include/ together, and link to the command "
                 "rather than copy it");
  }
  return installation;
}

std::string Installation::ClangPlugin(int major) const {
  return absl::StrCat(library_dir, "/", kPluginPrefix, major, kPluginSuffix);
}

std::vector<int> Installation::ClangPluginVersions() const {
  std::vector<int> versions;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(library_dir, unreadable)) {
    const std::string name = entry.path().filename();
    absl::string_view digits = name;
    int version = 0;
    if (absl::ConsumePrefix(&digits, kPluginPrefix) &&
        absl::ConsumeSuffix(&digits, kPluginSuffix) && absl::SimpleAtoi(digits, &version)) {
      versions.push_back(version);
    }
  }
  std::sort(versions.rbegin(), versions.rend());
  return versions;
}

std::string Installation::GccPlugin(const std::string& release) const {
  return absl::StrCat(library_dir, "/", release, "/callspan.so");
}

std::vector<std::string> Installation::GccPluginReleases() const {
  std::vector<std::string> releases;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(library_dir, unreadable)) {
    const std::string name = entry.path().filename();
    if (fs::exists(GccPlugin(name), unreadable)) releases.push_back(name);
  }
  std::ranges::sort(releases);
  return releases;
}

}  // namespace callspan
