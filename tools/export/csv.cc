// SPDX-License-Identifier: Apache-2.0
// One table as comma-separated values.
#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/byte_sink.h"
#include "tools/export/tables.h"

namespace callspan::exports {
namespace {

// A spreadsheet would run such a cell, quoted or not.
bool LooksLikeFormula(absl::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first != absl::string_view::npos && absl::StrContains("=+-@\t\r\n", text[first]);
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
    sink_.Append(LooksLikeFormula(text) ? "\"'" : "\"");
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"'; })) {
      sink_.Append(text);
    } else {
      sink_.Append(absl::StrReplaceAll(ValidUtf8(text), {{"\"", "\"\""}}));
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
