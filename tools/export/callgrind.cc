// SPDX-License-Identifier: Apache-2.0
// Callgrind's format, for KCachegrind and callgrind_annotate.
#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/byte_sink.h"
#include "tools/export/totals.h"
#include "tools/profile/recursion_once.h"
#include "tools/totals/line_costs.h"

namespace callspan::exports {
namespace {

using Values = std::array<uint64_t, std::size(kMetricNames)>;

struct Call {
  uint64_t count = 0;
  Values inclusive = {};
};

struct Entry {
  Values self = {};
  std::map<FunctionId, Call> calls;
};

// A name is written once, and after that its number.
class Names {
 public:
  std::string Refer(const std::string& name) {
    const auto [id, added] = ids_.try_emplace(name, ids_.size() + 1);
    const std::string number = absl::StrCat("(", id->second, ")");
    if (!added) return number;
    if (name.empty()) return number + " ???";
    // Readers skip the spaces before a name, and take a number without one for a reference.
    const char* quote = name.starts_with(' ') ? "\"" : "";
    return absl::StrCat(number, " ", quote, Printable(name), quote);
  }

 private:
  absl::flat_hash_map<std::string, size_t> ids_;
};

class CallgrindWriter {
 public:
  CallgrindWriter(const Profile& profile, Metric metric, ByteSink& sink)
      : profile_(profile), metrics_(MetricsOf(profile, metric)), sink_(sink) {}

  void Write() {
    Collect();
    // Lines are summed over the threads.
    if (RequireLines(profile_).ok() && profile_.split == Split::kNone) {
      for (LineCost& line : LineCosts(profile_)) lines_[line.function].push_back(std::move(line));
    }
    PutHeader();
    for (const auto& [key, entry] : entries_) PutEntry(key.first, key.second, entry);
    sink_.Append(absl::StrCat("\ntotals:", Text(totals_)));
  }

 private:
  // Readers sum the calls of a function to get its total. So a recursive call has its count but no
  // cost, and outermost calls get a caller.
  void Collect() {
    std::vector<std::vector<uint64_t>> sums;
    for (const Metric metric : metrics_) sums.push_back(SubtreeSums(profile_, metric));
    std::vector<RecursionOnce> recursion(profile_.functions.size());
    for (NodeId id{}; id < profile_.nodes.size(); ++id) {
      const Node& node = profile_.nodes[id];
      const FunctionId caller =
          node.parent == kNoNode ? kNoFunction : profile_.nodes[node.parent].function;
      Values& self = entries_[{node.group, node.function}].self;
      Call& call = entries_[{node.group, caller}].calls[node.function];
      call.count += profile_.has.calls ? node.costs.calls : node.costs.total.samples;
      const bool outermost = recursion[node.function].IsOutermost(id, node.end);
      for (size_t i = 0; i < metrics_.size(); ++i) {
        self[i] += SelfOf(node.costs, metrics_[i]);
        totals_[i] += SelfOf(node.costs, metrics_[i]);
        if (outermost) call.inclusive[i] += sums[i][id];
      }
    }
  }

  void PutHeader() {
    std::string events;
    sink_.Append(absl::StrCat("# callgrind format\nversion: 1\ncreator: callspan\ncmd: ",
                              Printable(profile_.processes[0].command), "\npositions: line\n"));
    for (const Metric metric : metrics_) {
      const std::string name = absl::StrCat(MetricName(metric), IsTime(metric) ? "_ns" : "");
      sink_.Append(absl::StrCat("event: ", name, " : ", MetricTitle(metric),
                                IsTime(metric) ? " (ns)\n" : "\n"));
      absl::StrAppend(&events, " ", name);
    }
    sink_.Append(absl::StrCat("events:", events, "\n"));
  }

  std::string Text(const Values& values) const {
    std::string text;
    for (size_t i = 0; i < metrics_.size(); ++i) absl::StrAppend(&text, " ", values[i]);
    return text + "\n";
  }

  const Function& FunctionOf(FunctionId id) const {
    return id == kNoFunction ? outside_ : profile_.functions[id];
  }

  // A callee's file is left out if it is the caller's. callgrind_annotate shortens the two kinds of
  // name differently, and would list the function twice.
  void PutPlace(uint32_t group, const Function& function, const Function* caller = nullptr) {
    const char* role = caller != nullptr ? "c" : "";
    const std::string name = profile_.split == Split::kNone
                                 ? function.label
                                 : function.label + " [" + profile_.groups[group].name + "]";
    sink_.Append(absl::StrCat(role, "ob=", modules_.Refer(function.module), "\n"));
    if (caller == nullptr || caller->file != function.file) {
      sink_.Append(
          absl::StrCat(caller == nullptr ? "fl=" : "cfi=", files_.Refer(function.file), "\n"));
    }
    sink_.Append(absl::StrCat(role, "fn=", functions_.Refer(name), "\n"));
  }

  void PutEntry(uint32_t group, FunctionId id, const Entry& entry) {
    const Function& function = FunctionOf(id);
    sink_.Append("\n");
    PutPlace(group, function);
    sink_.Append(absl::StrCat(function.line, Text(PutLines(id, entry.self))));
    for (const auto& [callee, call] : entry.calls) {
      PutPlace(group, FunctionOf(callee), &function);
      // After a count of zero, the cost would be read as the caller's own.
      sink_.Append(absl::StrCat("calls=", std::max<uint64_t>(call.count, 1), " ",
                                FunctionOf(callee).line, "\n", function.line,
                                Text(call.inclusive)));
    }
  }

  // Shares a function's self costs out among the lines in its file, and returns the rest. A sampled
  // line also has the time of callees without source, so lines may have to be scaled down.
  Values PutLines(FunctionId id, const Values& self) {
    std::vector<LineCost>& lines = lines_[id];
    std::erase_if(lines, [&](const LineCost& line) {
      return id == kNoFunction || line.file != FunctionOf(id).file;
    });
    Values sums = {};
    for (const LineCost& line : lines) {
      for (size_t i = 0; i < metrics_.size(); ++i) sums[i] += SelfOf(line.costs, metrics_[i]);
    }
    Values rest = self;
    for (const LineCost& line : lines) {
      Values values = {};
      for (size_t i = 0; i < metrics_.size(); ++i) {
        if (metrics_[i] == Metric::kCalls) continue;
        values[i] = Prorated(std::min(self[i], sums[i]), SelfOf(line.costs, metrics_[i]), sums[i]);
        rest[i] -= values[i];
      }
      sink_.Append(absl::StrCat(line.line, Text(values)));
    }
    return rest;
  }

  const Profile& profile_;
  const std::vector<Metric> metrics_;
  ByteSink& sink_;
  const Function outside_ = {.label = "(outermost calls)"};
  std::map<std::pair<uint32_t, FunctionId>, Entry> entries_;  // By group and function.
  absl::flat_hash_map<FunctionId, std::vector<LineCost>> lines_;
  Values totals_ = {};
  Names modules_;
  Names files_;
  Names functions_;
};

}  // namespace

absl::Status WriteCallgrind(Profile& profile, const Options& options, OutputFile& out) {
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(profile, options));
  ByteSink sink(out.stream());
  CallgrindWriter(profile, metric, sink).Write();
  return absl::OkStatus();
}

}  // namespace callspan::exports
