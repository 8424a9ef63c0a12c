// SPDX-License-Identifier: Apache-2.0
// Writes the files of an installation that follow from the command's own tables.
// usage: callspan_generate PREFIX VERSION [CLANG_MAJOR | GCC_RELEASE]...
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

absl::Status WriteFlagFiles(const std::filesystem::path& prefix, const std::string& version,
                            const std::string& plugin) {
  const bool is_gcc = plugin.starts_with("gcc-");
  const std::string name = is_gcc ? plugin.substr(0, plugin.find('.')) : "clang-" + plugin;
  const Compiler compiler = is_gcc ? Compiler{name, 0, plugin} : Compiler{name, std::stoi(plugin)};
  RETURN_IF_ERROR(Write(prefix / "lib/pkgconfig" / ("callspan-" + name + ".pc"),
                        PkgConfigFile(compiler, version)));
  if (is_gcc) return absl::OkStatus();
  return Write(prefix / "lib/callspan" / (name + ".cfg"), ClangConfigFile(compiler.clang_major));
}

absl::Status Generate(const std::filesystem::path& prefix, const std::string& version,
                      const std::vector<std::string>& plugins) {
  RETURN_IF_ERROR(Write(prefix / "lib/pkgconfig/callspan.pc", PkgConfigFile({"GCC"}, version)));
  for (const std::string& plugin : plugins) {
    RETURN_IF_ERROR(WriteFlagFiles(prefix, version, plugin));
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
