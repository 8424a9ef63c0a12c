// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/build_flags.h"

#include <cstdlib>

#include "absl/strings/escaping.h"
#include "runtime/abi/probes.h"
#include "tools/base/status_macros.h"
#include "tools/compile/frontend_flags.h"

namespace callspan::driver {
namespace {

const std::string& RuntimeDir(const Toolchain& toolchain) {
  const std::string& chosen = toolchain.options.runtime_dir;
  return chosen.empty() ? toolchain.installation.library_dir : chosen;
}

// -Wl splits at commas, but keeps the pair together in build systems that sort or merge flags.
Words ToLinker(const Words& words) {
  std::string joined = "-Wl";
  Words separate;
  bool has_comma = false;
  for (const std::string& word : words) {
    absl::StrAppend(&joined, ",", word);
    Append(separate, {"-Xlinker", word});
    has_comma |= word.find(',') != std::string::npos;
  }
  return has_comma ? separate : Words{joined};
}

Words PluginFlags(const Toolchain& toolchain) {
  const std::string plugin = toolchain.installation.Plugin(toolchain.compiler.clang_major);
  // -fplugin loads it early enough to have options.
  Words flags = {"-fplugin=" + plugin, "-fpass-plugin=" + plugin};
  // A bare -mllvm would reach the assembler and the LTO linker too, which lack the plugin.
  const auto set = [&](const std::string& option) {
    Append(flags, {"-Xclang", "-mllvm", "-Xclang", "-callspan-" + option});
  };
  if (toolchain.frontend != Frontend::kPass) {
    set("select-only");
  } else if (!toolchain.own.mcount) {
    // Clang marks the functions that lack no_instrument_function, and the plugin removes the marks.
    // Under -pg, mcount takes the place of every mark.
    Append(flags, {"-Xclang", "-finstrument-function-entry-bare"});
    set("marked");
  }
  for (const std::string& selectors : toolchain.options.include) set("include=" + selectors);
  for (const std::string& selectors : toolchain.options.exclude) set("exclude=" + selectors);
  for (const std::string& selectors : toolchain.options.lines) set("lines=" + selectors);
  return flags;
}

absl::StatusOr<Words> FrontendFlags(const Toolchain& toolchain) {
  if (toolchain.frontend == Frontend::kPass) return PluginFlags(toolchain);
  ASSIGN_OR_RETURN(Words flags, toolchain.frontend == Frontend::kXray
                                    ? XrayCompileFlags()
                                    : FunctionsCompileFlags(toolchain));
  if (toolchain.options.has_selectors()) Append(flags, PluginFlags(toolchain));
  return flags;
}

}  // namespace

Words IncludeFlags(const Toolchain& toolchain) {
  // With -isystem, a prefix of /usr would break the C++ library's #include_next.
  return {"-idirafter" + toolchain.installation.include_dir};
}

Words PreprocessorFlags(const Toolchain& toolchain) {
  Words flags = IncludeFlags(toolchain);
  flags.push_back(
      absl::StrCat("-DCALLSPAN_COMMAND=\"", absl::CEscape(toolchain.installation.command), "\""));
  return flags;
}

Words LineTableFlags(const Toolchain& toolchain) {
  if (!toolchain.compiler.is_clang()) return {"-g1"};
  // -fdebug-info-for-profiling would give inlined frames their full names, but changes inlining.
  return {"-gline-tables-only"};
}

absl::StatusOr<Words> ProbeFlags(const Toolchain& toolchain, const SelectorFiles& files) {
  ASSIGN_OR_RETURN(Words flags, FrontendFlags(toolchain));
  if (!toolchain.compiler.is_clang()) return flags;
  if (toolchain.own.sleds && toolchain.frontend != Frontend::kXray) {
    // The runtime would patch the project's sleds too. XRay's own library is still linked.
    Append(flags, {"-Xclang", "-fxray-instrumentation-bundle=none"});
  }
  Append(flags, files.ClangFlags());
  return flags;
}

absl::StatusOr<Words> PlainCompileFlags(const Toolchain& toolchain, const SelectorFiles& files) {
  ASSIGN_OR_RETURN(Words flags, ProbeFlags(toolchain, files));
  Append(flags, IncludeFlags(toolchain));
  // A flag for line tables alone would undo a -g before it.
  flags.push_back("-g");
  if (toolchain.compiler.is_clang()) {
    // Build systems give them to links and to the assembler too. Meson also takes the plugin for a
    // library, and puts linker flags around it.
    flags.insert(flags.begin(), "--start-no-unused-arguments");
    flags.push_back("--end-no-unused-arguments");
  }
  return flags;
}

Words LinkFlags(const Toolchain& toolchain, LinkKind kind) {
  // The sampler unwinds through the first; names are checked against the second.
  Words flags = {"-Wl,--eh-frame-hdr", "-Wl,--build-id"};
  Append(flags, ToLinker({"-u", abi::kModuleSymbol}));
  // A project that asks for hooks may define them in a library, which the stub's would hide.
  if (toolchain.frontend == Frontend::kFunctions && !toolchain.uses_own_hooks()) {
    Append(flags, FunctionsLinkFlags());
  }
  if (kind == LinkKind::kExecutable) {
    Append(flags, RuntimeFileFlags(toolchain, "callspan_preinit.o"));
  }
  if (kind != LinkKind::kSharedLibrary) {
    Append(flags, RuntimeFileFlags(toolchain, "callspan_runtime.o"));
  }
  Append(flags, RuntimeFileFlags(toolchain, kStubArchive));
  return flags;
}

Words RuntimeSearchFlags(const Toolchain& toolchain, const CompilerJob& job) {
  Words words;
  // GNU ld reads this variable only when no -rpath is given.
  const char* run_path = std::getenv("LD_RUN_PATH");
  if (!job.sets_rpath && job.linker == "bfd" && run_path != nullptr && *run_path != '\0') {
    words = {"-rpath", run_path};
  } else if (!job.sets_rpath) {
    // A DT_RUNPATH would stop the library from inheriting the program's DT_RPATH.
    words = {"--disable-new-dtags"};
  }
  Append(words, {"-rpath", RuntimeDir(toolchain)});
  return ToLinker(words);
}

Words RuntimeFileFlags(const Toolchain& toolchain, const std::string& name) {
  return ToLinker({RuntimeDir(toolchain) + "/" + name});
}

}  // namespace callspan::driver
