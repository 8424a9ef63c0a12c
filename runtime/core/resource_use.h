// SPDX-License-Identifier: Apache-2.0
// What the kernel has counted for the process and its threads.
#ifndef CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_
#define CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_

#include "runtime/format/records.h"

namespace callspan::runtime {

struct Thread;

void AddResources(format::ResourceUse& total, const format::ResourceUse& more);

format::ResourceUse OwnThreadResources();
// Coarser, through /proc. Needs the process's lock. Returns false if the thread is gone.
bool ReadThreadIntoRecord(int tid, format::ThreadRecord& record);

// For the owning thread.
void UpdateThreadRecord(Thread& thread);

// These need the process's lock.
void UpdateProcessResources();
// Also adds to the series over time, if one is due. It holds a bounded number of readings, which
// grow further apart as the run goes on.
void SampleProcessResources();
void UpdateOtherThreadRecords();
void ForgetResourceSeries();
void DropResourceSeries();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RESOURCE_USE_H_
