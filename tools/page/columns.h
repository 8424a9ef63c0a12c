// SPDX-License-Identifier: Apache-2.0
// The page's data: JSON objects whose fields web/src/data/schema.ts defines.
#ifndef CALLSPAN_TOOLS_PAGE_COLUMNS_H_
#define CALLSPAN_TOOLS_PAGE_COLUMNS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tools/base/json_writer.h"
#include "tools/page/marks.h"
#include "tools/profile/costs.h"
#include "tools/profile/ids.h"

namespace callspan::page {

// The HTML element that holds the fields that `write` adds, deflated and in base64. So the HTML
// parser never sees text of the recorded program's.
std::string SectionElement(const char* name, absl::FunctionRef<void(JsonWriter&)> write);

// An id as the page has it: kNoId is -1.
template <IsId Id>
int32_t Index(Id id) {
  return static_cast<int32_t>(id);
}

// An array of what `get`, a function or a member, gives for each row.
template <typename Rows, typename Get>
void WriteColumn(JsonWriter& json, const char* key, const Rows& rows, Get get) {
  json.Key(key).BeginArray();
  for (const auto& row : rows) {
    const auto& value = std::invoke(get, row);
    if constexpr (IsId<std::remove_cvref_t<decltype(value)>>) {
      json.Value(Index(value));
    } else {
      json.Value(value);
    }
  }
  json.EndArray();
}

// An array of objects; `write` adds the fields of one.
template <typename Rows, typename Write>
void WriteObjects(JsonWriter& json, const char* key, const Rows& rows, Write write) {
  json.Key(key).BeginArray();
  for (const auto& row : rows) {
    json.BeginObject();
    write(row);
    json.EndObject();
  }
  json.EndArray();
}

void WriteParagraphs(JsonWriter& json, const char* key,
                     const std::vector<std::vector<std::string>>& paragraphs);
void WriteWarnings(JsonWriter& json, const char* key, const std::vector<Warning>& warnings);

// Which figures a table of costs has, and how its rows are marked.
struct CostFormat {
  const Figures& has;
  Marks& marks;
  SortKey sort = SortKey::kTotal;
};

void WriteCosts(JsonWriter& json, const char* key, const CostFormat& format, size_t count,
                absl::FunctionRef<const Costs&(size_t row)> costs_at);

// For rows that have a member `costs`.
template <typename Row>
void WriteCosts(JsonWriter& json, const CostFormat& format, const std::vector<Row>& rows) {
  WriteCosts(json, "costs", format, rows.size(),
             [&](size_t row) -> const Costs& { return rows[row].costs; });
}

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_COLUMNS_H_
