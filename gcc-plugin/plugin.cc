// SPDX-License-Identifier: Apache-2.0
// Reads the plugin's arguments, and registers its passes.
#include "gcc-plugin/call_probes.h"
#include "gcc-plugin/coroutines.h"
#include "gcc-plugin/function_filter.h"
#include "gcc-plugin/line_probes.h"
#include "gcc-plugin/split_functions.h"
#include "gcc-plugin/tail_calls.h"

// clang-format off
#include <plugin-version.h>
// clang-format on

// NOLINTBEGIN(readability-identifier-naming): GCC's names.
[[gnu::visibility("default")]] int plugin_is_GPL_compatible;

// Only the compilers of C and C++ have these.
class mkdeps;
[[gnu::weak]] extern struct cpp_reader* parse_in;
[[gnu::weak]] mkdeps* cpp_get_deps(cpp_reader*);
[[gnu::weak]] void deps_add_dep(mkdeps*, const char*);
// NOLINTEND(readability-identifier-naming)

namespace callspan::gcc {
namespace {

policy::BuildSelection* selection = nullptr;

// Whether the function that is being compiled has probes, and the target's flags before it had.
bool has_probes = false;
int plain_target_flags = 0;

void MarkLines() {
  if (WantsLines(current_function_decl, *selection)) AddLineMarks();
}

void MarkCoroutines() { MarkCoroutine(*selection); }

void ProbeFunction() {
  const std::optional<SourceFunction> function = SourceOf(current_function_decl);
  if (!function) return;
  AddProbes(*function);
  update_ssa(TODO_update_ssa_only_virtuals);
  has_probes = true;
  plain_target_flags = target_flags;
#ifdef MASK_NO_RED_ZONE
  target_flags |= MASK_NO_RED_ZONE;
#endif
}

void EndFunction(void* /*event*/, void* /*data*/) {
  if (has_probes) target_flags = plain_target_flags;
  has_probes = false;
}

// The runtime knows a function's code by the unwind entry that holds its entry probe. A `.cold`
// part would have an entry of its own, and its time and callees no owner.
void KeepInOnePiece(void* runs, void* /*data*/) {
  if (has_probes && std::string_view(current_pass->name) == "bbpart") {
    *static_cast<bool*>(runs) = false;
  }
}

// The link of an LTO build would otherwise find that a function does not read its strings.
void KeepStringsStored(void* runs, void* /*data*/) {
  const std::string_view pass = current_pass->name != nullptr ? current_pass->name : "";
  if (current_function_decl == NULL_TREE || (pass != "local-pure-const" && pass != "modref"))
    return;
  const std::optional<SourceFunction> function = SourceOf(current_function_decl);
  if (function && !function->signature.empty()) *static_cast<bool*>(runs) = false;
}

void BeginOptimising(void* /*event*/, void* /*data*/) {
  if (!in_lto_p) ChooseFunctions(*selection);
}

void AddDependencies(void* /*event*/, void* /*data*/) {
  mkdeps* dependencies = &parse_in != nullptr ? cpp_get_deps(parse_in) : nullptr;
  if (dependencies == nullptr) return;
  for (const std::string& file : selection->Files()) deps_add_dep(dependencies, file.c_str());
}

template <typename Base>
class Pass : public Base {
 public:
  template <typename... Arguments>
  Pass(opt_pass_type type, const char* name, void (*run)(), Arguments... arguments)
      : Base({type, name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g, arguments...), run_(run) {}

  unsigned execute(function* /*unused*/) override {
    run_();
    return 0;
  }

 private:
  void (*run_)();
};

void Register(const char* plugin) {
  const auto add = [&](opt_pass* pass, pass_positioning_ops position, const char* neighbour) {
    register_pass_info info = {pass, neighbour, 1, position};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
  };
  add(new Pass<gimple_opt_pass>(GIMPLE_PASS, "callspan_lines", MarkLines), PASS_POS_INSERT_BEFORE,
      "omplower");
  add(new Pass<gimple_opt_pass>(GIMPLE_PASS, "callspan_coroutines", MarkCoroutines),
      PASS_POS_INSERT_AFTER, "cfg");
  add(new Pass<gimple_opt_pass>(GIMPLE_PASS, "callspan_tails", HoistMarksOverTailCalls),
      PASS_POS_INSERT_BEFORE, "tailc");
  // It has no summaries to write or read, and no transformation of bodies.
  add(new Pass<ipa_opt_pass_d>(IPA_PASS, "callspan_parts", RejoinSplitFunctions, nullptr, nullptr,
                               nullptr, nullptr, nullptr, nullptr, 0U, nullptr, nullptr),
      PASS_POS_INSERT_AFTER, "inline");
  add(new Pass<gimple_opt_pass>(GIMPLE_PASS, "callspan", ProbeFunction), PASS_POS_INSERT_AFTER,
      "optimized");
  register_callback(plugin, PLUGIN_START_UNIT, AddDependencies, nullptr);
  register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, BeginOptimising, nullptr);
  register_callback(plugin, PLUGIN_OVERRIDE_GATE, KeepInOnePiece, nullptr);
  register_callback(plugin, PLUGIN_OVERRIDE_GATE, KeepStringsStored, nullptr);
  register_callback(plugin, PLUGIN_ALL_PASSES_END, EndFunction, nullptr);
}

// Returns what is wrong with them.
std::vector<std::string> ReadArguments(const plugin_name_args& plugin) {
  const std::string prefix = std::string("-fplugin-arg-") + plugin.base_name + "-";
  std::map<std::string, policy::SelectorOption> options;
  // The checksum of the selectors' files is there for compiler caches.
  for (const char* key : {"include", "exclude", "lines", "values", "checksum"})
    options[key] = {prefix + key};
  for (const plugin_argument& argument : std::span(plugin.argv, plugin.argc)) {
    if (!options.contains(argument.key)) return {"unknown option " + prefix + argument.key};
    if (argument.value == nullptr) return {prefix + argument.key + " needs a value"};
    options[argument.key].values.emplace_back(argument.value);
  }
  selection = new policy::BuildSelection(options["include"], options["exclude"], options["lines"],
                                         options["values"]);
  return selection->errors();
}

bool IsFor64Bits() {
#ifdef GCC_AARCH64_H
  return !TARGET_ILP32;
#else
  return TARGET_64BIT && !TARGET_X32;
#endif
}

}  // namespace
}  // namespace callspan::gcc

// NOLINTNEXTLINE(readability-identifier-naming): GCC's name.
[[gnu::visibility("default")]] int plugin_init(plugin_name_args* plugin,
                                               plugin_gcc_version* version) {
  // GCC's own check would refuse each rebuild of one release by a distribution.
  if (std::string_view(version->basever) != gcc_version.basever) {
    error("callspan: this plugin is for GCC %s, not %s", gcc_version.basever, version->basever);
    return 1;
  }
  const std::vector<std::string> errors = callspan::gcc::ReadArguments(*plugin);
  for (const std::string& text : errors) error("callspan: %s", text.c_str());
  if (!errors.empty()) return 1;
  if (!callspan::gcc::IsFor64Bits()) {
    warning(0, "callspan: only 64-bit code can have probes; this is compiled without them");
    return 0;
  }
  // The runtime finds a function's callers by the unwind tables, at any instruction.
  flag_asynchronous_unwind_tables = 1;
  flag_unwind_tables = 1;
  // These let a caller leave out the bytes of a string that the function does not read.
  if (callspan::gcc::selection->wants_all_values()) flag_ipa_modref = flag_ipa_pure_const = 0;
  callspan::gcc::Register(plugin->base_name);
  return 0;
}
