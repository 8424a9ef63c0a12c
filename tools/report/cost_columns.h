// SPDX-License-Identifier: Apache-2.0
// The parts that the text of the views of totals shares.
#ifndef CALLSPAN_TOOLS_REPORT_COST_COLUMNS_H_
#define CALLSPAN_TOOLS_REPORT_COST_COLUMNS_H_

#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/report_rows.h"

namespace callspan {

// Why a view is empty, and what to do.
std::string NothingToShow(const Profile& profile);

// A small count comes with its standard error: "16±4".
std::string FormatSamples(const Profile& profile, uint64_t samples);

// Whether samples gave some of the total time, or of the self time, in a mode that also measures.
bool IsEstimated(format::Mode mode, const Costs& costs, bool self);

// One figure with its marks, such as "~1.50 ms".
std::string FormatFigure(const Profile& profile, const Costs& costs, SortKey key);

// The columns for the figures that a profile has, as far as they fit, and then one for a name.
class CostColumns {
 public:
  // The figure that the rows are sorted by always has a column, and the percentage follows it.
  CostColumns(const Profile& profile, SortKey sort, const TextStyle& style);
  // Only calls, and the total and self forms of one figure.
  static CostColumns Brief(const Profile& profile, SortKey sort);

  std::vector<Column> Columns(const std::string& name_title) const;
  // Percentages are of the group's.
  std::vector<std::string> Cells(const Costs& costs, uint32_t group, const std::string& name);

  // Explains the marks that Cells has used.
  std::string Legend() const;
  // For views by path: a caution, if Cells has shown calls that were shared out among paths.
  std::string SharedCallsNote() const;

 private:
  const Profile& profile_;
  const SortKey percent_key_;
  const bool by_self_;  // The marks after a name are of self time, not of the total.
  std::vector<SortKey> figures_;
  const TextStyle style_;
  bool marked_overhead_ = false;
  bool marked_short_ = false;
  bool marked_sampled_ = false;
  bool shared_calls_ = false;
};

// One line: "app: time mode, 3.02 s, 4 threads, 1,234 calls".
std::string Headline(const Profile& profile, const TextStyle& style);
// The line that the headline ends with if some times are lower bounds; else empty.
std::string LowerBoundsNote(uint8_t bounds, const TextStyle& style);
inline constexpr char kAtLeastMark[] = "≥";

// Starts a group's part of a table, if the profile is split.
void AddGroupHeading(const Profile& profile, uint32_t group, TextTable& table);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_COST_COLUMNS_H_
