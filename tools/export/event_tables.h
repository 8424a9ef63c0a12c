// SPDX-License-Identifier: Apache-2.0
// The tables that have a row for each event, and are streamed.
#ifndef CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_
#define CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_

#include "tools/export/export.h"
#include "tools/export/table_writer.h"

namespace callspan::exports {

absl::Status WriteCalls(Profile& profile, const Options& options, TableWriter& out);
absl::Status WriteMarkers(Profile& profile, const Options& options, TableWriter& out);
absl::Status WriteSamples(Profile& profile, const Options& options, TableWriter& out);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_
