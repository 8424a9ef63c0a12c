// SPDX-License-Identifier: Apache-2.0
// The first half of loading, which no view changes: reads the processes, their functions and
// threads into a profile, and offers each thread's tree as it was recorded.
#ifndef CALLSPAN_TOOLS_LOAD_PROFILE_READER_H_
#define CALLSPAN_TOOLS_LOAD_PROFILE_READER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "tools/load/code_names.h"
#include "tools/load/load_options.h"
#include "tools/load/process_warnings.h"
#include "tools/load/sampled_stacks.h"
#include "tools/load/thread_tree.h"
#include "tools/load/untimed_calls.h"
#include "tools/profile/function_table.h"
#include "tools/profile/profile.h"
#include "tools/stream/recording_files.h"

namespace callspan {

class ProfileReader {
 public:
  // `thread` is an index into Profile::threads. The tree is read only if it is asked for.
  using ThreadVisitor =
      absl::FunctionRef<absl::Status(uint32_t thread, absl::FunctionRef<ThreadTree()> read_tree)>;

  // Both must outlive the reader.
  ProfileReader(const LoadOptions& options, Profile& profile)
      : options_(options), profile_(profile) {}

  // Finds the files, and sets the profile's mode, figures and the headers of its processes.
  absl::Status Open();

  // Fills in the rest, but for nodes, groups and costs.
  absl::Status ReadThreads(ThreadVisitor visit);

  // The functions met so far. ReadThreads ends by moving them to the profile.
  const std::vector<Function>& functions() const { return functions_.functions(); }

 private:
  // The function, file and line, and the probe's place among those of that line.
  using StatementKey = std::tuple<FunctionId, std::string, uint32_t, uint32_t>;

  absl::Status CheckProcesses() const;
  absl::Status ReadProcess(uint32_t index, ThreadVisitor visit);
  ThreadTree ReadTree(const ProcessContext& process, const TallySurvey& survey,
                      const SampledFrames& frames, CodeNames& names, uint32_t id);
  // Returns the ids of the statements.
  IdMap<StatementId> InternFunctions(const Records& records, CodeNames& names,
                                     IdMap<FunctionId>& function_ids);
  void AddSessionTimes(const Records& records, const IdMap<FunctionId>& function_ids);

  const LoadOptions& options_;
  Profile& profile_;
  std::shared_ptr<RecordingFiles> files_ = std::make_shared<RecordingFiles>();
  std::vector<std::optional<uint64_t>> replacements_;  // By Process::number.
  FunctionTable functions_;
  Binaries binaries_;
  SampledStacks stacks_{options_, functions_, profile_};
  UnmatchedSelectors unmatched_;
  bool has_probes_ = false;  // Some process has recorded a call.
  std::map<StatementKey, StatementId> statement_ids_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_PROFILE_READER_H_
