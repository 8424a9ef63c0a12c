// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tools/base/text.h"

namespace callspan {
namespace {

// A longer detail is left out of a label, which then gets a number instead.
constexpr size_t kMaxDetailSize = 48;

// The start of the bracketed part that ends at `close`.
size_t OpeningBracket(const std::string& text, size_t close, char opener) {
  int depth = 0;
  for (size_t i = close + 1; i-- > 0;) {
    depth += static_cast<int>(text[i] == text[close]) - static_cast<int>(text[i] == opener);
    if (depth == 0) return i;
  }
  return std::string::npos;
}

std::string Abbreviated(const std::string& text) {
  return absl::StrReplaceAll(
      text,
      {{"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
        "std::string"},
       {"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >",
        "std::string"},
       {"std::basic_string_view<char, std::char_traits<char> >", "std::string_view"},
       {"std::__cxx11::", "std::"},
       {"std::__1::", "std::"},
       {"(anonymous namespace)::", ""}});
}

std::string WithoutTemplateArguments(const std::string& text) {
  std::string out;
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '<');
    if (depth == 0) out += c;
    depth -= static_cast<int>(c == '>' && depth > 0);
  }
  return out;
}

// "(int, char*) const".
std::string Parameters(const Function& function) {
  const std::string text = function.signature.substr(0, function.signature.find(" [clone"));
  const size_t close = text.rfind(')');
  const size_t open = close == std::string::npos ? close : OpeningBracket(text, close, '(');
  if (open == std::string::npos || function.signature == function.name) return "";
  const std::string parameters = Abbreviated(text.substr(open));
  return parameters.size() <= kMaxDetailSize ? parameters : WithoutTemplateArguments(parameters);
}

// The template arguments of the function, or else of its class.
std::string TemplateArguments(const Function& function) {
  const std::string text = Abbreviated(function.signature);
  const size_t end = text.rfind(')');
  const size_t name_end = end == std::string::npos ? end : OpeningBracket(text, end, '(');
  const size_t close = text.rfind('>', name_end);
  const size_t open = close == std::string::npos ? close : OpeningBracket(text, close, '<');
  if (open == std::string::npos || function.signature == function.name) return "";
  const std::string inner = WithoutTemplateArguments(text.substr(open + 1, close - open - 1));
  return absl::StrCat(
      " <", close - open < kMaxDetailSize ? text.substr(open + 1, close - open - 1) : inner, ">");
}

// What tells the compiler's copies of one function apart.
std::string Variant(const Function& function) {
  if (const size_t dot = function.symbol.find('.'); dot != std::string::npos && !function.is_span) {
    return " [" + function.symbol.substr(dot + 1) + "]";
  }
  return absl::EndsWith(function.symbol, "D0Ev") ? " [deleting]" : "";
}

// GCC makes a function of each region, which has the short name of the one around it. Its number
// follows no order that the source shows.
std::string OpenMpRegion(const Function& function) {
  if (function.is_span || !absl::StrContains(function.symbol, "._omp_fn.")) return "";
  return function.line == 0 ? " [OpenMP region]"
                            : absl::StrCat(" [OpenMP region, line ", function.line, "]");
}

std::string Bracketed(const std::string& text) {
  return text.empty() ? "" : " [" + ValidUtf8(text) + "]";
}
std::string File(const Function& function) { return Bracketed(BaseName(function.file)); }
std::string Module(const Function& function) { return Bracketed(BaseName(function.module)); }
std::string BuildId(const Function& function) { return Bracketed(function.build_id.substr(0, 8)); }

using Twins = std::vector<Function*>;

std::vector<Twins> FindTwins(const Twins& functions) {
  std::map<absl::string_view, Twins> by_label;
  for (Function* function : functions) by_label[function->label].push_back(function);
  std::vector<Twins> groups;
  for (auto& [label, twins] : by_label) {
    if (twins.size() > 1) groups.push_back(std::move(twins));
  }
  return groups;
}

}  // namespace

void AssignLabels(std::vector<Function>& functions) {
  Twins all;
  for (Function& function : functions) {
    function.label = function.name + OpenMpRegion(function);
    all.push_back(&function);
  }
  Twins unresolved = all;
  for (const auto detail_of : {Parameters, Variant, TemplateArguments, File, Module, BuildId}) {
    for (const Twins& twins : FindTwins(std::exchange(unresolved, {}))) {
      std::vector<std::string> details;
      for (const Function* function : twins) {
        std::string detail = detail_of(*function);
        details.push_back(detail.size() <= kMaxDetailSize ? detail : "");
      }
      unresolved.insert(unresolved.end(), twins.begin(), twins.end());
      if (std::ranges::count(details, details[0]) == std::ssize(details)) continue;
      for (size_t i = 0; i < twins.size(); ++i) twins[i]->label += details[i];
    }
  }
  // In the order of their symbols, which is the same in every run.
  for (Twins& twins : FindTwins(all)) {
    std::ranges::stable_sort(twins, {}, &Function::symbol);
    for (size_t i = 0; i < twins.size(); ++i) absl::StrAppend(&twins[i]->label, " #", i + 1);
  }
}

}  // namespace callspan
