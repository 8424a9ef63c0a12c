// SPDX-License-Identifier: Apache-2.0
// One table as comma-separated values.
#include <algorithm>

#include "absl/strings/match.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/byte_sink.h"
#include "tools/export/tables.h"

namespace callspan::exports {
namespace {

// A spreadsheet would run such a cell, quoted or not. Some take full-width signs for the usual
// ones.
bool LooksLikeFormula(absl::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  constexpr const char* kStarts[] = {"=",  "+",      "-",      "@",      "\t",    "\r",
                                     "\n", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  return std::ranges::any_of(kStarts,
                             [&](const char* start) { return absl::StartsWith(text, start); });
}

// A spreadsheet that splits at semicolons or tabs does not see the quotes around a field, and
// starts a cell after each of those and after each line end.
std::string Guarded(absl::string_view text) {
  std::string guarded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_cell = i == 0 || absl::StrContains(";\t\r\n", text[i - 1]);
    const bool within_line_end = i > 0 && text.substr(i - 1, 2) == "\r\n";
    if (starts_cell && !within_line_end && LooksLikeFormula(text.substr(i))) guarded += '\'';
    guarded.append(text[i] == '"' ? 2 : 1, text[i]);
  }
  return guarded;
}

class CsvWriter final : public TableWriter {
 public:
  explicit CsvWriter(std::FILE* stream) : sink_(stream) {}

  void BeginTable(const std::string& /*name*/, const std::vector<Column>& columns) override {
    for (const Column& column : columns) {
      Null();
      sink_.Append(column.name);
    }
    EndRow();
  }

  TableWriter& Null() override {
    if (std::exchange(in_row_, true)) sink_.Append(",");
    return *this;
  }

  TableWriter& Number(uint64_t number) override {
    Null();
    sink_.AppendNumber(number);
    return *this;
  }

  TableWriter& Text(absl::string_view text) override {
    Null();
    sink_.Append("\"");
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != ';'; };
    if (std::ranges::all_of(text, is_plain) && !LooksLikeFormula(text)) {
      sink_.Append(text);
    } else {
      sink_.Append(Guarded(ValidUtf8(text)));
    }
    sink_.Append("\"");
    return *this;
  }

  void EndRow() override {
    sink_.Append("\n");
    in_row_ = false;
  }

  bool failed() const override { return sink_.failed(); }

 private:
  ByteSink sink_;
  bool in_row_ = false;
};

}  // namespace

absl::Status WriteCsv(Profile& profile, const Options& options, OutputFile& out) {
  const Table& table = *std::ranges::find(Tables(), options.table, &Table::name);
  RETURN_IF_ERROR(table.require(profile));
  if (table.name != "calls" && options.min_ns != 0) {
    return Error("--min-time applies to single calls: add --table=calls");
  }
  if (table.name == "calls" && options.needs_totals) {
    return Error("--correct and --fold-recursion apply to totals, not to --table=calls");
  }
  CsvWriter writer(out.stream());
  return table.write(profile, options, writer);
}

}  // namespace callspan::exports
