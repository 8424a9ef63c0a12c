// SPDX-License-Identifier: Apache-2.0
// Writes the files of an installation that follow from the command's own tables.
// usage: callspan_generate PREFIX VERSION [CLANG_MAJOR...]
#include <cstdio>
#include <filesystem>
#include <vector>

#include "packaging/completion.h"
#include "packaging/flag_files.h"
#include "packaging/manual_page.h"
#include "tools/base/output_file.h"
#include "tools/base/status_macros.h"

namespace callspan::packaging {
namespace {

absl::Status Write(const std::filesystem::path& path, const absl::StatusOr<std::string>& text) {
  RETURN_IF_ERROR(text.status());
  std::filesystem::create_directories(path.parent_path());
  return WriteTextFile(path, *text);
}

absl::Status Generate(const std::filesystem::path& prefix, const std::string& version,
                      const std::vector<std::string>& clang_majors) {
  RETURN_IF_ERROR(Write(prefix / "lib/pkgconfig/callspan.pc", PkgConfigFile(0, version)));
  for (const std::string& major : clang_majors) {
    RETURN_IF_ERROR(Write(prefix / "lib/pkgconfig" / ("callspan-clang-" + major + ".pc"),
                          PkgConfigFile(std::stoi(major), version)));
    RETURN_IF_ERROR(Write(prefix / "lib/callspan" / ("clang-" + major + ".cfg"),
                          ClangConfigFile(std::stoi(major))));
  }
  RETURN_IF_ERROR(Write(prefix / "share/bash-completion/completions/callspan", BashCompletion()));
  RETURN_IF_ERROR(Write(prefix / "share/zsh/vendor-completions/_callspan", ZshCompletion()));
  RETURN_IF_ERROR(
      Write(prefix / "share/fish/vendor_completions.d/callspan.fish", FishCompletion()));
  return Write(prefix / "share/man/man1/callspan.1", ManualPage(version));
}

}  // namespace

}  // namespace callspan::packaging

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const absl::Status status =
      callspan::packaging::Generate(argv[1], argv[2], {argv + 3, argv + argc});
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
