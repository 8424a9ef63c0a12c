// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/process_state.h"

#include "runtime/os/text.h"

namespace callspan::runtime {

constinit LiveState live = {};
constinit ProcessState state;

void NoteAnomaly(format::Anomaly anomaly, uint64_t count) {
  if (state.header == nullptr || count == 0) return;
  const auto index = static_cast<uint32_t>(anomaly);
  const format::AnomalyInfo& info = format::kAnomalies[index];
  const uint64_t before =
      __atomic_fetch_add(&state.header->anomalies[index], count, __ATOMIC_RELAXED);
  if (before != 0 || info.severity != format::Severity::kLoss) return;
  __atomic_fetch_or(&state.unsaid_anomalies, 1U << index, __ATOMIC_RELAXED);
  SayAnomalies();
}

void SayAnomalies() {
  if (LoadShared(state.unsaid_anomalies) == 0 || ThreadPointer() == state.own_table_thread) return;
  uint32_t unsaid = __atomic_exchange_n(&state.unsaid_anomalies, 0, __ATOMIC_RELAXED);
  for (; unsaid != 0; unsaid &= unsaid - 1)
    Say({format::kAnomalies[__builtin_ctz(unsaid)].message});
}

}  // namespace callspan::runtime
