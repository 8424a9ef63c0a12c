// SPDX-License-Identifier: Apache-2.0
// The marks that the terminal's tables put on a row, such as "~" for times from samples.
#ifndef CALLSPAN_TOOLS_PAGE_MARKS_H_
#define CALLSPAN_TOOLS_PAGE_MARKS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/report_rows.h"

namespace callspan::page {

struct Mark {
  std::string sign;
  std::string meaning;
  std::string on;  // "calls", "total", "self", "name", or one column of costs.

  bool operator==(const Mark&) const = default;
};

// Learns each mark from the terminal's legend, so a new one needs no change here.
class Marks {
 public:
  explicit Marks(const Profile& profile) : profile_(profile) {}

  // A bit for each of all(), as in a table that is sorted by `sort`.
  uint32_t Of(const Costs& costs, SortKey sort);

  const std::vector<Mark>& all() const { return all_; }

 private:
  uint32_t BitOf(const Mark& mark);

  const Profile& profile_;
  std::vector<Mark> all_;
  std::map<SortKey, std::vector<Column>> titles_;
};

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_MARKS_H_
