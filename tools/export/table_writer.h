// SPDX-License-Identifier: Apache-2.0
// Takes tables of numbers and text, for CSV and SQLite alike.
#ifndef CALLSPAN_TOOLS_EXPORT_TABLE_WRITER_H_
#define CALLSPAN_TOOLS_EXPORT_TABLE_WRITER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace callspan::exports {

struct Column {
  const char* name;
  bool is_text = false;
};

// Takes the cells of each row in the order of the columns.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  virtual void BeginTable(const std::string& name, const std::vector<Column>& columns) = 0;
  virtual TableWriter& Null() = 0;
  virtual TableWriter& Number(uint64_t number) = 0;
  // Any bytes.
  virtual TableWriter& Text(absl::string_view text) = 0;
  virtual void EndRow() = 0;
  virtual bool failed() const = 0;

  TableWriter& NumberIf(bool known, uint64_t number) { return known ? Number(number) : Null(); }
  TableWriter& TextIfAny(absl::string_view text) { return text.empty() ? Null() : Text(text); }
};

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TABLE_WRITER_H_
