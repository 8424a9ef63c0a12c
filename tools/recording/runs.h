// SPDX-License-Identifier: Apache-2.0
// Which files are one run. docs/many-processes.md gives the rule, which every command follows.
#ifndef CALLSPAN_TOOLS_RECORDING_RUNS_H_
#define CALLSPAN_TOOLS_RECORDING_RUNS_H_

#include <string>
#include <vector>

namespace callspan {

// Until it ends, `callspan run -o X` keeps its processes' files in the folder X + this.
inline constexpr char kPartsSuffix[] = ".parts";

// The files of each run, the earliest run first. An unreadable file is a run by itself.
std::vector<std::vector<std::string>> GroupIntoRuns(const std::vector<std::string>& paths);

// The files among `paths` that are of the same run as `path`, which is one of them.
std::vector<std::string> RunOfFile(const std::string& path, const std::vector<std::string>& paths);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_RUNS_H_
