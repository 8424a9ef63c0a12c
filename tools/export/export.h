// SPDX-License-Identifier: Apache-2.0
// Writes a profile in the formats of other programs. What is left out goes to its warnings.
#ifndef CALLSPAN_TOOLS_EXPORT_EXPORT_H_
#define CALLSPAN_TOOLS_EXPORT_EXPORT_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tools/base/output_file.h"
#include "tools/profile/metric.h"
#include "tools/profile/profile.h"

namespace callspan::exports {

inline constexpr uint64_t kNoSizeLimit = ~uint64_t{0};

struct Options {
  std::optional<Metric> metric = {};
  // The timeline's shortest call, and the size that raises it further.
  uint64_t min_ns = 0;
  uint64_t max_bytes = uint64_t{128} << 20;
  // The smallest function in a graph.
  double min_share = 0.005;
  std::string table = "functions";
  // Set by what only the totals can follow, such as folding recursion.
  bool needs_totals = false;
  // Called with the fraction that is done.
  std::function<void(double)> progress = [](double) {};
};

// Errors in writing `out` are left for its Commit.
using Writer = absl::Status(Profile& profile, const Options& options, OutputFile& out);

Writer WriteCallgrind;
Writer WriteChrome;
Writer WriteCsv;
Writer WriteDot;
Writer WriteFolded;
Writer WritePerfetto;
Writer WritePprof;
Writer WriteSpeedscope;
Writer WriteSqlite;

// The choices that only some formats can follow.
enum class Setting { kMinTime, kMaxSize, kMetric, kMinShare, kTable, kCorrect, kFoldRecursion };

struct Format {
  std::string name;
  Writer* write;
  std::vector<std::string> suffixes;  // Of the file names that imply it; the usual one first.
  std::vector<Setting> settings;      // The ones that this format follows.
  bool fit_for_terminal;
  std::string next_step;  // "$0" is the file.
  bool marks_estimates = false;
};

const std::vector<Format>& Formats();

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_EXPORT_H_
