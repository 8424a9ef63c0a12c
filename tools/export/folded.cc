// SPDX-License-Identifier: Apache-2.0
// Folded stacks, for flamegraph.pl and its kin: "main;parse;read 1234".
#include <algorithm>
#include <string>
#include <vector>

#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/byte_sink.h"
#include "tools/export/totals.h"

namespace callspan::exports {
namespace {

// The format has no escapes. A semicolon would end the frame, and a number after a space would be
// read as a second count.
std::string FrameName(const std::string& label) {
  std::string name = Printable(label);
  std::ranges::replace(name, ';', ':');
  const size_t before_number = name.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && name[before_number] == ' ') name[before_number] = '_';
  return name;
}

}  // namespace

absl::Status WriteFolded(Profile& profile, const Options& options, OutputFile& out) {
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(profile, options));
  RETURN_IF_ERROR(RequireStacksFit(profile));
  std::vector<std::string> names;
  names.reserve(profile.functions.size());
  for (const Function& function : profile.functions) names.push_back(FrameName(function.label));

  ByteSink sink(out.stream());
  std::string stack;
  std::vector<size_t> stack_sizes;  // By depth.
  for (NodeId id{}; id < profile.nodes.size() && !sink.failed(); ++id) {
    const Node& node = profile.nodes[id];
    stack_sizes.resize(node.depth);
    if (node.depth == 0) {
      stack = FrameName(profile.groups[node.group].name);
    } else {
      stack.resize(stack_sizes.back());
    }
    if (!stack.empty()) stack += ';';
    stack += names[node.function];
    stack_sizes.push_back(stack.size());
    const uint64_t value = SelfOf(node.costs, metric);
    if (value == 0) continue;
    sink.Append(stack);
    sink.Append(" ");
    sink.AppendNumber(value);
    sink.Append("\n");
    NoteProgress(options, id, profile.nodes.size());
  }
  return absl::OkStatus();
}

}  // namespace callspan::exports
