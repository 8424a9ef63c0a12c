// SPDX-License-Identifier: Apache-2.0
// The process's use of resources over time. The series holds a bounded number of readings, which
// grow further apart as the run goes on.
#ifndef CALLSPAN_RUNTIME_CORE_RESOURCE_SERIES_H_
#define CALLSPAN_RUNTIME_CORE_RESOURCE_SERIES_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/format/records.h"

namespace callspan::runtime {

// The records that readings are written to. They outlast a drop.
using ResourceReadings = ArenaVector<format::ResourceSampleRecord*>;

class ResourceSeries {
 public:
  // Blanks the readings of an earlier series.
  ResourceSeries(RecordLog& records, ResourceReadings& readings)
      : records_(&records), readings_(&readings) {
    KeepOnly(0);
  }

  bool IsDue(uint64_t now_ticks) const CALLSPAN_LOCKED { return now_ticks >= next_ticks_; }
  void Add(uint64_t now_ticks, const format::ResourceUse& use) CALLSPAN_LOCKED;
  void Skip(uint64_t now_ticks) CALLSPAN_LOCKED;

 private:
  void KeepOnly(size_t count);

  RecordLog* records_;
  ResourceReadings* readings_;
  size_t count_ = 0;
  uint32_t halvings_ CALLSPAN_GUARDED = 0;
  uint64_t next_ticks_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RESOURCE_SERIES_H_
