// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/build_options.h"

#include "absl/strings/ascii.h"
#include "tools/base/status_macros.h"

namespace callspan {
namespace {

absl::StatusOr<Frontend> ParseFrontend(const std::string& value) {
  const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(value));
  for (size_t i = 0; i < std::size(kFrontendNames); ++i) {
    if (name == kFrontendNames[i]) return static_cast<Frontend>(i);
  }
  return Error("--callspan-frontend takes pass, functions or xray, not '", value, "'");
}

absl::Status Set(const std::string& name, const std::string& value, BuildOptions& options) {
  if (name == "--callspan-frontend") {
    ASSIGN_OR_RETURN(options.frontend, ParseFrontend(value));
  } else if (name == "--callspan-compiler") {
    options.compiler = value;
  } else if (name == "--callspan-runtime") {
    options.runtime_dir = value;
  } else if (name == "--callspan-include") {
    options.include.push_back(value);
  } else if (name == "--callspan-exclude") {
    options.exclude.push_back(value);
  } else if (name == "--callspan-lines") {
    options.lines.push_back(value);
  } else if (name == "--callspan-values") {
    options.values.push_back(value);
  } else {
    return Error("unknown option ", name, ": see `callspan help cc`");
  }
  if (value.empty()) return Error(name, " needs a value, as in ", name, "=VALUE");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<BuildOptions> TakeBuildOptions(Words& words) {
  BuildOptions options;
  for (const std::string& word : words) {
    if (word == "--callspan-lines") {
      options.lines.push_back("*");
    } else if (word == "--callspan-values") {
      options.values.push_back("*");
    } else if (word.starts_with(kBuildOptionPrefix)) {
      const size_t equals = word.find('=');
      const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
      RETURN_IF_ERROR(Set(word.substr(0, equals), value, options));
    }
  }
  std::erase_if(words,
                [](const std::string& word) { return word.starts_with(kBuildOptionPrefix); });
  return options;
}

}  // namespace callspan
