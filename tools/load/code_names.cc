// SPDX-License-Identifier: Apache-2.0
#include "tools/load/code_names.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tools/base/hex.h"
#include "tools/base/status_macros.h"
#include "tools/recording/allocations.h"
#include "tools/recording/clock.h"
#include "tools/recording/locks.h"
#include "tools/recording/samples.h"
#include "tools/recording/symbols.h"

namespace callspan {
namespace {

bool NeedsLookup(const RecordedFunction& function) {
  return function.record.address != 0 && (function.symbol.empty() || function.file.empty());
}

// The addresses that reading a process looks up.
std::set<std::pair<uint32_t, uint64_t>> NeededAddresses(const ProcessReader& reader,
                                                        const Records& records) {
  std::set<std::pair<uint32_t, uint64_t>> addresses;
  for (const RecordedFunction& function : records.functions) {
    if (NeedsLookup(function)) addresses.emplace(function.record.module, function.record.address);
  }
  for (const format::SampleFrame& frame : ReadSampleFrames(reader)) {
    if (frame.has_code()) addresses.emplace(frame.owner, frame.address);
  }
  for (const auto& [tree, thread] : records.threads) {
    for (const format::AllocationFrame& frame : ReadAllocationFrames(reader, tree)) {
      if (frame.kind == format::SampleFrameKind::kCode)
        addresses.emplace(frame.owner, frame.address);
    }
  }
  for (const format::Lock& lock : ReadLockEntries(reader)) {
    if (lock.module != 0) addresses.emplace(lock.module, lock.module_address);
  }
  for (const format::LockPath& path : ReadLockPaths(reader)) {
    if (path.site_module != 0) addresses.emplace(path.site_module, path.site_address);
  }
  return addresses;
}

std::string NameWithoutFile(const RecordedModule& module, uint64_t address) {
  const auto after = module.exports.upper_bound(address);
  if (after != module.exports.begin()) {
    const auto& [start, function] = *std::prev(after);
    if (address - start < function.size) return function.symbol;
  }
  return NameByAddress(module.path, address);
}

}  // namespace

absl::StatusOr<CodeLocation> Binaries::Lookup(const RecordedModule& module,
                                              uint64_t ran_realtime_ns, uint64_t address) {
  if (module.path.empty()) return CodeLocation{{"[unknown]", {}, {}}};
  if (absl::StartsWith(module.path, "linux-vdso.")) return CodeLocation{{"[vdso]", {}, {}}};
  const std::pair key = {module.path, module.build_id};
  if (!binaries_.contains(key)) {
    binaries_.emplace(
        key, Binary{Symbolizer::Open(module.path, BytesOfHex(module.build_id), ran_realtime_ns)});
  }
  Binary& binary = binaries_.at(key);
  RETURN_IF_ERROR(binary.symbolizer.status());
  const auto [location, added] = binary.locations.try_emplace(address);
  if (!added) return location->second;
  location->second = binary.symbolizer->Lookup(address);
  // Lines of a system library whose source is not installed would only hide the caller's.
  for (SourceFrame& frame : location->second) {
    if (binary.symbolizer->uses_system_debug_file() && ModificationTimeNs(frame.place.file) == 0) {
      frame.place = {};
    }
  }
  return location->second;
}

bool Binaries::LacksSplitUnits(const RecordedModule& module) const {
  const auto binary = binaries_.find({module.path, module.build_id});
  return binary != binaries_.end() && binary->second.symbolizer->LacksSplitUnits();
}

CodeNames::CodeNames(const ProcessReader& reader, const Records& records, Binaries& binaries)
    : reader_(reader), records_(records), binaries_(binaries) {
  for (const EmbeddedSymbols& symbols : EmbeddedSymbols::Read(reader)) {
    for (const format::SymbolFrame& frame : symbols.frames) {
      locations_[{frame.module, frame.address}].push_back(
          {symbols.Text(frame.symbol),
           {symbols.Text(frame.definition_file), frame.definition_line},
           {symbols.Text(frame.file), frame.line}});
    }
    for (const format::SymbolSource& source : symbols.sources) {
      stamps_[{source.module, symbols.Text(source.path)}] = {
          source.built_realtime_ns,
          source.has_checksum != 0 ? std::optional(source.checksum) : std::nullopt};
    }
  }
}

const RecordedModule& CodeNames::ModuleOf(uint32_t id) const {
  static const RecordedModule kNone;
  const auto module = records_.modules.find(id);
  return module != records_.modules.end() ? module->second : kNone;
}

absl::StatusOr<const CodeLocation*> CodeNames::Find(uint32_t module, uint64_t address) {
  if (const auto known = locations_.find({module, address}); known != locations_.end()) {
    return &known->second;
  }
  // The program may have built a library as it ran.
  const format::Process& header = reader_.header();
  const uint64_t ran_ns = header.start_realtime_ns + LatestReading(header).monotonic_ns -
                          std::min(header.start.monotonic_ns, LatestReading(header).monotonic_ns);
  ASSIGN_OR_RETURN(CodeLocation location, binaries_.Lookup(ModuleOf(module), ran_ns, address));
  if (header.mode == format::Mode::kSample && binaries_.LacksSplitUnits(ModuleOf(module))) {
    const std::string& path = ModuleOf(module).path;
    // A count of addresses would mean nothing to the reader.
    if (lacking_modules_.insert(module).second) {
      reader_.warnings().Add(
          WarningCode::kInlinesMissing,
          absl::StrCat(path,
                       " was built with -gsplit-dwarf and lacks a .dwo file, so inlined functions "
                       "are part of their callers: put back the .dwo files, or ",
                       path, ".dwp, and record again"));
    }
  }
  return &(locations_[{module, address}] = std::move(location));
}

const CodeLocation& CodeNames::Lookup(uint32_t module, uint64_t address) {
  if (const auto known = made_up_.find({module, address}); known != made_up_.end()) {
    return known->second;
  }
  const absl::StatusOr<const CodeLocation*> found = Find(module, address);
  if (found.ok()) return **found;
  reader_.warnings().Add(
      WarningCode::kSymbolsMissing,
      absl::StrCat(found.status().message(),
                   ModuleOf(module).exports.empty()
                       ? ", so its code has no names: put back the binary that ran, or record with "
                         "`callspan run`, which embeds them"
                       : ", so only the functions that it exports have names: put it back for the "
                         "others, and for lines"));
  return made_up_[{module, address}] = {{NameWithoutFile(ModuleOf(module), address), {}, {}}};
}

Function CodeNames::Describe(uint32_t module, const SourceFrame& frame) const {
  return {.symbol = frame.symbol,
          .module = ModuleOf(module).path,
          .build_id = ModuleOf(module).build_id,
          .file = frame.definition.file.empty() ? frame.place.file : frame.definition.file,
          .line = frame.definition.line};
}

Function CodeNames::Describe(const RecordedFunction& recorded) {
  const format::FunctionRecord& record = recorded.record;
  SourceFrame frame = {recorded.symbol, {recorded.file, record.line}, {}};
  if (NeedsLookup(recorded) && (frame.symbol.empty() || Find(record.module, record.address).ok())) {
    const SourceFrame& found = Lookup(record.module, record.address).front();
    if (frame.symbol.empty()) frame.symbol = found.symbol;
    if (recorded.file.empty()) frame.definition = found.definition;
  }
  Function function = Describe(record.module, frame);
  function.address = record.address;
  function.is_span = record.kind == format::FunctionKind::kSpan;
  return function;
}

SourceStamp CodeNames::Stamp(uint32_t module, const std::string& file) const {
  if (const auto stamp = stamps_.find({module, file}); stamp != stamps_.end()) return stamp->second;
  // The binary may since have been removed or built again.
  const uint64_t start_ns = reader_.header().start_realtime_ns;
  const uint64_t built_ns = ModificationTimeNs(ModuleOf(module).path);
  return {built_ns == 0 ? start_ns : std::min(built_ns, start_ns), std::nullopt};
}

std::string CodeNames::SymbolsToEmbed() {
  EmbeddedSymbols symbols;
  std::set<SourceFile> files;
  for (const auto& [module, address] : NeededAddresses(reader_, records_)) {
    if (locations_.contains({module, address}) || !Find(module, address).ok()) continue;
    for (const SourceFrame& frame : Lookup(module, address)) {
      symbols.frames.push_back({address, module, symbols.AddText(frame.symbol),
                                symbols.AddText(frame.definition.file), frame.definition.line,
                                symbols.AddText(frame.place.file), frame.place.line});
      if (reader_.header().mode == format::Mode::kSample) files.emplace(module, frame.place.file);
    }
  }
  for (const RecordedFunction& function : records_.functions) {
    if (function.record.kind == format::FunctionKind::kLine) {
      files.emplace(function.record.module, function.file);
    }
  }
  for (const auto& [module, file] : files) {
    if (file.empty() || stamps_.contains({module, file})) continue;
    const SourceStamp stamp = StampSource(file, Stamp(module, file).built_realtime_ns);
    symbols.sources.push_back({module, symbols.AddText(file), stamp.built_realtime_ns,
                               stamp.checksum.has_value(), stamp.checksum.value_or(0)});
  }
  return symbols.frames.empty() && symbols.sources.empty() ? "" : symbols.Payload();
}

}  // namespace callspan
