// SPDX-License-Identifier: Apache-2.0
// What recordings say, as one call tree. Every view and export reads a Profile or streams its
// spans, so they all agree. Times count from the start of the earliest process.
#ifndef CALLSPAN_TOOLS_PROFILE_PROFILE_H_
#define CALLSPAN_TOOLS_PROFILE_PROFILE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/format/records.h"
#include "tools/profile/costs.h"
#include "tools/profile/function.h"
#include "tools/profile/ids.h"
#include "tools/profile/path_filter.h"
#include "tools/recording/warnings.h"
#include "tools/symbols/source_files.h"

namespace callspan {

// One call path. Nodes are in preorder: by group, and siblings by falling total time. So the
// subtree of node `i` is [i, end), its first child is i + 1, and its next sibling is `end`.
struct Node {
  NodeId parent = kNoNode;  // kNoNode at the top.
  NodeId end = {};
  FunctionId function = kNoFunction;
  uint32_t group = 0;
  uint32_t depth = 0;  // Zero at the top.
  // A call was open here when its thread was killed, or when the file of a running one was read.
  bool unclosed = false;
  Costs costs;
};

// How the tree is divided into groups of threads.
enum class Split { kNone, kByThread, kByProcess, kByRank };

struct Group {
  std::string name;     // "worker 4711", "app 4700", "rank 3"; empty with Split::kNone.
  uint32_t thread = 0;  // The first of its threads, as an index into Profile::threads.
  Costs costs = {};     // The sum of its top-level nodes, and all calls under them.
};

enum class ProcessStatus {
  kExited,
  kRunning,
  kReplaced,  // By exec, as a later recording of it shows.
  kKilled,    // Or crashed, or left by _exit, or by exec of a program that is not recorded.
  kDetached,  // It outlived a recording by `callspan attach`.
};

struct Process {
  // The process's place among all processes of the input, whichever are selected.
  uint32_t number = 0;
  std::string path;  // Of its recording.
  std::string host;
  std::string command;
  std::string name;  // The base name of the program.
  ProcessStatus status = ProcessStatus::kExited;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint64_t paused_ns = 0;
  std::vector<std::pair<std::string, std::string>> settings;
  // By front end. header.probe_cost is that of the one with the most functions.
  std::vector<format::ProbeCostRecord> probe_costs;
  bool uses_function_hooks = false;  // Some of its calls came through -finstrument-functions.
  format::Process header = {};  // pid, rank, flags, resources, probe_cost, anomalies and so on.
};

struct Thread {
  uint32_t process = 0;  // An index into Profile::processes.
  uint32_t group = 0;
  uint32_t tree = 0;
  uint32_t tid = 0;
  std::string name;
  uint32_t thread_count = 1;  // Above one if later threads went on with the same totals.
  bool ended = false;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  format::ResourceUse resources = {};
  Costs costs;  // Of all its nodes, as for a Group.
  // The samples in which no frame had source, or none but the innermost.
  Amount without_source;
  Amount without_call_site;
  Amount outside;  // Time in no function that is shown.
  // The number of calls that never ended (see Node::unclosed), and the innermost few of them.
  uint32_t unclosed_count = 0;
  std::vector<FunctionId> innermost_unclosed;  // Innermost first.
  uint8_t lower_bounds = 0;                    // LowerBounds, of those calls.

  Amount AllTime() const { return Amount(outside) += costs.total; }
};

// One statement probe or sampled line, summed over threads. A source line may have several probes.
struct Statement {
  FunctionId function = kNoFunction;
  std::string file;
  uint32_t line = 0;
  Costs costs = {};  // `calls` are its hits; `total` has its callees, with recursion counted once.
  Amount callees_self = {};  // The self time of the functions that it called.
};

// The wall times of every finished session of one root, in format::BucketOf buckets. Only the
// choice of processes narrows them.
struct SessionTimes {
  uint64_t max_ns = 0;
  std::vector<uint64_t> buckets = std::vector<uint64_t>(format::kBucketCount);
};

struct TimeRange {
  static constexpr uint64_t kForever = ~uint64_t{0};

  uint64_t from_ns = 0;
  uint64_t to_ns = kForever;  // Not included.

  bool whole() const { return from_ns == 0 && to_ns == kForever; }
};

// The samples of running threads. An interruption that comes late takes several at once.
struct SampleRate {
  uint64_t interruptions = 0;
  uint64_t samples = 0;
  uint64_t cpu_ns = 0;

  SampleRate& operator+=(const SampleRate& other) {
    interruptions += other.interruptions;
    samples += other.samples;
    cpu_ns += other.cpu_ns;
    return *this;
  }

  // The CPU time between interruptions.
  std::optional<uint64_t> ReachedIntervalNs() const {
    return interruptions == 0 ? std::nullopt : std::optional(cpu_ns / interruptions);
  }
};

struct RecordingFiles;

struct Profile {
  format::Mode mode = format::Mode::kOff;
  Figures has;
  uint64_t start_realtime_ns = 0;  // Time zero, on the wall clock.
  uint64_t end_ns = 0;
  TimeRange range;
  PathFilter filter;
  Split split = Split::kNone;
  bool corrected = false;  // Times have had overhead_ns taken out.

  // Holds also functions that no node has.
  IdVector<FunctionId, Function> functions;
  IdVector<NodeId, Node> nodes;
  std::vector<Group> groups;
  std::vector<Process> processes;  // In order of their start.
  std::vector<Thread> threads;     // By process.
  IdVector<StatementId, Statement> statements;
  // With Split::kByThread, each thread's part of `statements`.
  std::vector<std::vector<Statement>> thread_statements;
  std::map<std::string, SourceStamp> source_stamps;  // Of the statements' files.
  SampleRate sample_rate;
  std::map<FunctionId, SessionTimes> session_times;
  Costs costs;  // The sum of the groups.

  // Damage to a timeline is found only when it is streamed, so what streams takes a Profile&.
  Warnings warnings;
  // For what is streamed rather than loaded: see tools/stream.
  std::shared_ptr<const RecordingFiles> files;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PROFILE_H_
