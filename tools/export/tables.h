// SPDX-License-Identifier: Apache-2.0
// The tables of a recording.
#ifndef CALLSPAN_TOOLS_EXPORT_TABLES_H_
#define CALLSPAN_TOOLS_EXPORT_TABLES_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "tools/export/export.h"
#include "tools/export/table_writer.h"

namespace callspan::exports {

struct Table {
  std::string name;
  // An error with the remedy if the profile lacks the data.
  absl::Status (*require)(const Profile&);
  std::function<absl::Status(Profile&, const Options&, TableWriter&)> write;
};

const std::vector<Table>& Tables();

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TABLES_H_
