// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/probed_functions.h"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <tuple>

#include "runtime/abi/probes.h"
#include "runtime/abi/xray_sleds.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/symbols/elf_file.h"
#include "tools/symbols/symbolizer.h"

namespace callspan {
namespace {

// The sections that are loaded, by address.
class Image {
 public:
  struct Section {
    absl::string_view name;
    uint64_t address;
    absl::string_view bytes;
  };

  explicit Image(Elf* elf) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
      GElf_Shdr header;
      if (gelf_getshdr(section, &header) == nullptr || (header.sh_flags & SHF_ALLOC) == 0) continue;
      const Elf_Data* data = elf_rawdata(section, nullptr);
      if (data == nullptr || data->d_buf == nullptr) continue;
      sections_.push_back({absl::NullSafeStringView(elf_strptr(elf, names, header.sh_name)),
                           header.sh_addr,
                           {static_cast<const char*>(data->d_buf), data->d_size}});
    }
  }

  // To the end of the section; empty if the address is in none.
  absl::string_view From(uint64_t address) const {
    for (const Section& section : sections_) {
      if (address - section.address < section.bytes.size())
        return section.bytes.substr(address - section.address);
    }
    return {};
  }

  template <typename T>
  T Read(uint64_t address) const {
    T value = {};
    From(address).copy(reinterpret_cast<char*>(&value), sizeof(value));
    return value;
  }

  std::string String(uint64_t address) const {
    const absl::string_view rest = From(address);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  // Calls visit(address, value) for each element of the arrays in the sections of that name.
  template <typename T, typename Visit>
  void ForEach(absl::string_view name, Visit visit) const {
    for (const Section& section : sections_) {
      if (section.name != name) continue;
      for (size_t at = 0; at + sizeof(T) <= section.bytes.size(); at += sizeof(T)) {
        visit(section.address + at, Read<T>(section.address + at));
      }
    }
  }

 private:
  std::vector<Section> sections_;
};

void AddRecords(const Image& image, std::vector<ProbedFunction>& functions) {
  std::set<std::string> with_lines;
  image.ForEach<abi::ProbeRecord>(
      abi::kRecordSection, [&](uint64_t address, abi::ProbeRecord record) {
        if (record.version != abi::kProbeVersion) return;
        const uint64_t at = address + offsetof(abi::ProbeRecord, info_offset) + record.info_offset;
        const auto info = image.Read<abi::FunctionInfo>(at);
        std::string symbol = image.String(at + info.symbol_offset);
        if ((info.flags & abi::kFunctionIsLine) != 0) {
          with_lines.insert(std::move(symbol));
        } else if (!symbol.empty()) {
          functions.push_back(
              {std::move(symbol),
               image.String(at + offsetof(abi::FunctionInfo, file_offset) + info.file_offset),
               info.line, "pass"});
        }
      });
  for (ProbedFunction& function : functions)
    function.has_line_probes = with_lines.contains(function.symbol);
}

// Whether the code at `address` has a direct call of `target`.
bool Calls(int machine, absl::string_view code, uint64_t address, uint64_t target) {
  constexpr char kCall = '\xe8';
  constexpr uint32_t kBranchWithLink = 0x94000000;
  constexpr uint32_t kBranchDistance = 0x03ffffff;
  const bool is_arm = machine == EM_AARCH64;
  const size_t size = is_arm ? 4 : 5;
  for (size_t at = 0; at + size <= code.size(); at += is_arm ? 4 : 1) {
    uint32_t word = 0;
    std::memcpy(&word, &code[at + size - sizeof(word)], sizeof(word));
    const uint64_t distance = target - (address + at);
    if (is_arm ? word == (kBranchWithLink | (distance / 4 & kBranchDistance))
               : code[at] == kCall && word == static_cast<uint32_t>(distance - size)) {
      return true;
    }
  }
  return false;
}

std::vector<ElfFile::Symbol> SymbolsOf(const ElfFile& file, std::unique_ptr<ElfFile>& debug_file) {
  if (!file.HasSection(".symtab")) {
    debug_file = file.FindLinkedDebugFile();
    if (debug_file == nullptr) debug_file = ElfFile::FindSystemDebugFile(file.BuildId());
  }
  return (debug_file != nullptr ? *debug_file : file).FunctionSymbols();
}

std::vector<uint64_t> CallersOfEntryHook(const ElfFile& file, const Image& image, int machine) {
  std::unique_ptr<ElfFile> debug_file;
  const std::vector<ElfFile::Symbol> symbols = SymbolsOf(file, debug_file);
  const auto hook = std::ranges::find_if(symbols, [](const ElfFile::Symbol& symbol) {
    return std::strcmp(symbol.name, "__cyg_profile_func_enter") == 0;
  });
  std::vector<uint64_t> callers;
  if (hook == symbols.end()) return callers;
  for (const ElfFile::Symbol& symbol : symbols) {
    if (Calls(machine, image.From(symbol.address).substr(0, symbol.size), symbol.address,
              hook->address)) {
      callers.push_back(symbol.address);
    }
  }
  return callers;
}

std::vector<uint64_t> FunctionsWithSleds(const Image& image) {
  std::vector<uint64_t> addresses;
  image.ForEach<abi::Sled>(abi::kSledSection, [&](uint64_t address, const abi::Sled& sled) {
    if (sled.is_usable() && sled.is_entry()) addresses.push_back(sled.Function(address));
  });
  return addresses;
}

// A function's aliases, copies and parts count once.
absl::Status AddByAddress(const std::string& path, const std::vector<uint64_t>& addresses,
                          const char* front_end, std::vector<ProbedFunction>& functions) {
  if (addresses.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(Symbolizer symbolizer, Symbolizer::Open(path, "", UINT64_MAX));
  std::set<std::tuple<std::string, std::string, uint32_t>> seen;
  for (const uint64_t address : addresses) {
    const SourceFrame frame = symbolizer.Lookup(address).front();
    if (!seen.emplace(frame.symbol, frame.definition.file, frame.definition.line).second) continue;
    functions.push_back({frame.symbol, frame.definition.file, frame.definition.line, front_end});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<ProbedFunction>> ListProbedFunctions(const std::string& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<ElfFile> file, ElfFile::Open(path));
  GElf_Ehdr header = {};
  gelf_getehdr(file->elf(), &header);
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN) {
    return Error(path, " is not a program or a shared library: link it first");
  }
  const Image image(file->elf());
  if (!file->HasSection(".text"))
    return Error(path, " is cut short or has no section table: build it again");
  std::vector<ProbedFunction> functions;
  AddRecords(image, functions);
  RETURN_IF_ERROR(AddByAddress(path, CallersOfEntryHook(*file, image, header.e_machine),
                               "functions", functions));
  RETURN_IF_ERROR(AddByAddress(path, FunctionsWithSleds(image), "xray", functions));
  if (!functions.empty()) return functions;
  return Error(path,
               " has no probes: build it with `callspan cc` or `callspan c++`, and check that any "
               "--callspan-include matches a function",
               file->HasSection(".symtab") ? ""
                                           : ". If it was built with --callspan-frontend=functions "
                                             "and then stripped, put its debug file beside it");
}

}  // namespace callspan
