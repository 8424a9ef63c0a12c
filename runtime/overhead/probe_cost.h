// SPDX-License-Identifier: Apache-2.0
// What each front end's probes cost on this machine, and the records that tell readers.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_
#define CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_

#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/format/records.h"

namespace callspan::runtime {

// In picoseconds a call, at the first pace.
struct CallCosts {
  format::ProbeCost recorded;
  uint32_t tallied_ps;
  uint32_t skipped_ps;  // Of a call whose hooks run, but record nothing.
};

// Set once, before any probe is on. Spans have FrontEnd::kOther.
[[gnu::visibility("hidden")]] extern constinit CallCosts call_costs[format::kFrontEndCount];

inline CallCosts& CostsOf(format::FrontEnd front_end) {
  return call_costs[static_cast<int>(front_end)];
}

class ProbeCostRecords {
 public:
  ProbeCostRecords(RecordingFile& file, RecordLog& records) : file_(file), records_(records) {}

  // Writes the costs at the mean pace so far.
  void Update() CALLSPAN_LOCKED;

 private:
  RecordingFile& file_;
  RecordLog& records_;
  format::ProbeCostRecord* stored_[format::kFrontEndCount] CALLSPAN_GUARDED = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_
