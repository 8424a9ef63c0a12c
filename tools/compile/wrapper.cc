// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/wrapper.h"

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/compile/build_flags.h"
#include "tools/compile/compiler_job.h"
#include "tools/compile/frontend_flags.h"
#include "tools/compile/own_instrumentation.h"
#include "tools/compile/response_files.h"
#include "tools/compile/selector_files.h"
#include "tools/compile/toolchain.h"
#include "tools/process/process.h"

namespace callspan {
namespace {

// One of the user's arguments, with the words that it stands for if it is a response file.
struct Argument {
  std::string typed;
  Expansion expansion;
};

absl::StatusOr<std::vector<Argument>> ReadArguments(const Words& words) {
  std::vector<Argument> arguments;
  for (const std::string& word : words) {
    ASSIGN_OR_RETURN(Expansion expansion, ExpandResponseFiles({word}, Pipes::kRead));
    arguments.push_back({word, std::move(expansion)});
  }
  return arguments;
}

// Response files keep long commands under the system's limit, so only those are opened up that
// hold a word which the compiler must not get, or that it could not read again.
Words WordsForCompiler(const std::vector<Argument>& arguments, const Toolchain& toolchain) {
  const auto is_left_out = [&](const std::string& word) {
    return word.starts_with(kBuildOptionPrefix) || ConflictsWith(toolchain.frontend, word);
  };
  Words words;
  for (const Argument& argument : arguments) {
    Words kept = argument.expansion.words;
    const bool is_changed = std::erase_if(kept, is_left_out) > 0;
    Append(words, is_changed || argument.expansion.read_a_pipe ? kept : Words{argument.typed});
  }
  return words;
}

// A shared library gets the C library from its host.
bool IsFreestanding(const CompilerJob& job) {
  return job.link == LinkKind::kExecutable && !job.links_c_library;
}

// Some checks of Autoconf and Libtool take any message for a failure.
bool IsConfigureTest(const CompilerJob& job) {
  return BaseName(job.output).starts_with("conftest");
}

// The wrapper's flags come first, so that the user's -g, -g0 and the like override them.
absl::StatusOr<Words> CompilerCommand(const Toolchain& toolchain, const CompilerJob& job,
                                      const SelectorFiles& files, const Words& user_words) {
  // GCC finds its own programs from its name, through PATH.
  const std::string& name = toolchain.compiler.program;
  Words command = {std::getenv("PATH") == nullptr ? FindProgram(name).value_or(name) : name};
  if (job.preprocesses) Append(command, PreprocessorFlags(toolchain));
  if (job.compiles) {
    Append(command, LineTableFlags(toolchain));
    ASSIGN_OR_RETURN(const Words probes, ProbeFlags(toolchain, files));
    Append(command, probes);
  }
  // Also for a partial link, which may finish LTO.
  if (!job.compiles && job.has_link_input) Append(command, LtoFlags(toolchain));
  const bool adds_runtime =
      job.link != LinkKind::kNone && !job.links_runtime && !IsFreestanding(job);
  if (IsFreestanding(job)) Append(command, RuntimeFileFlags(toolchain, "callspan_inert.o"));
  if (adds_runtime) Append(command, LinkFlags(toolchain, job.link));
  if (adds_runtime && toolchain.uses_own_hooks() && job.linker == "mold") {
    Append(command, FunctionsLinkFlags());
  }
  Append(command, user_words);
  // Again, for what only the user's objects refer to.
  if (adds_runtime) Append(command, RuntimeFileFlags(toolchain, kStubArchive));
  if (adds_runtime) Append(command, LibcPartFlags(job.link));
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
  ASSIGN_OR_RETURN(const std::vector<Argument> read, ReadArguments(arguments));
  Words expanded;
  for (const Argument& argument : read) Append(expanded, argument.expansion.words);
  ASSIGN_OR_RETURN(const BuildOptions options, TakeBuildOptions(expanded));
  ASSIGN_OR_RETURN(const Toolchain toolchain,
                   ChooseToolchain(language, options, OwnInstrumentation::In(expanded)));
  const Words words = WordsForCompiler(read, toolchain);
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
  if (job.link != LinkKind::kNone && !IsConfigureTest(job)) {
    if (const auto notice = FallbackNotice(toolchain)) warn(*notice);
  }
  if (job.prints_line_markers && !files.paths.empty()) {
    return PreprocessAndAppend(command, job.output, files.LineMarkers());
  }
  Exec(command);
  return SystemError("run", command[0]);
}

}  // namespace callspan
