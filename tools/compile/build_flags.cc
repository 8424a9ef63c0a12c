// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/build_flags.h"

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/strings/escaping.h"
#include "runtime/abi/attachment.h"
#include "runtime/abi/probes.h"
#include "tools/base/status_macros.h"
#include "tools/compile/frontend_flags.h"

namespace callspan {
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

// Lets a shared library find the runtime if its host has none.
Words RuntimePathFlags(const Toolchain& toolchain) {
  const std::string path =
      std::filesystem::absolute(RuntimeDir(toolchain)) / abi::kSharedRuntimeName;
  std::vector<uint64_t> values(path.size() / sizeof(uint64_t) + 2);
  if (values.size() > abi::kRuntimePathWords + 1) return {};
  path.copy(reinterpret_cast<char*>(&values[1]), path.size());
  Words words;
  for (const uint64_t value : values) {
    words.push_back(
        absl::StrCat("--defsym=", abi::kRuntimePathSymbol, words.size(), "=0x", absl::Hex(value)));
  }
  return ToLinker(words);
}

// The options that both plugins have, as NAME=VALUE.
Words SelectorOptions(const BuildOptions& options) {
  Words words;
  for (const std::string& selectors : options.include) words.push_back("include=" + selectors);
  for (const std::string& selectors : options.exclude) words.push_back("exclude=" + selectors);
  for (const std::string& selectors : options.lines) words.push_back("lines=" + selectors);
  for (const std::string& selectors : options.values) words.push_back("values=" + selectors);
  return words;
}

Words GccPluginFlags(const Toolchain& toolchain, const SelectorFiles& files) {
  Words flags = LtoFlags(toolchain);
  Words options = SelectorOptions(toolchain.options);
  if (!files.paths.empty()) options.push_back(absl::StrCat("checksum=", files.checksum));
  for (const std::string& option : options) flags.push_back("-fplugin-arg-callspan-" + option);
  return flags;
}

Words ClangPluginFlags(const Toolchain& toolchain) {
  const std::string plugin = toolchain.installation.ClangPlugin(toolchain.compiler.clang_major);
  // -fplugin loads it early enough to have options.
  Words flags = {"-fplugin=" + plugin, "-fpass-plugin=" + plugin};
  // A bare -mllvm would reach the assembler and the LTO linker too, which lack the plugin.
  const auto set = [&](const std::string& option) {
    Append(flags, {"-Xclang", "-mllvm", "-Xclang", "-callspan-" + option});
  };
  if (toolchain.frontend != Frontend::kPass) {
    set("select-only");
  } else {
    // Clang marks the functions that lack no_instrument_function, and the plugin removes the marks.
    Append(flags, {"-Xclang", "-finstrument-function-entry-bare"});
    set("marked");
  }
  for (const std::string& option : SelectorOptions(toolchain.options)) set(option);
  return flags;
}

absl::StatusOr<Words> FrontendFlags(const Toolchain& toolchain, const SelectorFiles& files) {
  if (toolchain.frontend == Frontend::kPass) {
    return toolchain.compiler.is_clang() ? ClangPluginFlags(toolchain)
                                         : GccPluginFlags(toolchain, files);
  }
  ASSIGN_OR_RETURN(Words flags, toolchain.frontend == Frontend::kXray
                                    ? XrayCompileFlags()
                                    : FunctionsCompileFlags(toolchain));
  if (toolchain.options.has_selectors()) Append(flags, ClangPluginFlags(toolchain));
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
  // Clang's plugin learns the names and types of arguments from the debug information.
  if (!toolchain.options.values.empty()) return {"-g"};
  // -fdebug-info-for-profiling would give inlined frames their full names, but changes inlining.
  return {"-gline-tables-only"};
}

absl::StatusOr<Words> ProbeFlags(const Toolchain& toolchain, const SelectorFiles& files) {
  ASSIGN_OR_RETURN(Words flags, FrontendFlags(toolchain, files));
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

Words LtoFlags(const Toolchain& toolchain) {
  if (toolchain.compiler.is_clang() || !toolchain.has_plugin) return {};
  return {"-fplugin=" + toolchain.installation.GccPlugin(toolchain.compiler.gcc_release)};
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
  Append(flags, kind == LinkKind::kSharedLibrary
                    ? RuntimePathFlags(toolchain)
                    : RuntimeFileFlags(toolchain, "callspan_runtime.o"));
  Append(flags, RuntimeFileFlags(toolchain, kStubArchive));
  return flags;
}

Words LibcPartFlags(LinkKind kind) {
  return kind == LinkKind::kSharedLibrary ? Words{"-Wl,-ldl"} : Words{"-Wl,-ldl,-lpthread"};
}

Words PlainLinkFlags(const Toolchain& toolchain, LinkKind kind) {
  // GNU ld takes nothing from the stub's archive for objects that come after it.
  Words flags = ToLinker({"-u", abi::kAllPersonalitiesSymbol});
  Append(flags, LinkFlags(toolchain, kind));
  Append(flags, LibcPartFlags(kind));
  return flags;
}

Words RuntimeFileFlags(const Toolchain& toolchain, const std::string& name) {
  return ToLinker({RuntimeDir(toolchain) + "/" + name});
}

}  // namespace callspan
