// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/value_query.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/stream/recorded_values.h"
#include "tools/stream/recording_files.h"

namespace callspan {
namespace {

using ValueTest = ValueCondition::Test;

constexpr absl::string_view kLabelName = "label";
constexpr size_t kMostNamesSuggested = 20;

// Longer ones first.
constexpr std::pair<absl::string_view, ValueTest> kValueTests[] = {
    {"==", ValueTest::kEqual},   {"!=", ValueTest::kNotEqual}, {"<=", ValueTest::kAtMost},
    {">=", ValueTest::kAtLeast}, {"=", ValueTest::kEqual},     {"<", ValueTest::kLess},
    {">", ValueTest::kGreater},  {"~", ValueTest::kContains}};

std::optional<long double> NumberIn(const std::string& text) {
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Negative, zero or positive, as the value is to the number; nothing if it is no number.
std::optional<long double> ValueLess(const CallValue& value, long double number) {
  if (const auto* real = std::get_if<double>(&value.data))
    return *real - static_cast<double>(number);
  if (const auto* flag = std::get_if<bool>(&value.data)) return (*flag ? 1 : 0) - number;
  const std::optional<long double> own = value.is_string ? std::nullopt : NumberIn(value.Plain());
  return own ? std::optional(*own - number) : std::nullopt;
}

bool IsOfFunction(const ValueName& name, const Function& function) {
  return name.function.empty() || name.function == function.name || name.function == function.label;
}

absl::Status CheckValueName(const Profile& profile, const ValueName& wanted) {
  if (wanted.name == kLabelName) return absl::OkStatus();
  std::set<std::string> names;
  for (const ProcessFile& process : profile.files->processes) {
    for (const auto& [id, signature] : process.signatures) {
      const Function& function = profile.functions[id];
      const auto note = [&](const std::string& name) {
        names.insert(wanted.function.empty() ? name : function.name + "." + name);
        return name == wanted.name && IsOfFunction(wanted, function);
      };
      if (std::ranges::any_of(signature.arguments, note, &Signature::Part::name) ||
          (signature.result.shape.words() != 0 && note(std::string(kResultName)))) {
        return absl::OkStatus();
      }
    }
  }
  if (names.empty()) {
    return Error(
        "this recording has no arguments or results: build with --callspan-values, and record "
        "with `callspan run --values=FUNCTION`");
  }
  std::vector<std::string> some(names.begin(), names.end());
  if (some.size() > kMostNamesSuggested) {
    some.resize(kMostNamesSuggested);
    some.emplace_back("...");
  }
  return Error("no recorded value is named '", Printable(wanted.ToString()), "': there are ",
               Printable(absl::StrJoin(some, ", ")), ", and label");
}

}  // namespace

absl::StatusOr<ValueName> ValueName::Parse(const std::string& text) {
  const std::string whole(absl::StripAsciiWhitespace(text));
  const size_t dot = whole.rfind('.');
  ValueName parsed = {dot == std::string::npos ? "" : whole.substr(0, dot), whole.substr(dot + 1)};
  if (parsed.name.empty())
    return Error("takes the name of an argument, `result` or `label`, not '", Printable(text), "'");
  for (const absl::string_view word : {kResultName, kLabelName}) {
    if (absl::EqualsIgnoreCase(parsed.name, word)) parsed.name = std::string(word);
  }
  return parsed;
}

absl::StatusOr<ValueCondition> ValueCondition::Parse(const std::string& text) {
  const size_t start = std::min(text.find_first_of("=!<>~"), text.size());
  const absl::string_view rest = absl::string_view(text).substr(start);
  for (const auto& [sign, test] : kValueTests) {
    if (!absl::StartsWith(rest, sign)) continue;
    ASSIGN_OR_RETURN(ValueName name, ValueName::Parse(text.substr(0, start)));
    std::string operand(absl::StripAsciiWhitespace(rest.substr(sign.size())));
    const std::optional<long double> number = NumberIn(operand);
    if (!number && (sign[0] == '<' || sign[0] == '>'))
      return Error("needs a number after ", sign, ", not '", Printable(operand), "'");
    if (operand.size() >= 2 && operand.front() == '"' && operand.back() == '"')
      operand = operand.substr(1, operand.size() - 2);
    return ValueCondition{std::move(name), test, std::move(operand), number};
  }
  return Error("takes a name, one of = != < <= > >= ~, and a value, such as 'size>4096'; not '",
               Printable(text), "'");
}

bool ValueCondition::Holds(const CallValue& value) const {
  if (!value.is_known()) return false;
  if (test == Test::kContains) return absl::StrContains(value.Plain(), operand);
  const std::optional<long double> excess = number ? ValueLess(value, *number) : std::nullopt;
  if (test == Test::kEqual || test == Test::kNotEqual) {
    const bool equal = excess            ? *excess == 0
                       : value.is_string ? value.Plain() == operand
                                         : absl::EqualsIgnoreCase(value.Plain(), operand);
    return equal == (test == Test::kEqual);
  }
  if (!excess) return false;
  if (*excess == 0) return test == Test::kAtMost || test == Test::kAtLeast;
  return (*excess < 0) == (test == Test::kLess || test == Test::kAtMost);
}

absl::Status CheckValueQuery(const Profile& profile, const ValueQuery& query) {
  for (const ValueCondition& condition : query.conditions)
    RETURN_IF_ERROR(CheckValueName(profile, condition.name));
  return query.group_by ? CheckValueName(profile, *query.group_by) : absl::OkStatus();
}

std::optional<CallValue> ValueMatcher::Find(const ValueName& name, const Span& span,
                                            const CallValues& values) const {
  if (!IsOfFunction(name, profile_.functions[span.function])) return std::nullopt;
  const auto argument = std::ranges::find(values.arguments, name.name, &CallArgument::name);
  if (argument != values.arguments.end()) return argument->value;
  if (name.name == kResultName) return values.result;
  if (name.name != kLabelName || span.label.empty()) return std::nullopt;
  return CallValue{std::string(span.label), true};
}

void ValueMatcher::See(const Span& span) {
  if (starts_anew_) {
    holds_.assign(holds_.size(), false);
    group_ = {};
  }
  starts_anew_ = !whole_sessions_ || span.depth == 0;
  if (span.values == nullptr && span.label.empty()) return;
  const CallValues values = ValuesOf(span.values);
  for (size_t i = 0; i < holds_.size(); ++i) {
    const ValueCondition& condition = query_.conditions[i];
    const std::optional<CallValue> value = Find(condition.name, span, values);
    // What the session itself has hides the values of the same name under it.
    if (value) holds_[i] = condition.Holds(*value) || (holds_[i] && span.depth != 0);
  }
  if (!query_.group_by || (group_.is_known() && span.start_ns > group_start_ns_)) return;
  if (std::optional<CallValue> value = Find(*query_.group_by, span, values)) {
    group_ = *std::move(value);
    group_start_ns_ = span.start_ns;
  }
}

void ValueMatcher::Remember(const Span& part) {
  TaskValues& task = tasks_[{part.id.process, part.task}];
  task.holds.resize(holds_.size());
  for (size_t i = 0; i < holds_.size(); ++i) task.holds[i] = task.holds[i] || holds_[i];
  if (!group_.is_known() || (task.group.is_known() && task.group_start_ns <= group_start_ns_))
    return;
  task.group = group_;
  task.group_start_ns = group_start_ns_;
}

void ValueMatcher::Recall(const Span& task) {
  TaskValues& values = tasks_[{task.id.process, task.task}];
  values.holds.resize(holds_.size());
  holds_ = values.holds;
  group_ = values.group;
}

bool ValueMatcher::matches() const {
  return std::ranges::count(holds_, false) == 0 &&
         (whole_sessions_ || !query_.group_by || group_.is_known());
}

}  // namespace callspan
