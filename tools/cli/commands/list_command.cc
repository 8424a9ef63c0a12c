// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "runtime/options/options.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/cli/selector_variables.h"
#include "tools/cli/view.h"
#include "tools/report/json_fields.h"
#include "tools/symbols/probed_functions.h"

namespace callspan::cli {
namespace {

struct Row {
  std::string name;
  const ProbedFunction* function;
  options::Choice choice;

  const char* role() const { return choice.hidden ? "hidden" : choice.root ? "root" : "recorded"; }
};

struct ProbeListing {
  std::string module;
  size_t probed = 0;
  std::vector<Row> rows;
  Warnings warnings;
};

OptionOf<std::string> OptionFor(const SelectorVariable& entry) {
  return TextOption({entry.option, entry.info().value_name, entry.info().help});
}

// As for `callspan run`, an option replaces its variable.
absl::Status ParseSelectors(const Arguments& arguments, options::Options& parsed) {
  for (const SelectorVariable& entry : kSelectorVariables) {
    std::vector<std::string> values = arguments.GetAll(OptionFor(entry));
    if (entry.variable == format::Variable::kInclude) {
      values.insert(values.end(), arguments.operands.begin() + 1, arguments.operands.end());
    }
    const char* variable = values.empty() ? std::getenv(entry.info().name) : nullptr;
    if (variable != nullptr) values.emplace_back(variable);
    for (const std::string& value : values) {
      select::Message error;
      if ((parsed.*entry.list).Parse(select::SystemHost(), value.c_str(), &error)) continue;
      return Error(variable != nullptr ? entry.info().name : absl::StrCat("--", entry.option), ": ",
                   error.c_str());
    }
  }
  return absl::OkStatus();
}

ProbeListing Select(const std::string& path, const std::vector<ProbedFunction>& functions,
                    options::Options& selectors) {
  ProbeListing listing;
  std::error_code ignored;
  listing.module = std::filesystem::absolute(path, ignored).lexically_normal();
  listing.probed = functions.size();
  for (const ProbedFunction& function : functions) {
    select::Candidate candidate(function.symbol.c_str(), function.file.c_str(),
                                listing.module.c_str());
    const options::Choice choice = selectors.Choose(candidate);
    if (choice.selected)
      listing.rows.push_back({select::ShortName(function.symbol), &function, choice});
  }
  std::ranges::sort(listing.rows, {}, [](const Row& row) {
    return std::tie(row.name, row.function->file, row.function->line, row.function->symbol);
  });
  for (const SelectorVariable& entry : kSelectorVariables) {
    const select::SelectorList& list = selectors.*entry.list;
    for (size_t i = 0; i < list.size(); ++i) {
      if (list.matched(i)) continue;
      listing.warnings.Add(WarningCode::kUnmatchedSelector,
                           absl::StrCat("--", entry.option, ": \"", list.text(i),
                                        "\" matches no function with probes in ", path,
                                        "; it may have been inlined. A name starts at the "
                                        "outermost namespace, and *NAME* finds it anywhere"));
    }
  }
  return listing;
}

void PrintListingAsJson(const ProbeListing& listing, size_t limit) {
  JsonWriter json(stdout);
  json.BeginObject().Field("schema_version", kSchemaVersion).Key("mode").Null();
  json.Field("probed_functions", listing.probed).Key("functions").BeginArray();
  for (size_t id = 0; id < std::min(limit, listing.rows.size()); ++id) {
    const Row& row = listing.rows[id];
    const ProbedFunction& function = *row.function;
    json.BeginObject().Field("function_id", id).Field("name", row.name);
    json.Field("signature", select::Signature(function.symbol)).Field("symbol", function.symbol);
    json.Field("module", listing.module).FieldIf(!function.file.empty(), "file", function.file);
    json.FieldIf(function.line != 0, "line", function.line).Field("frontend", function.front_end);
    json.Field("line_probes", function.has_line_probes).Field("role", row.role()).EndObject();
  }
  json.EndArray();
  EndResult(listing.warnings, json);
  Print("\n");
}

// Overloads and instances of a template are told apart by their signatures.
std::string Label(const std::vector<Row>& rows, size_t index) {
  const std::string& name = rows[index].name;
  const bool shared = (index > 0 && rows[index - 1].name == name) ||
                      (index + 1 < rows.size() && rows[index + 1].name == name);
  return shared ? select::Signature(rows[index].function->symbol) : name;
}

void PrintListing(const ProbeListing& listing, const Output& output) {
  TextTable table({{"function", Align::kLeft}, {"source", Align::kLeft}, {"probes", Align::kLeft}});
  const size_t shown = std::min(output.limit, listing.rows.size());
  for (size_t index = 0; index < shown; ++index) {
    const Row& row = listing.rows[index];
    const ProbedFunction& function = *row.function;
    std::string source = BaseName(function.file);
    if (function.line != 0) absl::StrAppend(&source, ":", function.line);
    std::string probes =
        absl::StrCat(function.front_end, function.has_line_probes ? ", lines" : "");
    if (row.choice.hidden || row.choice.root) absl::StrAppend(&probes, " (", row.role(), ")");
    table.AddRow({Label(listing.rows, index), source, probes});
  }
  if (shown != 0) Print(table.Render(output.style));
  Print(MoreRowsNote(listing.rows.size() - shown, "function", output.style));
  Print(absl::StrCat(listing.rows.size(), " of ", listing.probed, " with probes selected\n"));
}

absl::StatusOr<int> RunList(const Arguments& arguments) {
  if (arguments.operands.empty()) return Error("name a program or library: callspan list ./app");
  const std::string& path = arguments.operands.front();
  const Output output = OutputOf(arguments);
  options::Options selectors;
  const absl::Cleanup release = [&] { selectors.Release(select::SystemHost()); };
  RETURN_IF_ERROR(ParseSelectors(arguments, selectors));
  ASSIGN_OR_RETURN(const std::vector<ProbedFunction> functions, ListProbedFunctions(path));
  const ProbeListing listing = Select(path, functions, selectors);
  if (output.json) {
    PrintListingAsJson(listing, output.limit);
  } else {
    PrintListing(listing, output);
  }
  PrintWarnings(listing.warnings);
  return kExitDone;
}

}  // namespace

Command ListCommand() {
  std::vector<Option> own;
  for (const SelectorVariable& entry : kSelectorVariables) {
    own.push_back(OptionFor(entry));
  }
  return {
      .name = "list",
      .summary = "Show the functions of a binary that selectors would match",
      .description =
          "Lists the functions with probes in one program or shared library, as a recording would "
          "select them. Selectors after the binary add to --include. An option that is not given "
          "is read from its CALLSPAN_ variable.",
      .operands = Operands::kWords,
      .operands_usage = "BINARY [SELECTORS...]",
      .options = own + OutputOptions(),
      .examples = {{"callspan list ./app '*parse*'", "Find a function's full name"},
                   {"callspan list ./app --exclude=std", "What is left without the C++ library"}},
      .run = RunList,
  };
}

}  // namespace callspan::cli
