// SPDX-License-Identifier: Apache-2.0
// Every table that the recording can fill, as an SQLite database.
#include <sqlite3.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/tables.h"
#include "tools/stream/spans.h"

namespace callspan::exports {
namespace {

// Keeps the first error, and writes nothing after it.
class SqliteWriter final : public TableWriter {
 public:
  explicit SqliteWriter(const std::string& path) {
    // A relative path that starts with "file:" would be read as a URI.
    const std::string plain_path = path.starts_with('/') ? path : "./" + path;
    Check(sqlite3_open_v2(plain_path.c_str(), &database_,
                          SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr));
    // The file gets its name only when it is whole, so it needs no journal.
    Execute("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; BEGIN");
  }
  SqliteWriter(const SqliteWriter&) = delete;

  ~SqliteWriter() override {
    sqlite3_finalize(insert_);
    sqlite3_close(database_);
  }

  void BeginTable(const std::string& name, const std::vector<Column>& columns) override {
    std::string declarations;
    std::string parameters;
    for (const Column& column : columns) {
      const char* comma = parameters.empty() ? "" : ", ";
      absl::StrAppend(&declarations, comma, column.name, column.is_text ? " TEXT" : " INTEGER");
      absl::StrAppend(&parameters, comma, "?");
    }
    Execute(absl::StrCat("CREATE TABLE ", name, " (", declarations, ")"));
    sqlite3_finalize(std::exchange(insert_, nullptr));
    const std::string insert = absl::StrCat("INSERT INTO ", name, " VALUES (", parameters, ")");
    Check(sqlite3_prepare_v2(database_, insert.c_str(), -1, &insert_, nullptr));
  }

  TableWriter& Null() override { return Check(sqlite3_bind_null(insert_, ++column_)); }

  TableWriter& Number(uint64_t number) override {
    return Check(sqlite3_bind_int64(insert_, ++column_, static_cast<sqlite3_int64>(number)));
  }

  TableWriter& Text(absl::string_view text) override {
    const std::string valid = ValidUtf8(text);
    return Check(sqlite3_bind_text64(insert_, ++column_, valid.data(), valid.size(),
                                     SQLITE_TRANSIENT, SQLITE_UTF8));
  }

  void EndRow() override {
    column_ = 0;
    if (failed()) return;
    Check(sqlite3_step(insert_));
    sqlite3_reset(insert_);
  }

  bool failed() const override { return !error_.empty(); }

  // Returns the error, if any.
  const std::string& Commit() {
    Execute("COMMIT");
    return error_;
  }

 private:
  TableWriter& Check(int result) {
    if (result != SQLITE_OK && result != SQLITE_DONE && !failed()) error_ = sqlite3_errstr(result);
    return *this;
  }

  void Execute(const std::string& sql) {
    if (!failed()) Check(sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr));
  }

  sqlite3* database_ = nullptr;
  sqlite3_stmt* insert_ = nullptr;
  int column_ = 0;
  std::string error_;
};

}  // namespace

absl::Status WriteSqlite(Profile& profile, const Options& options, OutputFile& out) {
  if (out.temporary_path().empty()) {
    return Error("an SQLite database must be a regular file: name one with -o");
  }
  if (options.min_ns != 0) RETURN_IF_ERROR(RequireTimeline(profile, "--min-time"));
  SqliteWriter writer(out.temporary_path());
  for (const Table& table : Tables()) {
    if (table.require(profile).ok()) RETURN_IF_ERROR(table.write(profile, options, writer));
  }
  const std::string& error = writer.Commit();
  return error.empty() ? absl::OkStatus() : Error("cannot write ", out.name(), ": ", error);
}

}  // namespace callspan::exports
