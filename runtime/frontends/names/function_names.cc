// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/names/function_names.h"

#include <limits.h>
#include <string.h>

#include "runtime/core/recording.h"
#include "runtime/elf/line_tables.h"
#include "runtime/functions/selection.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

using select::PatternKind;
using select::Text;

constexpr size_t kLoadingStackBytes = size_t{64} << 10;

bool UsesSelectors(PatternKind kind) {
  const options::Options& options = state.options;
  return options.include.has(kind) || options.exclude.has(kind) ||
         options.exclude_subtree.has(kind) || options.roots.has(kind);
}

size_t LeadingUnderscores(const char* name) {
  return Text(name).Span([](char c) { return c == '_'; });
}

// Chooses between two names of one function as the tools do: `malloc`, not `__libc_malloc`.
bool IsBetterName(const char* name, bool global, const char* other, bool other_global) {
  if (other[0] == '\0' || global != other_global) return other[0] == '\0' || global;
  const size_t underscores = LeadingUnderscores(name);
  const size_t other_underscores = LeadingUnderscores(other);
  return underscores != other_underscores ? underscores < other_underscores
                                          : strcmp(name, other) < 0;
}

}  // namespace

bool FunctionNames::Add(uint64_t address) {
  const uint32_t index = size();
  return functions_.Append(state.arena, {address, "", "", false}) &&
         indexes_.Add(state.arena, address, index);
}

bool FunctionNames::ReadSymbols(Text table, Text strings, Scope scope) {
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(table.data);
  const size_t count = table.size / sizeof(Elf64_Sym);
  if (scope == Scope::kAllSymbols) indexes_.Reserve(state.arena, count);
  for (size_t i = 0; i < count; ++i) {
    const Elf64_Sym& symbol = symbols[i];
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
        symbol.st_value == 0)
      continue;
    const Text name = StringAt(strings, symbol.st_name);
    if (name.empty()) continue;
    if (scope == Scope::kAllSymbols && IndexOf(symbol.st_value) == nullptr) Add(symbol.st_value);
    const uint32_t* index = IndexOf(symbol.st_value);
    if (index == nullptr) continue;
    Function& function = functions_[*index];
    const bool global = ELF64_ST_BIND(symbol.st_info) != STB_LOCAL;
    if (!IsBetterName(name.data, global, function.symbol, function.global)) continue;
    function.symbol = state.arena.Copy(name.data);
    function.global = global;
  }
  return count != 0;
}

// A function's file is that of the first row at its address.
bool FunctionNames::ReadSourceFiles(const ModuleFile& file) {
  struct Reading {
    FunctionNames* names;
    const char* latest;
  } reading = {this, ""};
  const auto wants = [](void* context, uint64_t address) {
    const FunctionNames& names = *static_cast<Reading*>(context)->names;
    const uint32_t* index = address != 0 ? names.IndexOf(address) : nullptr;
    return index != nullptr && names.functions_[*index].file[0] == '\0';
  };
  const auto visit = [](void* context, uint64_t address, Text path) {
    AssumeLocked();
    auto& [names, latest] = *static_cast<Reading*>(context);
    if (path != latest) {
      char* copy = state.arena.New<char>(path.size + 1);
      if (copy == nullptr) return;
      latest = static_cast<char*>(memcpy(copy, path.data, path.size));
    }
    names->functions_[*names->IndexOf(address)].file = latest;
  };
  VisitLineRows(file, SelectorHost(), {&reading, wants, visit});
  return reading.latest[0] != '\0';
}

void FunctionNames::LoadOnThisStack(const Module& module, Scope scope) {
  const Note build_id = {module.build_id, module.build_id_size};
  ModuleFile binary;
  // The program's own file can be read even if it has been deleted or replaced.
  if (!binary.Open(module.path, build_id) && build_id.size != 0)
    binary.Open("/proc/self/exe", build_id);
  ModuleFile debug;
  if (binary.Section(".debug_line").empty()) debug.OpenDebugFile(binary, module.path, build_id);

  const ModuleFile& named = binary.Section(".symtab").empty() ? debug : binary;
  if (!ReadSymbols(named.Section(".symtab"), named.Section(".strtab"), scope)) {
    ReadSymbols(binary.Section(".dynsym"), binary.Section(".dynstr"), scope);
    if (UsesSelectors(PatternKind::kName) || UsesSelectors(PatternKind::kSymbol)) {
      WarnOfModule(recording().records, "no_symbols", module,
                   " is stripped or unreadable, so selectors know only the names that it exports; "
                   "put its debug file beside it, or build it with --callspan-frontend=pass");
    }
  }
  if (UsesSelectors(PatternKind::kFile) && !ReadSourceFiles(binary) && !ReadSourceFiles(debug)) {
    WarnOfModule(recording().records, "no_line_table", module,
                 " has no line table, or a compressed one, so file: selectors match nothing in it; "
                 "build it with -g and without -gz, or with --callspan-frontend=pass");
  }
}

void FunctionNames::Load(const Module& module, Scope scope) {
  RunOnSideStack(kLoadingStackBytes, [&] {
    AssumeLocked();
    LoadOnThisStack(module, scope);
  });
}

FunctionDescription FunctionNames::Describe(const FunctionGroup& group, uint32_t index) {
  const Function& function = static_cast<const Function*>(group.context)[index];
  return {.symbol = function.symbol, .file = function.file, .address = function.address};
}

FunctionGroup* FunctionNames::AddGroup(Module* module, format::FrontEnd front_end) const {
  static constexpr FunctionSource kHooks = {format::FrontEnd::kFunctions, Describe, nullptr};
  static constexpr FunctionSource kSleds = {format::FrontEnd::kXray, Describe, nullptr};
  return AddFunctionGroup(recording().records, module, size(),
                          front_end == format::FrontEnd::kXray ? &kSleds : &kHooks,
                          functions_.begin());
}

FunctionGroup* AddLoneFunction(Module* module, uint64_t address, const char* symbol) {
  static constexpr FunctionSource kSource = {
      format::FrontEnd::kFunctions,
      [](const FunctionGroup& group, uint32_t /*index*/) {
        return *static_cast<const FunctionDescription*>(group.context);
      },
      nullptr};
  auto* description = state.arena.New<FunctionDescription>();
  if (description == nullptr) return nullptr;
  *description = {.symbol = state.arena.Copy(symbol), .address = address};
  return AddFunctionGroup(recording().records, module, 1, &kSource, description);
}

}  // namespace callspan::runtime
