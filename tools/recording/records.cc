// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/records.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "runtime/format/values.h"

namespace callspan {
namespace {

using format::RecordKind;

// Reads one record from the front.
class RecordParser {
 public:
  explicit RecordParser(absl::string_view bytes) : rest_(bytes) {}

  template <typename Record>
  bool Take(Record& record) {
    if (rest_.size() < sizeof(record)) return false;
    record = StructAt<Record>(rest_);
    rest_.remove_prefix(sizeof(record));
    return true;
  }

  bool Take(std::string& text) {
    const size_t size = rest_.find('\0');
    if (size == absl::string_view::npos) return false;
    text = std::string(rest_.substr(0, size));
    rest_.remove_prefix(size + 1);
    return true;
  }

 private:
  absl::string_view rest_;
};

template <typename... Parts>
bool Parse(absl::string_view bytes, Parts&... parts) {
  RecordParser parser(bytes);
  return (parser.Take(parts) && ...);
}

template <typename Record>
bool Append(absl::string_view bytes, std::vector<Record>& records) {
  if (bytes.size() < sizeof(Record)) return false;
  records.push_back(StructAt<Record>(bytes));
  return true;
}

bool AddRecord(RecordKind kind, absl::string_view bytes, Records& records) {
  std::string first;
  std::string second;
  switch (kind) {
    case RecordKind::kSetting: {
      format::SettingRecord record;
      if (!Parse(bytes, record, first, second)) return false;
      records.settings.emplace_back(std::move(first), std::move(second));
      return true;
    }
    case RecordKind::kWarning: {
      format::WarningRecord record;
      if (!Parse(bytes, record, first, second)) return false;
      if (record.count != 0) records.warnings.push_back({first, record.count, second});
      return true;
    }
    case RecordKind::kModule: {
      format::ModuleRecord record;
      if (!Parse(bytes, record, first)) return false;
      const absl::string_view id(reinterpret_cast<const char*>(record.build_id),
                                 sizeof(record.build_id));
      records.modules[record.id] = {first,
                                    absl::BytesToHexString(id.substr(0, record.build_id_size))};
      return true;
    }
    case RecordKind::kExport: {
      format::ExportRecord record;
      if (!Parse(bytes, record, first)) return false;
      const auto module = records.modules.find(record.module);
      if (module == records.modules.end()) return false;
      module->second.exports[record.address] = {record.size, std::move(first)};
      return true;
    }
    case RecordKind::kFunction: {
      format::FunctionRecord record;
      if (!Parse(bytes, record, first, second)) return false;
      records.functions.push_back({record, std::move(first), std::move(second)});
      return true;
    }
    case RecordKind::kSignature: {
      format::SignatureRecord record;
      if (!Parse(bytes, record, first)) return false;
      records.signatures[record.function] = std::move(first);
      return true;
    }
    case RecordKind::kThread: {
      format::ThreadRecord record;
      if (!Parse(bytes, record)) return false;
      records.threads[record.tree] = record;
      return true;
    }
    case RecordKind::kResourceSample:
      return Append(bytes, records.resource_samples);
    case RecordKind::kQuietTime:
      return Append(bytes, records.quiet_times);
    case RecordKind::kProcessLook:
      records.look = {};
      return Parse(bytes, records.look.process);
    case RecordKind::kThreadLook: {
      format::ThreadLookRecord record;
      if (!Parse(bytes, record)) return false;
      records.look.threads[record.tid] = record;
      return true;
    }
    case RecordKind::kTally:
      return Append(bytes, records.tallies);
    case RecordKind::kProbeCost:
      return Append(bytes, records.probe_costs);
    case RecordKind::kOverhead: {
      format::OverheadRecord record;
      if (!Parse(bytes, record)) return false;
      records.overheads[record.tree] = record;
      return true;
    }
    case RecordKind::kThreadLocks:
      return Append(bytes, records.thread_locks);
    case RecordKind::kSessionTimes:
      return Append(bytes, records.session_times);
  }
  return true;
}

bool AddRecords(absl::string_view bytes, Records& records) {
  while (!bytes.empty()) {
    const auto header = StructAt<format::RecordHeader>(bytes);
    if (header.size < sizeof(header) || header.size > bytes.size() ||
        !AddRecord(header.kind, bytes.substr(0, header.size), records)) {
      return false;
    }
    bytes.remove_prefix(header.size);
  }
  return true;
}

}  // namespace

std::string SettingOf(const Settings& settings, format::Variable variable) {
  for (const auto& [name, value] : settings) {
    if (name == format::InfoOf(variable).name) return value;
  }
  return "";
}

Records ReadRecords(const ProcessReader& reader) {
  Records records;
  std::vector<char> buffer;
  for (const Chunk& chunk : reader.index().Chunks(format::ChunkKind::kRecords)) {
    if (!AddRecords(reader.Read(chunk, buffer), records)) {
      reader.NoteDamage(absl::StrCat("a record after byte ", chunk.offset, " is cut or malformed"));
    }
  }
  for (const Chunk& chunk : reader.index().Chunks(format::ChunkKind::kNodes)) {
    records.threads[chunk.tree].tree = chunk.tree;
  }
  return records;
}

Tallies ReadTallies(const ProcessReader& reader, const Records& records, uint32_t tree) {
  Tallies tallies;
  std::vector<char> buffer;
  for (const auto kind : {format::ChunkKind::kTallies, format::ChunkKind::kUnshownTallies}) {
    for (const Chunk& chunk : reader.index().Chunks(kind, tree)) {
      const absl::string_view bytes = reader.Read(chunk, buffer);
      for (const format::TallyRecord& tally : records.tallies) {
        const auto calls =
            StructAt<uint64_t>(absl::ClippedSubstr(bytes, tally.index * sizeof(uint64_t)));
        if (calls == 0) continue;
        (kind == format::ChunkKind::kTallies ? tallies.calls[tally.function]
                                             : tallies.unshown_calls) += calls;
      }
    }
  }
  return tallies;
}

}  // namespace callspan
