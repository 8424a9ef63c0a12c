// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/wrapper.h"

#include <algorithm>
#include <cstdio>

#include "absl/strings/escaping.h"
#include "tools/base/status_macros.h"
#include "tools/compile/build_flags.h"
#include "tools/compile/compiler_job.h"
#include "tools/compile/selector_files.h"
#include "tools/compile/toolchain.h"
#include "tools/process/process.h"

namespace callspan::driver {
namespace {

// Response files keep long commands under the system's limit, so only those that hold options for
// the wrapper are opened up.
absl::StatusOr<Words> ExposeBuildOptions(const Words& arguments) {
  Words words;
  for (const std::string& argument : arguments) {
    ASSIGN_OR_RETURN(const Words expanded, ExpandResponseFiles({argument}));
    const bool has_option = std::ranges::any_of(
        expanded, [](const std::string& word) { return word.starts_with(kBuildOptionPrefix); });
    Append(words, has_option ? expanded : Words{argument});
  }
  return words;
}

// A shared library gets the C library from its host.
bool IsFreestanding(const CompilerJob& job) {
  return job.link == LinkKind::kExecutable && !job.links_c_library;
}

// The wrapper's flags come first, so that the user's -g, -g0 and the like override them.
absl::StatusOr<Words> CompilerCommand(const Toolchain& toolchain, const CompilerJob& job,
                                      const SelectorFiles& files, const Words& user_words) {
  Words command = {toolchain.compiler.program};
  if (job.preprocesses) {
    Append(command, IncludeFlags(toolchain));
    command.push_back(
        absl::StrCat("-DCALLSPAN_COMMAND=\"", absl::CEscape(toolchain.installation.command), "\""));
  }
  if (job.compiles) {
    Append(command, LineTableFlags(toolchain));
    ASSIGN_OR_RETURN(const Words probes, ProbeFlags(toolchain, files));
    Append(command, probes);
  }
  const bool adds_runtime =
      job.link != LinkKind::kNone && !job.links_runtime && !IsFreestanding(job);
  if (IsFreestanding(job)) Append(command, RuntimeFileFlags(toolchain, "callspan_inert.o"));
  if (adds_runtime) Append(command, LinkFlags(toolchain, job.link));
  Append(command, user_words);
  // Again, for what only the user's objects refer to.
  if (adds_runtime) Append(command, RuntimeFileFlags(toolchain, kStubArchive));
  return command;
}

absl::StatusOr<int> PreprocessAndAppend(const Words& command, const std::string& output,
                                        const std::string& text) {
  ASSIGN_OR_RETURN(const int status, RunAndWait(command));
  if (status != 0) return status;
  std::FILE* stream = output.empty() || output == "-" ? stdout : std::fopen(output.c_str(), "a");
  if (stream == nullptr || std::fputs(text.c_str(), stream) < 0 || std::fflush(stream) != 0) {
    return SystemError("write", output);
  }
  return status;
}

}  // namespace

absl::StatusOr<int> RunCompiler(Language language, const Words& arguments,
                                void (*warn)(const std::string&)) {
  ASSIGN_OR_RETURN(Words words, ExposeBuildOptions(arguments));
  ASSIGN_OR_RETURN(const BuildOptions options, TakeBuildOptions(words));
  ASSIGN_OR_RETURN(const Toolchain toolchain, ChooseToolchain(language, options));
  ASSIGN_OR_RETURN(const Words expanded, ExpandResponseFiles(words));
  const CompilerJob job = ClassifyJob(expanded);
  if (job.is_32_bit && (job.compiles || job.link != LinkKind::kNone)) {
    return Error("only 64-bit code can have probes: build this part with the plain compiler");
  }
  SelectorFiles files;
  if (job.compiles) {
    ASSIGN_OR_RETURN(files, SelectorFiles::Read(options));
  }
  ASSIGN_OR_RETURN(const Words command, CompilerCommand(toolchain, job, files, words));
  if (IsFreestanding(job))
    warn("a program without the C library cannot record; link -lc to let it");
  if (job.prints_line_markers && !files.paths.empty()) {
    return PreprocessAndAppend(command, job.output, files.LineMarkers());
  }
  Exec(command);
  return SystemError("run", command[0]);
}

}  // namespace callspan::driver
