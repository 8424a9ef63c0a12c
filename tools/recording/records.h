// SPDX-License-Identifier: Apache-2.0
// The records of one process, with their strings.
#ifndef CALLSPAN_TOOLS_RECORDING_RECORDS_H_
#define CALLSPAN_TOOLS_RECORDING_RECORDS_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/format/records.h"
#include "runtime/format/variables.h"
#include "tools/recording/process_reader.h"

namespace callspan {

struct RecordedModule {
  std::string path;
  std::string build_id;  // In hexadecimal; empty if it has none.

  struct Export {
    uint32_t size;
    std::string symbol;
  };
  std::map<uint64_t, Export> exports = {};  // By address. Most modules have none here.
};

struct RecordedFunction {
  format::FunctionRecord record;
  std::string symbol;
  std::string file;
};

// The variables that a process was recorded with, by name.
using Settings = std::vector<std::pair<std::string, std::string>>;

// Empty if it was not set.
std::string SettingOf(const Settings& settings, format::Variable variable);

// What was seen of a process from outside.
struct Look {
  format::ProcessLookRecord process = {};
  std::map<uint32_t, format::ThreadLookRecord> threads = {};  // By tid.
};

struct Records {
  Settings settings;
  std::vector<Warning> warnings;               // Those that were not withdrawn.
  std::map<uint32_t, RecordedModule> modules;  // By id.
  std::vector<RecordedFunction> functions;
  std::map<uint32_t, std::string> signatures;  // By FunctionRecord::id.
  // By tree. A tree whose record is lost has one that is otherwise zero.
  std::map<uint32_t, format::ThreadRecord> threads;
  std::vector<format::ResourceSampleRecord> resource_samples;
  std::vector<format::SessionTimesRecord> session_times;
  std::vector<format::QuietTimeRecord> quiet_times;
  Look look;  // The latest that the file holds.
  std::vector<format::TallyRecord> tallies;
  std::vector<format::ProbeCostRecord> probe_costs;
  std::map<uint32_t, format::OverheadRecord> overheads;  // By tree.
  std::vector<format::ThreadLocksRecord> thread_locks;
};

Records ReadRecords(const ProcessReader& reader);

// One thread's calls of the functions that were tallied.
struct Tallies {
  std::map<uint32_t, uint64_t> calls;  // By FunctionRecord::id.
  uint64_t unshown_calls = 0;          // Outside sessions, or under a hidden function.
};

Tallies ReadTallies(const ProcessReader& reader, const Records& records, uint32_t tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_RECORDS_H_
