// SPDX-License-Identifier: Apache-2.0

#include <optional>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/output_file.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/compiler_command.h"
#include "tools/cli/terminal.h"
#include "tools/compile/build_flags.h"
#include "tools/compile/wrapper.h"

namespace callspan::cli {
namespace {

const auto kLink = ChoiceOption({.name = "link",
                                 .value_name = "KIND",
                                 .help = "Print the flags for any link, or for one kind",
                                 .value_is_optional = true},
                                std::vector<Named<LinkKind>>{{"executable", LinkKind::kExecutable},
                                                             {"shared", LinkKind::kSharedLibrary}});
const auto kFlagsFile = TextOption(
    {"out", "FILE", "Write a response file, and in FILE.d a Make rule for when it is stale"});

// Removes each `--NAME=VALUE`, and returns the last value.
template <typename Value>
absl::StatusOr<Value> TakeValue(const OptionOf<Value>& option, Value absent, Words& words) {
  const std::string prefix = "--" + option.name + "=";
  const auto gives_it = [&](const std::string& word) { return word.starts_with(prefix); };
  std::any value = std::move(absent);
  for (const std::string& word : words) {
    if (gives_it(word)) RETURN_IF_ERROR(ParseValue(option, word.substr(prefix.size()), value));
  }
  std::erase_if(words, gives_it);
  return std::any_cast<Value>(value);
}

absl::StatusOr<int> RunFlags(const Arguments& arguments) {
  Words words = arguments.operands;
  const bool any_link = std::erase(words, "--" + kLink.name) != 0;
  ASSIGN_OR_RETURN(const LinkKind link,
                   TakeValue(kLink, any_link ? LinkKind::kEither : LinkKind::kNone, words));
  ASSIGN_OR_RETURN(const std::string out, TakeValue(kFlagsFile, std::string("-"), words));
  ASSIGN_OR_RETURN(const BuildOptions options, TakeBuildOptions(words));
  if (!words.empty())
    return Error("unexpected argument '", words[0], "': see `callspan help flags`");
  ASSIGN_OR_RETURN(Toolchain toolchain, ChooseToolchain(Language::kC, options));
  SelectorFiles files;
  Words flags;
  if (link == LinkKind::kNone) {
    ASSIGN_OR_RETURN(files, SelectorFiles::Read(options));
    if (out != "-") RETURN_IF_ERROR(files.Pin(toolchain.options));
    ASSIGN_OR_RETURN(flags, PlainCompileFlags(toolchain, files));
    if (const auto notice = FallbackNotice(toolchain)) Say(*notice);
  } else {
    flags = LtoFlags(toolchain);
    Append(flags, PlainLinkFlags(toolchain, link));
  }
  RETURN_IF_ERROR(WriteTextFile(out, JoinForShell(flags) + "\n"));
  if (out == "-") return kExitDone;
  Words inputs = {toolchain.installation.command};
  Append(inputs, files.paths);
  RETURN_IF_ERROR(WriteTextFile(out + ".d", DependencyRule(out, inputs)));
  return kExitDone;
}

}  // namespace

Command FlagsCommand() {
  return {
      .name = "flags",
      .summary = "Print the compiler's flags, for a build without the wrapper",
      .description =
          "The flags fit one compiler: name yours with --callspan-compiler.\n\nThose of --link "
          "serve any link. --link=executable also records the constructors of libraries, and "
          "--link=shared leaves the runtime out of the library.",
      .operands = Operands::kRaw,
      .options = std::vector<Option>{kLink, kFlagsFile} + BuildOptionsHelp(),
      .examples = {{"clang-19 $(callspan flags) -O2 -c app.c", "Compile"},
                   {"clang-19 app.o $(callspan flags --link) -o app", "Link"}},
      .run = RunFlags,
  };
}

}  // namespace callspan::cli
