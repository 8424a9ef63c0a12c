// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/advice.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "runtime/format/node.h"
#include "runtime/format/timeline.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/profile/function_selector.h"
#include "tools/recording/file_index.h"
#include "tools/totals/function_stats.h"

namespace callspan {
namespace {

// An entry is two units and an exit one.
constexpr uint64_t kTimelineBytesPerCall = 3 * sizeof(format::Unit);
// Roughly what a function's record holds beside its symbol and file.
constexpr uint64_t kRecordBytes = sizeof(format::FunctionRecord) + 8;

struct Usage {
  uint64_t calls = 0;
  double time_ns = 0;
  double probe_ns = 0;
  uint64_t trace_bytes = 0;
};

// What one selector takes out.
struct Candidate {
  std::string selector;
  std::vector<FunctionId> functions;
  Usage usage;
  bool allowed = true;

  double call_ns() const { return usage.time_ns / static_cast<double>(usage.calls); }
};

std::vector<Usage> UsageByFunction(const Profile& profile) {
  double call_ps = 0;
  double line_ps = 0;
  double weight = 0;
  for (const Thread& thread : profile.threads) {
    const format::Process& header = profile.processes[thread.process].header;
    const format::ProbeCost& cost = header.probe_cost;
    const auto calls = static_cast<double>(thread.costs.calls);
    call_ps += profile.mode == format::Mode::kCount || header.budget_ppm != 0
                   ? 1000 * static_cast<double>(thread.AllTime().overhead_ns)
                   : calls * static_cast<double>(cost.timed_ps());
    line_ps += calls * cost.line_ps;
    weight += calls * 1000;
  }
  std::vector<Usage> usages(profile.functions.size());
  for (const FunctionRow& row : FunctionCosts(profile)) {
    const Function& function = profile.functions[row.function];
    const Amount& total = row.costs.total;
    usages[row.function] = {row.costs.calls, static_cast<double>(profile.has.TimeNs(total)),
                            static_cast<double>(row.costs.calls) * call_ps / weight,
                            row.costs.calls * kTimelineBytesPerCall + kRecordBytes +
                                function.symbol.size() + function.file.size()};
  }
  for (const Node& node : profile.nodes) usages[node.function].trace_bytes += sizeof(format::Node);
  for (const Statement& statement : profile.statements) {
    usages[statement.function].probe_ns +=
        static_cast<double>(statement.costs.calls) * line_ps / weight;
  }
  return usages;
}

// A symbol is the only selector that leaves out no overload and no other instance of a template.
// The compiler's clones, such as `f.cold`, go with their function.
std::string SelectorOf(const Function& function) {
  const std::string bare = function.symbol.substr(0, function.symbol.find_first_of(".@"));
  const bool is_word = std::ranges::all_of(bare, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
  });
  return is_word && !function.is_span ? bare : "";
}

// The name of a C function also selects C++ functions and namespaces of that name.
absl::Status ForbidAmbiguous(const Profile& profile, std::map<std::string, Candidate>& candidates) {
  std::string plain_names;
  for (const auto& [selector, candidate] : candidates) {
    if (!selector.starts_with("_Z")) plain_names += selector + ",";
  }
  ASSIGN_OR_RETURN(FunctionSelector selector_list, FunctionSelector::Create("advise", plain_names));
  for (const Function& function : profile.functions) {
    if (!function.symbol.starts_with("_Z") && !function.is_span) continue;
    if (!selector_list.Matches(function)) continue;
    const auto same = candidates.find(function.name.substr(0, function.name.find("::")));
    if (same != candidates.end()) same->second.allowed = false;
  }
  return absl::OkStatus();
}

// By rising time a call.
absl::StatusOr<std::vector<Candidate>> FindCandidates(const Profile& profile,
                                                      const std::vector<Usage>& usages,
                                                      const std::vector<bool>& keep) {
  std::map<std::string, Candidate> by_selector;
  for (FunctionId id{}; id < usages.size(); ++id) {
    const std::string selector = SelectorOf(profile.functions[id]);
    if (selector.empty() || usages[id].calls == 0) continue;
    Candidate& candidate = by_selector[selector];
    candidate.selector = selector;
    candidate.functions.push_back(id);
    candidate.usage.calls += usages[id].calls;
    candidate.usage.time_ns += usages[id].time_ns;
    candidate.usage.probe_ns += usages[id].probe_ns;
    if (profile.session_times.contains(id) || (!keep.empty() && keep[id])) {
      candidate.allowed = false;
    }
  }
  RETURN_IF_ERROR(ForbidAmbiguous(profile, by_selector));
  std::vector<Candidate> candidates;
  for (auto& [selector, candidate] : by_selector) {
    if (candidate.allowed) candidates.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::call_ns);
  return candidates;
}

// Leaves the candidates that save `excess_ns`.
void Choose(double excess_ns, std::vector<Candidate>& candidates) {
  size_t count = 0;
  for (; count < candidates.size() && excess_ns > 0; ++count) {
    excess_ns -= candidates[count].usage.probe_ns;
  }
  candidates.resize(count);
  // The last candidate may save more than was needed, so that those that save little can stay in.
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& candidate) { return candidate.usage.probe_ns; });
  while (!candidates.empty() && excess_ns + candidates.back().usage.probe_ns <= 0) {
    excess_ns += candidates.back().usage.probe_ns;
    candidates.pop_back();
  }
}

Prediction Predict(const std::vector<Usage>& usages, double plain_ns) {
  Prediction prediction;
  for (const Usage& usage : usages) {
    prediction.slowdown += usage.probe_ns / plain_ns;
    prediction.calls += usage.calls;
    prediction.trace_bytes += usage.trace_bytes;
  }
  return prediction;
}

// The CPU time that the recorded code would take without probes.
double PlainNs(const Profile& profile) {
  // Less than this part of the probes' cost is within the error of that.
  constexpr double kLeastShare = 1.0 / 19;
  Amount all = profile.costs.total;
  for (const Thread& thread : profile.threads) all += thread.outside;
  return std::max(
      {static_cast<double>(all.cpu_ns), 1.0, static_cast<double>(all.overhead_ns) * kLeastShare});
}

void AddWarnings(Profile& profile, const Advice& advice) {
  if (advice.after.slowdown > advice.target_slowdown + 0.005) {
    profile.warnings.Add(WarningCode::kTargetMissed,
                         "the calls that stay (--keep, roots, spans, and functions that no "
                         "selector tells apart) cost more than the target: raise --target");
  }
  for (const auto& [name, value] : profile.processes[0].settings) {
    if (name != "CALLSPAN_INCLUDE" && name != "CALLSPAN_EXCLUDE") continue;
    profile.warnings.Add(WarningCode::kEarlierSelectors,
                         absl::StrCat("the prediction holds only if ", name, "=", Printable(value),
                                      " is given again, as for this recording"));
  }
}

}  // namespace

absl::StatusOr<Advice> Advise(Profile& profile, double target_slowdown,
                              const std::vector<bool>& keep) {
  if (!profile.has.calls || !profile.has.overhead || profile.costs.calls == 0) {
    return Error("`advise` needs counted calls and the probes' cost, and this recording (",
                 ModeName(profile.mode),
                 " mode) lacks them: build with `callspan cc` or `callspan c++`, and record with "
                 "`callspan run`");
  }
  std::vector<Usage> usages = UsageByFunction(profile);
  const double plain_ns = PlainNs(profile);
  Advice advice = {target_slowdown, Predict(usages, plain_ns), {}, {}};
  ASSIGN_OR_RETURN(std::vector<Candidate> chosen, FindCandidates(profile, usages, keep));
  Choose((advice.before.slowdown - target_slowdown) * plain_ns, chosen);
  for (const Candidate& candidate : chosen) {
    for (const FunctionId function : candidate.functions) {
      const Usage usage = std::exchange(usages[function], {});
      advice.exclusions.push_back({function, candidate.selector, usage.calls,
                                   static_cast<uint64_t>(usage.time_ns) / usage.calls,
                                   static_cast<uint64_t>(usage.probe_ns)});
    }
  }
  advice.after = Predict(usages, plain_ns);
  AddWarnings(profile, advice);
  return advice;
}

}  // namespace callspan
