// SPDX-License-Identifier: Apache-2.0
// What the kernel has counted for the process and its threads.
#ifndef CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_
#define CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_

#include "runtime/core/thread.h"
#include "runtime/format/records.h"

namespace callspan::runtime {

void AddResources(format::ResourceUse& total, const format::ResourceUse& more);

format::ResourceUse OwnThreadResources();

// Coarser, through /proc. Returns false if the thread is gone.
bool ReadThreadIntoRecord(int tid, format::ThreadRecord& record) CALLSPAN_LOCKED;

// For the owning thread.
void UpdateThreadRecord(Thread& thread);

void UpdateProcessResources() CALLSPAN_LOCKED;
// Updates them if that is due, and adds to the series over time.
void SampleProcessResources() CALLSPAN_LOCKED;
void UpdateOtherThreadRecords() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_
