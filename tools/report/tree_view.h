// SPDX-License-Identifier: Apache-2.0
// The `tree` view.
#ifndef CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_

#include <cstddef>
#include <string>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/tree_rows.h"

namespace callspan {

std::string TreeText(const Profile& profile, const TreeOptions& options, const TreeRows& tree,
                     const TextStyle& style);
void WriteTree(const Profile& profile, const TreeOptions& options, const TreeRows& tree,
               JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_
