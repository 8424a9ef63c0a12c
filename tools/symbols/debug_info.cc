// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/symbols/split_units.h"

namespace callspan {
namespace {

// Limits on following links, which form loops in a damaged file.
constexpr int kMaxOriginLinks = 8;
constexpr size_t kMaxInlineDepth = 1024;
constexpr int kMaxSkippedRows = 16;

// Entries by the addresses that they cover.
class RangeTable {
 public:
  void Add(Dwarf_Die die) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
      // Linkers move the code that they discard to address zero.
      if (start != 0 && start < end) ranges_.try_emplace(start, Range{end, die});
    }
  }

  std::optional<Dwarf_Die> Find(uint64_t address) const {
    auto range = ranges_.upper_bound(address);
    if (range == ranges_.begin() || address >= (--range)->second.end) return std::nullopt;
    return range->second.die;
  }

 private:
  struct Range {
    uint64_t end;
    Dwarf_Die die;
  };
  std::map<uint64_t, Range> ranges_;
};

struct UnitIndex {
  RangeTable functions;
  // The namespace, class or function around each of these, by the entry's address.
  absl::flat_hash_map<const void*, Dwarf_Die> scopes;
};

bool IsNamedScope(int tag) {
  return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
         tag == DW_TAG_union_type || tag == DW_TAG_subprogram;
}

UnitIndex IndexUnit(const Dwarf_Die& unit) {
  struct Pending {
    Dwarf_Die parent;
    std::optional<Dwarf_Die> scope;
  };
  UnitIndex index;
  std::vector<Pending> pending = {{unit, std::nullopt}};
  while (!pending.empty()) {
    Pending next = pending.back();
    pending.pop_back();
    Dwarf_Die child;
    for (int end = dwarf_child(&next.parent, &child); end == 0;
         end = dwarf_siblingof(&child, &child)) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_lexical_block || tag == DW_TAG_module) {
        pending.push_back({child, next.scope});
      }
      if (!IsNamedScope(tag)) continue;
      if (tag == DW_TAG_subprogram) index.functions.Add(child);
      if (next.scope.has_value()) index.scopes.emplace(child.addr, *next.scope);
      pending.push_back({child, child});
    }
  }
  return index;
}

// The entry that declares what `die` defines or inlines.
Dwarf_Die Declaration(Dwarf_Die die) {
  for (int i = 0; i < kMaxOriginLinks; ++i) {
    Dwarf_Attribute link;
    Dwarf_Die target;
    if (dwarf_attr(&die, DW_AT_abstract_origin, &link) == nullptr &&
        dwarf_attr(&die, DW_AT_specification, &link) == nullptr) {
      break;
    }
    if (dwarf_formref_die(&link, &target) == nullptr) break;
    die = target;
  }
  return die;
}

const char* Text(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
}

std::string FullPath(const Dwarf_Die& unit, const char* file) {
  if (file == nullptr) return "";
  const char* directory = Text(unit, DW_AT_comp_dir);
  // libdw has already put a relative directory of compilation in front.
  const bool join = directory != nullptr && directory[0] == '/';
  return (std::filesystem::path(join ? directory : "") / file).lexically_normal();
}

SourcePlace PlaceOf(Dwarf_Die die, unsigned file_name, unsigned line_name) {
  Dwarf_Attribute attribute;
  Dwarf_Word line = 0;
  Dwarf_Word file = 0;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr_integrate(&die, line_name, &attribute), &line) != 0 || line == 0 ||
      dwarf_formudata(dwarf_attr_integrate(&die, file_name, &attribute), &file) != 0 ||
      dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ==
          nullptr ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return {};
  }
  return {FullPath(unit, dwarf_filesrc(files, file, nullptr, nullptr)),
          static_cast<uint32_t>(line)};
}

// The call inlined directly into `scope` whose code includes the address.
std::optional<Dwarf_Die> FindInlinedCall(Dwarf_Die scope, uint64_t address) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0;) {
    const int tag = dwarf_tag(&child);
    const bool is_call = tag == DW_TAG_inlined_subroutine;
    if ((is_call || tag == DW_TAG_lexical_block) && dwarf_haspc(&child, address) == 1) {
      if (is_call) return child;
      scope = child;
      end = dwarf_child(&scope, &child);
    } else {
      end = dwarf_siblingof(&child, &child);
    }
  }
  return std::nullopt;
}

}  // namespace

class DebugInfo::Index {
 public:
  Index(const ElfFile& file, const std::string& module_path)
      : dwarf_(dwarf_begin_elf(file.elf(), DWARF_C_READ, nullptr)),
        split_units_(file, module_path) {
    // Clang writes no .debug_aranges, so the units are asked one by one.
    Dwarf_Die die;
    for (Dwarf_CU* unit = nullptr;
         dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
      units_.Add(die);
    }
  }
  ~Index() { dwarf_end(dwarf_); }

  const SplitUnits& split_units() const { return split_units_; }

  CodeLocation Lookup(uint64_t address) {
    const std::optional<Dwarf_Die> unit = units_.Find(address);
    if (!unit.has_value()) return CodeLocation(1);
    // Code that the compiler merged from several lines has line zero, and goes with the code
    // before it.
    for (int skipped = 0;; ++skipped) {
      Dwarf_Die unit_die = *unit;
      Dwarf_Line* row = dwarf_getsrc_die(&unit_die, address);
      int line = 0;
      Dwarf_Addr row_start = 0;
      const bool found = dwarf_lineno(row, &line) == 0 && dwarf_lineaddr(row, &row_start) == 0;
      if (found && line == 0 && skipped < kMaxSkippedRows &&
          InOneFunction(*unit, address, row_start - 1)) {
        address = row_start - 1;
        continue;
      }
      CodeLocation frames = Frames(*unit, address);
      frames.back().place = line > 0
                                ? SourcePlace{FullPath(*unit, dwarf_linesrc(row, nullptr, nullptr)),
                                              static_cast<uint32_t>(line)}
                                : frames.back().definition;
      return frames;
    }
  }

 private:
  const UnitIndex& IndexOf(const Dwarf_Die& unit) {
    const auto [index, added] = indexes_.try_emplace(unit.cu);
    if (added) index->second = IndexUnit(unit);
    return index->second;
  }

  bool InOneFunction(const Dwarf_Die& unit, uint64_t first, uint64_t second) {
    const RangeTable& functions = IndexOf(split_units_.FullUnit(unit)).functions;
    const std::optional<Dwarf_Die> one = functions.Find(first);
    const std::optional<Dwarf_Die> other = functions.Find(second);
    return one.value_or(Dwarf_Die{}).addr == other.value_or(Dwarf_Die{}).addr;
  }

  CodeLocation Frames(const Dwarf_Die& unit, uint64_t address) {
    CodeLocation frames;
    for (std::optional<Dwarf_Die> scope =
             IndexOf(split_units_.FullUnit(unit)).functions.Find(address);
         scope.has_value() && frames.size() < kMaxInlineDepth;
         scope = FindInlinedCall(*scope, address)) {
      if (!frames.empty()) frames.back().place = PlaceOf(*scope, DW_AT_call_file, DW_AT_call_line);
      frames.push_back({Symbol(*scope), PlaceOf(*scope, DW_AT_decl_file, DW_AT_decl_line), {}});
    }
    if (frames.empty()) frames.emplace_back();
    return frames;
  }

  // GCC records no mangled name for a function that only its own unit can call.
  std::string Symbol(const Dwarf_Die& function) {
    for (const unsigned name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
      if (const char* mangled = Text(function, name)) return mangled;
    }
    Dwarf_Die die = Declaration(function);
    Dwarf_Die unit;
    const char* own_name = Text(die, DW_AT_name);
    if (own_name == nullptr || dwarf_diecu(&die, &unit, nullptr, nullptr) == nullptr) return "";
    const auto& scopes = IndexOf(unit).scopes;
    std::string symbol = own_name;
    for (auto scope = scopes.find(die.addr); scope != scopes.end(); scope = scopes.find(die.addr)) {
      die = scope->second;
      const char* name = Text(die, DW_AT_name);
      if (name == nullptr) {
        name = dwarf_tag(&die) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
      }
      symbol.insert(0, std::string(name) + "::");
    }
    return symbol;
  }

  Dwarf* dwarf_;
  SplitUnits split_units_;
  RangeTable units_;
  std::map<const Dwarf_CU*, UnitIndex> indexes_;
};

DebugInfo::DebugInfo(const ElfFile& file, const std::string& module_path)
    : index_(std::make_unique<Index>(file, module_path)) {}

DebugInfo::~DebugInfo() = default;

CodeLocation DebugInfo::Lookup(uint64_t address) { return index_->Lookup(address); }

bool DebugInfo::LacksSplitUnits() const { return index_->split_units().lacks_units(); }

}  // namespace callspan
