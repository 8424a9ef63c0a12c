// SPDX-License-Identifier: Apache-2.0
#include "tests/support/results.h"

#include <stdexcept>

namespace callspan::test {
namespace {

Row RowFromJson(const Json& json) {
  const auto present = [&](const char* key) { return json.Has(key) && !json[key].IsNull(); };
  const auto text = [&](const char* key) { return present(key) ? json[key].String() : ""; };
  const auto number = [&](const char* key) { return present(key) ? json[key].Int() : kNull; };
  return {.name = text("name"),
          .signature = text("signature"),
          .module = text("module"),
          .file = text("file"),
          .line = number("line"),
          .calls = number("calls"),
          .wall_ns = number("wall_ns"),
          .self_wall_ns = number("self_wall_ns"),
          .cpu_ns = number("cpu_ns"),
          .self_cpu_ns = number("self_cpu_ns"),
          .samples = number("samples"),
          .self_samples = number("self_samples"),
          .timing = text("timing"),
          .calls_exact = !present("calls_exact") || json["calls_exact"].Bool()};
}

const Row* Find(const std::vector<Row>& rows, std::string_view name) {
  for (const Row& row : rows) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace

Results Results::FromJson(const Json& json) {
  Results results;
  results.mode = json["mode"].String();
  for (const Json& warning : json["warnings"].Items()) {
    results.warnings[warning["code"].String()] += warning["count"].Int();
  }
  const bool is_tree = json.Has("nodes");
  std::map<int64_t, int64_t> index_of_id;
  for (const Json& item : json[is_tree ? "nodes" : "functions"].Items()) {
    Row row = RowFromJson(item);
    if (is_tree) {
      if (!item["parent"].IsNull()) row.parent = index_of_id.at(item["parent"].Int());
      index_of_id[item["id"].Int()] = std::ssize(results.rows);
    }
    results.rows.push_back(std::move(row));
  }
  return results;
}

bool Results::Has(std::string_view name) const { return Find(rows, name) != nullptr; }

const Row& Results::operator[](std::string_view name) const {
  const Row* row = Find(rows, name);
  if (row == nullptr) throw std::runtime_error("no row is named " + std::string(name));
  return *row;
}

int64_t Results::Calls(std::string_view name) const { return CallsByName()[std::string(name)]; }

CallCounts Results::CallsByName() const {
  CallCounts calls;
  for (const Row& row : rows) calls[row.name] += row.calls;
  return calls;
}

CallCounts Results::CallsByPath() const {
  CallCounts calls;
  std::vector<std::string> paths;
  for (const Row& row : rows) {
    paths.push_back(row.parent == kNull ? row.name : paths[row.parent] + ";" + row.name);
    calls[paths.back()] += row.calls;
  }
  return calls;
}

}  // namespace callspan::test
