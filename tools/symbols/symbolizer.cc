// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/symbolizer.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <tuple>

#include "absl/strings/match.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/symbols/source_files.h"

namespace callspan {
namespace {

// Of several names for one function, the best comes first: `malloc`, not `__libc_malloc`.
auto SortKey(const ElfFile::Symbol& symbol) {
  return std::make_tuple(symbol.address, symbol.size == 0, !symbol.global,
                         std::strspn(symbol.name, "_"), std::strcspn(symbol.name, "@"),
                         absl::string_view(symbol.name));
}

// One for each address, in ascending order. `debug_file` may be null.
std::vector<ElfFile::Symbol> SortedSymbols(const ElfFile& file, const ElfFile* debug_file,
                                           std::vector<ElfFile::Symbol> (ElfFile::*read)() const) {
  std::vector<ElfFile::Symbol> symbols = (file.*read)();
  if (debug_file != nullptr) {
    const std::vector<ElfFile::Symbol> more = (debug_file->*read)();
    symbols.insert(symbols.end(), more.begin(), more.end());
  }
  std::sort(symbols.begin(), symbols.end(), [](const auto& a, const auto& b) {
    return a.address != b.address ? a.address < b.address : SortKey(a) < SortKey(b);
  });
  symbols.erase(std::unique(symbols.begin(), symbols.end(),
                            [](const auto& a, const auto& b) { return a.address == b.address; }),
                symbols.end());
  return symbols;
}

const ElfFile::Symbol* SymbolAt(const std::vector<ElfFile::Symbol>& symbols, uint64_t address) {
  const auto after = std::partition_point(symbols.begin(), symbols.end(),
                                          [&](const auto& s) { return s.address <= address; });
  if (after == symbols.begin()) return nullptr;
  const ElfFile::Symbol& symbol = after[-1];
  return address - symbol.address < std::max<uint64_t>(symbol.size, 1) ? &symbol : nullptr;
}

}  // namespace

absl::StatusOr<Symbolizer> Symbolizer::Open(const std::string& path, const std::string& build_id,
                                            uint64_t ran_realtime_ns) {
  Symbolizer symbolizer;
  symbolizer.path_ = path;
  ASSIGN_OR_RETURN(symbolizer.file_, ElfFile::Open(path));
  const ElfFile& file = *symbolizer.file_;
  // A recording may hold only the start of a very long build id.
  if (build_id.empty() ? ModificationTimeNs(path) > ran_realtime_ns
                       : !absl::StartsWith(file.BuildId(), build_id)) {
    return Error(path, " has been rebuilt since it was recorded");
  }
  if (!file.HasSection(".debug_info")) {
    symbolizer.debug_file_ = file.FindLinkedDebugFile();
    if (symbolizer.debug_file_ == nullptr) {
      symbolizer.debug_file_ = ElfFile::FindSystemDebugFile(file.BuildId());
      symbolizer.uses_system_debug_file_ = symbolizer.debug_file_ != nullptr;
    }
  }
  symbolizer.debug_info_ = std::make_unique<DebugInfo>(
      symbolizer.debug_file_ != nullptr ? *symbolizer.debug_file_ : file, path);
  symbolizer.IndexSymbols();
  return symbolizer;
}

void Symbolizer::IndexSymbols() {
  symbols_ = SortedSymbols(*file_, debug_file_.get(), &ElfFile::FunctionSymbols);
  writable_sections_ = file_->WritableSections();
  sections_ = file_->CodeSections();
  function_starts_ = file_->FunctionStarts();
}

CodeLocation Symbolizer::Lookup(uint64_t address) {
  const auto holds_it = [&](const ElfFile::Section& section) {
    return address - section.address < section.size;
  };
  if (std::ranges::any_of(writable_sections_, holds_it) &&
      std::ranges::none_of(sections_, holds_it))
    return {{VariableAt(address), {}, {}}};
  CodeLocation location = debug_info_->Lookup(address);
  std::string& name = location.front().symbol;
  const ElfFile::Symbol* symbol = SymbolAt(symbols_, address);
  if (symbol != nullptr) name = OriginalSymbol(symbol->name);
  if (name.empty()) name = MakeUpName(address);
  for (SourceFrame& frame : location) {
    if (frame.symbol.empty()) frame.symbol = "[inlined]";
  }
  if (symbol == nullptr) return location;
  SourceFrame& function = location.front();
  // With -gline-tables-only, a function's first line is all that tells where it is.
  if (function.definition.line == 0 && function.place.line != 0)
    function.definition = debug_info_->Lookup(symbol->address).front().place;
  if (function.definition.file.empty() && function.place.file.empty())
    function.definition.file = SourceOfTwin(*symbol);
  return location;
}

// What tells a static function from others of its name. Empty if there are none.
std::string Symbolizer::SourceOfTwin(const ElfFile::Symbol& symbol) {
  if (*symbol.source == '\0') return "";
  if (namesakes_.empty()) {
    for (const ElfFile::Symbol& each : symbols_)
      namesakes_.emplace(OriginalSymbol(each.name), &each);
  }
  const std::string name = OriginalSymbol(symbol.name);
  bool has_global = false;
  bool has_own_body = false;
  bool in_other_source = false;
  std::set<uint32_t> of_same_file_name;
  for (auto [entry, end] = namesakes_.equal_range(name); entry != end; ++entry) {
    const ElfFile::Symbol& other = *entry->second;
    if (*other.source == '\0') {
      has_global = true;
    } else if (other.source_number == symbol.source_number) {
      has_own_body |= other.name == name;
    } else {
      in_other_source = true;
      if (std::strcmp(other.source, symbol.source) == 0)
        of_same_file_name.insert(other.source_number);
    }
  }
  // The parts and copies of a global function, such as "f.cold", are local symbols too.
  if (has_global ? !has_own_body : !in_other_source) return "";
  if (of_same_file_name.empty()) return symbol.source;
  const auto earlier =
      std::distance(of_same_file_name.begin(), of_same_file_name.lower_bound(symbol.source_number));
  return absl::StrCat(symbol.source, " #", earlier + 1);
}

std::string Symbolizer::VariableAt(uint64_t address) {
  if (variables_.empty())
    variables_ = SortedSymbols(*file_, debug_file_.get(), &ElfFile::VariableSymbols);
  const ElfFile::Symbol* variable = SymbolAt(variables_, address);
  if (variable == nullptr) return NameByAddress(path_, address);
  const std::string name = OriginalSymbol(variable->name);
  const uint64_t offset = address - variable->address;
  return offset == 0 ? name : absl::StrCat(name, "+0x", absl::Hex(offset));
}

std::string Symbolizer::MakeUpName(uint64_t address) const {
  for (const ElfFile::Section& section : sections_) {
    if (address - section.address < section.size && absl::StrContains(section.name, "plt")) {
      return "[plt]";
    }
  }
  const auto after = std::partition_point(function_starts_.begin(), function_starts_.end(),
                                          [&](uint64_t start) { return start <= address; });
  return NameByAddress(path_, after == function_starts_.begin() ? address : after[-1]);
}

std::string NameByAddress(const std::string& module_path, uint64_t address) {
  return absl::StrCat(BaseName(module_path), "+0x", absl::Hex(address));
}

std::string OriginalSymbol(std::string symbol) {
  for (const char* suffix : {"@", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.",
                             ".llvm.", ".localalias", ".__uniq."}) {
    const size_t start = symbol.find(suffix, 1);
    if (start != std::string::npos) symbol.resize(start);
  }
  return symbol;
}

}  // namespace callspan
