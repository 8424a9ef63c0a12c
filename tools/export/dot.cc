// SPDX-License-Identifier: Apache-2.0
// The call graph in Graphviz's language: one node for each function.
#include <algorithm>
#include <cmath>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/export/byte_sink.h"
#include "tools/export/totals.h"
#include "tools/totals/call_graph.h"
#include "tools/totals/function_stats.h"

namespace callspan::exports {
namespace {

// Graphviz refuses a string of 16 KiB.
constexpr size_t kMaxTextWidth = 1000;

// Labels have backslash escapes, and HTML's entities too.
std::string Escaped(const std::string& text) {
  return absl::StrReplaceAll(ShortenMiddle(Printable(text), kMaxTextWidth),
                             {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

class DotWriter {
 public:
  DotWriter(const Profile& profile, Metric metric, ByteSink& sink)
      : profile_(profile), metric_(metric), sink_(sink) {}

  // Returns the number of functions that were left out.
  size_t Write(double min_share) {
    sink_.Append(absl::StrCat("digraph callspan {\n  label=\"", Escaped(profile_.processes[0].name),
                              ": ", MetricTitle(metric_), "\"; labelloc=t; fontname=Helvetica\n",
                              "  node [shape=box, style=filled, fontname=Helvetica]\n",
                              "  edge [fontname=Helvetica, fontsize=11]\n"));
    const std::vector<FunctionRow> rows = FunctionCosts(profile_);
    const std::vector<bool> shown = ShownRows(rows, min_share);
    absl::flat_hash_set<std::pair<uint32_t, FunctionId>> nodes;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (!shown[i]) continue;
      nodes.insert({rows[i].group, rows[i].function});
      PutNode(rows[i]);
    }
    for (const Edge& edge : CallEdges(profile_)) {
      if (nodes.contains({edge.group, edge.caller}) && nodes.contains({edge.group, edge.callee})) {
        PutEdge(edge);
      }
    }
    sink_.Append("}\n");
    return rows.size() - nodes.size();
  }

 private:
  double Share(uint64_t value, uint32_t group) const {
    return Fraction(value, TotalOf(profile_.groups[group].costs, metric_));
  }

  // With Metric::kCalls, a function that is rarely called is still shown if many calls are under
  // it.
  std::vector<bool> ShownRows(const std::vector<FunctionRow>& rows, double min_share) const {
    const std::vector<uint64_t> sums = SubtreeSums(profile_, metric_);
    absl::flat_hash_set<std::pair<uint32_t, FunctionId>> above_large;
    for (NodeId id{}; id < sums.size(); ++id) {
      const Node& node = profile_.nodes[id];
      if (Share(sums[id], node.group) >= min_share) above_large.insert({node.group, node.function});
    }
    std::vector<bool> shown;
    shown.reserve(rows.size());
    for (const FunctionRow& row : rows) {
      shown.push_back(Share(TotalOf(row.costs, metric_), row.group) >= min_share ||
                      above_large.contains({row.group, row.function}));
    }
    return shown;
  }

  std::string Figure(const char* title, uint64_t value, uint32_t group) const {
    return absl::StrCat("\\n", title, " ", FormatMetric(metric_, value), " (",
                        FormatPercent(Share(value, group)), ")");
  }

  void PutNode(const FunctionRow& row) {
    const Function& function = profile_.functions[row.function];
    const uint64_t self = SelfOf(row.costs, metric_);
    std::string label = Escaped(function.label);
    if (metric_ != Metric::kCalls) {
      label += Figure("total", TotalOf(row.costs, metric_), row.group);
      label += Figure("self", self, row.group);
    }
    if (profile_.has.calls) label += "\\n" + FormatCount(row.costs.calls, "call");
    // From white to orange, as hue, saturation and value.
    const std::string node = absl::StrFormat(
        R"(f%d_%d [label="%s", tooltip="%s", fillcolor="0.07 %.2f 1"])", row.group, row.function,
        label, Escaped(function.signature), 0.8 * std::sqrt(Share(self, row.group)));
    sink_.Append(profile_.split == Split::kNone
                     ? "  " + node + "\n"
                     : absl::StrFormat("  subgraph cluster%d { label=\"%s\"; %s }\n", row.group,
                                       Escaped(profile_.groups[row.group].name), node));
  }

  void PutEdge(const Edge& edge) {
    const uint64_t total = TotalOf(edge.costs, metric_);
    std::string label = metric_ == Metric::kCalls ? "" : FormatMetric(metric_, total);
    if (profile_.has.calls) {
      absl::StrAppend(&label, label.empty() ? "" : "\\n", FormatCount(edge.costs.calls, "call"));
    }
    sink_.Append(absl::StrFormat("  f%d_%d -> f%d_%d [label=\"%s\", penwidth=%.1f]\n", edge.group,
                                 edge.caller, edge.group, edge.callee, label,
                                 1 + 4 * Share(total, edge.group)));
  }

  const Profile& profile_;
  const Metric metric_;
  ByteSink& sink_;
};

}  // namespace

absl::Status WriteDot(Profile& profile, const Options& options, OutputFile& out) {
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(profile, options));
  ByteSink sink(out.stream());
  const size_t left_out = DotWriter(profile, metric, sink).Write(options.min_share);
  if (left_out != 0) {
    profile.warnings.Add(
        WarningCode::kFunctionsLeftOut,
        absl::StrCat("the graph leaves out ", FormatCount(left_out, "function"), " with less than ",
                     FormatPercent(options.min_share), ": --min-percent=0 keeps all"));
  }
  return absl::OkStatus();
}

}  // namespace callspan::exports
