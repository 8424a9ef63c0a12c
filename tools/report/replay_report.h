// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `replay`, a row at a time.
#ifndef CALLSPAN_TOOLS_REPORT_REPLAY_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_REPLAY_REPORT_H_

#include <map>
#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/calls/replay_row.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"

namespace callspan {

// The columns have fixed widths, since later rows are not known yet.
class ReplayText {
 public:
  ReplayText(const Profile& profile, const TextStyle& style);

  // The headline, and the titles of the columns.
  std::string Heading() const;
  std::string Line(const ReplayRow& row);
  // Explains the signs that Line has used.
  std::string Legend() const;

 private:
  std::string Cells(const std::string& time, const std::string& wall, const std::string& blocked,
                    const std::string& thread) const;
  std::string Indent(const ReplayRow& row);
  std::string Name(const ReplayRow& row) const;

  const Profile& profile_;
  const TextStyle style_;
  const bool many_threads_;
  // By thread and depth: whether a bracket around the calls of a loop is open.
  std::map<uint32_t, std::vector<bool>> brackets_;
  bool used_count_ = false;
  bool used_bracket_ = false;
};

// An item of `calls`, or of `markers`.
void WriteReplayRow(const Profile& profile, const ReplayRow& row, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_REPLAY_REPORT_H_
