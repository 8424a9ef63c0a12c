// SPDX-License-Identifier: Apache-2.0
// Where `callspan run` puts its recording. Each process writes a file of its own into the folder
// OUTPUT.parts, which is a whole recording at every moment, so nothing depends on the final merge.
#ifndef CALLSPAN_TOOLS_RUN_RUN_OUTPUT_H_
#define CALLSPAN_TOOLS_RUN_RUN_OUTPUT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/run/output_names.h"

namespace callspan {

struct ProcessIdentity {
  uint32_t pid;
  std::string host;
  int rank;  // Negative outside MPI.
};

class RunOutput {
 public:
  // `out` is the value of CALLSPAN_OUT, or empty. Creates the folder of parts.
  static absl::StatusOr<RunOutput> Prepare(const std::string& out);

  const std::string& parts_dir() const { return parts_dir_; }
  // Where the parts that a killed run left under the same name are now. Usually empty.
  const std::string& earlier_parts_dir() const { return earlier_parts_dir_; }
  // The value of CALLSPAN_OUT that sends a process's file to the folder of parts.
  std::string OutVariable() const;
  std::vector<std::string> Parts() const;

  // The file that a process's part belongs in, whose folder this creates. It is the same for all,
  // unless the user asked for a directory or used %.
  absl::StatusOr<std::string> Destination(const ProcessIdentity& process) const;
  // Whether a finished recording at a destination gives way. It does only under a name that the
  // user chose: pids come again, above all in containers.
  bool replaces() const { return replaces_; }

  // Gives up the folder of parts, which is removed if it is empty and not `still_needed`.
  void Release(bool still_needed);

 private:
  // True if neither `path` nor its folder of parts existed, and both are now this run's.
  absl::StatusOr<bool> ClaimIfFree(const std::string& path, const std::string& output);
  absl::Status ClaimFreeName(const std::string& folder);
  absl::Status ClaimName(const std::string& path);

  std::string pattern_;
  std::string parts_dir_;
  std::string earlier_parts_dir_;
  bool replaces_ = false;
  FolderLock lock_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_RUN_OUTPUT_H_
