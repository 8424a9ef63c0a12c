// SPDX-License-Identifier: Apache-2.0
#include "plugin-policy/build_selection.h"

#include <algorithm>
#include <cstdlib>

#include "plugin-policy/system_folders.h"

namespace callspan::policy {
namespace {

constexpr std::string_view kUndeclaredPrefixes[] = {"_ZTh",      "_ZTv",          "_ZTc",
                                                    "_GLOBAL__", "__cxx_global_", "__tls_init"};

bool IsLoneStar(std::string_view value) {
  constexpr char kSpaces[] = " \t\r\n\v\f";
  const size_t first = value.find_first_not_of(kSpaces);
  return first != std::string_view::npos && first == value.find_last_not_of(kSpaces) &&
         value[first] == '*';
}

bool IsSystemFile(std::string_view file) {
  const auto holds = [&](std::string_view folder) {
    return file.find(folder) != std::string_view::npos;
  };
  return std::ranges::any_of(kCompilerFolders, holds) ||
         std::ranges::any_of(kLibraryFolders, holds);
}

}  // namespace

BuildSelection::BuildSelection(const SelectorOption& include, const SelectorOption& exclude,
                               const SelectorOption& lines, const SelectorOption& values)
    : include_(Read(include, "CALLSPAN_BUILD_INCLUDE")),
      exclude_(Read(exclude, "CALLSPAN_BUILD_EXCLUDE")),
      lines_(Read(lines, "CALLSPAN_BUILD_LINES")),
      values_(Read(values, "CALLSPAN_BUILD_VALUES")) {}

BuildSelection::Setting BuildSelection::Read(const SelectorOption& option, const char* variable) {
  const char* text = std::getenv(variable);
  const SelectorOption given =
      option.values.empty() && text != nullptr ? SelectorOption{variable, {text}} : option;
  Setting setting;
  for (const std::string& value : given.values) {
    if (IsLoneStar(value)) {
      setting.has_star = true;
    } else if (const std::string error = setting.selectors.Parse(value); !error.empty()) {
      errors_.push_back(given.name + ": " + error);
      setting.selectors = {};
    }
  }
  return setting;
}

bool BuildSelection::Setting::Names(std::string_view symbol, std::string_view file) {
  return selectors.is_set() && selectors.Matches(symbol, file);
}

std::vector<std::string> BuildSelection::Files() const {
  std::vector<std::string> files;
  for (const Setting* setting : {&include_, &exclude_, &lines_, &values_}) {
    for (const std::string& file : setting->selectors.Files()) files.push_back(file);
  }
  return files;
}

bool BuildSelection::Selects(std::string_view symbol, std::string_view file) {
  return (include_.has_star || !include_.selectors.is_set() || include_.Names(symbol, file)) &&
         !exclude_.has_star && !exclude_.Names(symbol, file);
}

bool BuildSelection::WantsLines(std::string_view symbol, std::string_view file) {
  return lines_.Names(symbol, file) || (lines_.has_star && !IsSystemFile(file));
}

ValuesWanted BuildSelection::WantsValues(std::string_view symbol, std::string_view file) {
  if (HasNoDeclaration(symbol)) return ValuesWanted::kNo;
  if (values_.Names(symbol, file)) return ValuesWanted::kByName;
  return values_.has_star && !IsSystemFile(file) ? ValuesWanted::kByStar : ValuesWanted::kNo;
}

bool HasNoDeclaration(std::string_view symbol) {
  return std::ranges::any_of(kUndeclaredPrefixes,
                             [&](std::string_view prefix) { return symbol.starts_with(prefix); });
}

}  // namespace callspan::policy
