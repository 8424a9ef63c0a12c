// SPDX-License-Identifier: Apache-2.0
// The length of a tick. All of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_CALIBRATION_H_
#define CALLSPAN_RUNTIME_CORE_CALIBRATION_H_

#include "runtime/format/process.h"

namespace callspan::runtime {

// Picks the event clock and takes the first reading; FinishCalibration waits for the second, so
// other work can fill the time between.
void BeginCalibration();
void FinishCalibration();

// Writes the start of the recording into the file's header.
void MarkRecordingStart();

// Writes a later reading, so that the file of a killed program has one.
void MarkClocks();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_CALIBRATION_H_
