// SPDX-License-Identifier: Apache-2.0
#include "runtime/options/options.h"

#include "runtime/options/quantities.h"

namespace callspan::options {
namespace {

using format::Keep;
using format::Mode;
using format::Variable;
using select::Message;
using select::Quoted;
using select::Text;

constexpr Text kPrefix = "CALLSPAN_";
constexpr uint64_t kSmallestFile = uint64_t{64} << 10;
constexpr uint64_t kShortestInterval = 100'000;
constexpr uint64_t kLargestCount = 1'000'000'000;

// In the order of their enumerators.
constexpr const char* kSampleClockNames[] = {"cpu", "wall"};
constexpr const char* kCpuTimeNames[] = {"auto", "exact", "off"};
constexpr const char* kClockNames[] = {"auto", "counter", "monotonic"};
constexpr const char* kSwitchNames[] = {"off", "on"};

const char* NameOf(Variable variable) { return format::InfoOf(variable).name; }

size_t EditDistance(Text typed, Text known) {
  constexpr size_t kLongestName = 32;
  size_t row[kLongestName + 1];
  known = known.First(kLongestName);
  for (size_t j = 0; j <= known.size; ++j) row[j] = j;
  for (const char c : typed) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= known.size; ++j) {
      const size_t replaced =
          diagonal + (select::ToLower(c) == select::ToLower(known[j - 1]) ? 0 : 1);
      const size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = replaced < shifted ? replaced : shifted;
    }
  }
  return row[known.size];
}

// Null if no variable is near.
const char* NearestName(Text name) {
  const char* nearest = nullptr;
  size_t least = 4;
  for (const format::VariableInfo& variable : format::kVariables) {
    const Text known = variable.name;
    size_t distance = EditDistance(name, known);
    if (distance > 2 && (name.StartsWith(known) || known.EndsWith(name.From(kPrefix.size - 1))))
      distance = 2;
    if (variable.help == nullptr || distance >= least || 2 * distance > name.size - kPrefix.size)
      continue;
    nearest = variable.name;
    least = distance;
  }
  return nearest;
}

// The compiler wrapper and the plugin read these.
bool IsForBuilding(Text name) {
  return name.StartsWith("CALLSPAN_BUILD_") || name == "CALLSPAN_COMPILER" ||
         name == "CALLSPAN_FRONTEND";
}

bool HasBadEscape(Text path) {
  for (size_t i = 0; i < path.size; ++i) {
    if (path[i] == '%' && !Text("phr%").Contains(path[++i])) return true;
  }
  return false;
}

bool IsInListOfNames(char c) { return select::IsWordChar(c) || select::IsSpace(c) || c == ','; }

class Parser {
 public:
  Parser(const select::Host& host, Reporter report, void* context, Options* options)
      : host_(host), report_(report), context_(context), options_(*options) {}

  bool Parse(const char* const* envp) {
    for (; envp != nullptr && *envp != nullptr; ++envp) Collect(*envp);
    for (int index = 0; index < format::kVariableCount; ++index) {
      variable_ = static_cast<Variable>(index);
      if (!options_.is_set(variable_)) continue;
      options_.any_set |= variable_ != Variable::kRuntime;
      ParseValue(options_.value(variable_));
    }
    if (valid_ && options_.mode != Mode::kOff) CheckCombinations();
    return valid_;
  }

 private:
  void Collect(Text entry) {
    if (!entry.StartsWith(kPrefix)) return;
    const Text name = entry.First(entry.Find('='));
    if (IsForBuilding(name)) return;
    const Text value = entry.From(name.size + 1).Trimmed();
    for (int index = 0; index < format::kVariableCount; ++index) {
      if (name != format::kVariables[index].name) continue;
      if (options_.values[index].empty()) options_.values[index] = value;
      return;
    }
    Message message;
    message << name << " is not a variable of callspan, and is ignored; ";
    if (const char* nearest = NearestName(name)) {
      message << "did you mean " << nearest << "?";
    } else {
      message << "`callspan run --help` lists them";
    }
    report_(context_, Problem::kWarning, message.c_str());
  }

  void Report(Problem problem, Variable variable, Text why, Text more = {}) {
    Message message;
    message << NameOf(variable) << "=" << Quoted{options_.value(variable)} << ": " << why << more;
    report_(context_, problem, message.c_str());
    valid_ &= problem != Problem::kError;
  }

  void Expect(bool accepted, Text form) {
    if (!accepted) Report(Problem::kError, variable_, "expected ", form);
  }

  template <typename Enum, size_t kCount>
  void ParseChoice(Text value, const char* const (&names)[kCount], Enum* choice) {
    Message form;
    for (size_t i = 0; i < kCount; ++i) {
      if (value.EqualsAnyCase(names[i])) {
        *choice = static_cast<Enum>(i);
        return;
      }
      form << (i == 0 ? "" : ", ") << (i + 1 == kCount ? "or " : "") << names[i];
    }
    Expect(false, form.c_str());
  }

  void ParseLimit(Text value, uint32_t* limit) {
    uint64_t count = 0;
    Expect(ParseCount(value, &count) && count >= 1 && count <= kLargestCount,
           "a whole number from 1 to 1000000000");
    *limit = static_cast<uint32_t>(count);
  }

  void ParseSelectors(Text value, select::SelectorList* list) {
    Message error;
    if (!list->Parse(host_, value, &error)) {
      Report(Problem::kError, variable_, error.c_str());
    } else if (list->size() == 0 &&
               (variable_ == Variable::kInclude || variable_ == Variable::kRoots)) {
      Report(Problem::kWarning, variable_, "it holds no selector, so no function is recorded");
    }
  }

  void ParseKeep(Text value) {
    const Text rule = value.First(value.Find(':')).Trimmed();
    const Text amount = value.From(value.Find(':') + 1);
    uint64_t* result = &options_.keep_amount;
    if (rule.EqualsAnyCase("slowest")) {
      options_.keep = Keep::kSlowest;
      Expect(ParseCount(amount, result) && *result >= 1 && *result <= 1'000'000,
             "slowest:N, with N from 1 to 1000000");
    } else if (rule.EqualsAnyCase("over")) {
      options_.keep = Keep::kOver;
      Expect(ParseDuration(amount, result), "over:DURATION with a unit, such as over:5ms");
    } else if (rule.EqualsAnyCase("last")) {
      options_.keep = Keep::kLast;
      Expect(ParseSize(amount, result) && *result >= 1, "last:SIZE, such as last:16M");
    } else {
      Expect(false, "slowest:N, over:DURATION or last:SIZE");
    }
  }

  void ParseValue(Text value) {
    Options& o = options_;
    switch (variable_) {
      case Variable::kMode:
        return ParseChoice(value, format::kModeNames, &o.mode);
      case Variable::kOut:
        return Expect(!HasBadEscape(value),
                      "only %p (pid), %h (host), %r (MPI rank) or %% after a %");
      case Variable::kInclude:
        return ParseSelectors(value, &o.include);
      case Variable::kExclude:
        return ParseSelectors(value, &o.exclude);
      case Variable::kExcludeSubtree:
        return ParseSelectors(value, &o.exclude_subtree);
      case Variable::kRoots:
        return ParseSelectors(value, &o.roots);
      case Variable::kLibcalls:
        return ParseSelectors(value, &o.libcalls);
      case Variable::kLocks:
        return ParseChoice(value, kSwitchNames, &o.locks);
      case Variable::kAllocations:
        return ParseChoice(value, kSwitchNames, &o.allocations);
      case Variable::kValues:
        return ParseSelectors(value, &o.value_functions);
      case Variable::kValueStrings:
        return Expect(value.Span(IsInListOfNames) == value.size,
                      "the names of arguments, or result, with commas between them");
      case Variable::kKeep:
        return ParseKeep(value);
      case Variable::kDepth:
        return ParseLimit(value, &o.depth);
      case Variable::kMinTime:
        return Expect(ParseDuration(value, &o.min_time_ns), kDurationForm);
      case Variable::kBudget:
        return Expect(ParsePercent(value, &o.budget_ppm) && o.budget_ppm > 0,
                      "a percentage above zero, such as 10%");
      case Variable::kSampleInterval:
        return Expect(ParseDuration(value, &o.sample_interval_ns) &&
                          o.sample_interval_ns >= kShortestInterval,
                      "a duration of 100us or more, with a unit (us, ms, s)");
      case Variable::kSampleClock:
        return ParseChoice(value, kSampleClockNames, &o.sample_clock);
      case Variable::kCpuTime:
        return ParseChoice(value, kCpuTimeNames, &o.cpu_time);
      case Variable::kStart:
        o.start_paused = value.EqualsAnyCase("paused");
        return Expect(
            o.start_paused || value.EqualsAnyCase("now") || ParseDuration(value, &o.start_delay_ns),
            "now, paused, or a delay with a unit, such as 2s");
      case Variable::kDuration:
        return Expect(ParseDuration(value, &o.duration_ns) && o.duration_ns > 0,
                      "a duration above zero, with a unit (ms, s, min, h), such as 30s");
      case Variable::kMaxSize:
        return Expect(ParseSize(value, &o.max_size) && o.max_size >= kSmallestFile,
                      "a size of 64K or more, such as 500M or 4G");
      case Variable::kMaxPaths:
        return ParseLimit(value, &o.max_paths);
      case Variable::kClock:
        return ParseChoice(value, kClockNames, &o.clock);
      case Variable::kRunId:
        return Expect(ParseRunId(value), "a whole number; `callspan run` sets it");
      case Variable::kRunLink:
      case Variable::kRuntime:
        return;
    }
  }

  // Unlike a count, it may use all 64 bits.
  bool ParseRunId(Text value) {
    for (const char digit : value) options_.run_id = options_.run_id * 10 + (digit - '0');
    return value.Span(select::IsDigit) == value.size;
  }

  void CheckValues() {
    if (options_.is_set(Variable::kValues)) {
      if (!options_.is_set(Variable::kMode)) options_.mode = Mode::kTrace;
      if (options_.mode == Mode::kTrace) return;
      Report(Problem::kError, Variable::kValues,
             "it needs a timeline; unset CALLSPAN_MODE or set it to trace");
    } else if (options_.is_set(Variable::kValueStrings)) {
      Report(Problem::kError, Variable::kValueStrings,
             "set CALLSPAN_VALUES to the functions that have these arguments");
    }
  }

  void CheckCombinations() {
    CheckValues();
    if (options_.keep != Keep::kAll) {
      if (!options_.is_set(Variable::kMode)) options_.mode = Mode::kTrace;
      if (options_.mode != Mode::kTrace) {
        Report(Problem::kError, Variable::kKeep,
               "it needs a timeline; unset CALLSPAN_MODE or set it to trace");
      } else if (options_.keep != Keep::kLast && !options_.roots.is_set()) {
        Report(Problem::kError, Variable::kKeep,
               "it keeps sessions; set CALLSPAN_ROOTS to the function that runs one");
      }
    }
    if (options_.sample_clock == format::SampleClock::kWall) {
      if (!options_.is_set(Variable::kMode) && options_.mode != Mode::kTrace)
        options_.mode = Mode::kSample;
      if (options_.mode != Mode::kSample) {
        Report(Problem::kError, Variable::kSampleClock,
               "it works only with CALLSPAN_MODE=sample; the other modes time waiting without it");
      }
    }
    if (options_.budget_ppm != 0 && options_.mode != Mode::kAuto && options_.mode != Mode::kTime &&
        options_.mode != Mode::kTrace) {
      Report(Problem::kError, Variable::kBudget,
             "it works only with CALLSPAN_MODE=auto, time or trace");
    }
    if (options_.mode == Mode::kSample && (options_.libcalls.is_set() || options_.locks)) {
      Report(Problem::kError, Variable::kMode,
             "library calls and locks need a call tree; choose another mode");
    }
    if (options_.budget_ppm == 0) options_.budget_ppm = DefaultBudgetPpm(options_.mode);
  }

  const select::Host& host_;
  Reporter report_;
  void* context_;
  Options& options_;
  Variable variable_ = Variable::kMode;
  bool valid_ = true;
};

}  // namespace

Choice Options::Choose(select::Candidate& candidate, bool always_included) {
  const bool included = !include.is_set() || include.Matches(candidate) || always_included;
  const bool excluded = exclude.Matches(candidate);
  const bool hidden = exclude_subtree.Matches(candidate);
  const bool root = roots.Matches(candidate);
  return {hidden || ((included || root) && !excluded), root && !hidden, hidden};
}

void Options::Release(const select::Host& host) {
  include.Release(host);
  exclude.Release(host);
  exclude_subtree.Release(host);
  roots.Release(host);
  libcalls.Release(host);
  value_functions.Release(host);
}

bool ParseOptions(const char* const* envp, const select::Host& host, Reporter report, void* context,
                  Options* options) {
  return Parser(host, report, context, options).Parse(envp);
}

}  // namespace callspan::options
