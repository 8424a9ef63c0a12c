// SPDX-License-Identifier: Apache-2.0
// How a function that was built with --callspan-values hands over its arguments and its result.
//
// It has a second ProbeRecord, outside kRecordSection, whose `info_offset` leads to its signature
// (runtime/format/values.h). Only on the way to a hook, after `enter` and before `exit`, does it
// test that record's gate. If the gate is hooked, it calls `word` for each word of its values, and
// then `arguments` or `result`. So it needs no room in its frame.
#ifndef CALLSPAN_RUNTIME_ABI_VALUES_H_
#define CALLSPAN_RUNTIME_ABI_VALUES_H_

#include <stdint.h>

#include "runtime/abi/probe_code.h"
#include "runtime/abi/probes.h"

namespace callspan::abi {

// For kFunctionHasValues.
struct FunctionInfoWithValues {
  FunctionInfo info;
  int32_t values_offset;  // Bytes from this field to the second ProbeRecord.
};

// Stands for a word that optimisation has removed.
inline constexpr uint64_t kUnknownWord = 0x8c5a'11e5'0b5e'47ed;

// As HOOK_CALL, but %3 is the word, in a register. On AArch64 the frame is in one too.
inline constexpr Assembly kX86WordCall = {
    "{movq %3, %%r10|mov r10, %3}\n"
    "{movq %1, %%r11|mov r11, %1}\n"
    "{call *%2|call %2}\n",
    {CALLSPAN_HOOK_CALL_CLOBBERS_X86_64}};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_VALUES_H_
