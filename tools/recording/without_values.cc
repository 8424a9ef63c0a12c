// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/without_values.h"

#include "runtime/format/values.h"

namespace callspan {

std::vector<format::Unit> WithoutValues(Units units) {
  std::vector<format::Unit> kept;
  const format::Unit* const end = units.data() + units.size();
  for (const format::Unit* in = units.data(); in != end;) {
    format::LongEvent event = {};
    const format::Unit* next = in + 1;
    if (*in == format::kEscape) {
      next = format::GetLongEvent(next, end, &event);
    } else if (*in != 0 && *in < format::kExitBit) {
      next = next != end ? next + 1 : nullptr;
    }
    if (next == nullptr) break;
    if (!format::HoldsValues(event.kind)) kept.insert(kept.end(), in, next);
    in = next;
  }
  return kept;
}

}  // namespace callspan
