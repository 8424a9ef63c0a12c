// SPDX-License-Identifier: Apache-2.0
// The tables that have a row for each event, and are streamed.
#ifndef CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_
#define CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_

#include "tools/export/tables.h"

namespace callspan::exports {

absl::Status WriteCalls(const Profile& profile, const Options& options, TableWriter& out);
absl::Status WriteMarkers(const Profile& profile, const Options& options, TableWriter& out);
absl::Status WriteSamples(const Profile& profile, const Options& options, TableWriter& out);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_EVENT_TABLES_H_
