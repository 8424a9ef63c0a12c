// SPDX-License-Identifier: Apache-2.0
// The runtime's side of <callspan/callspan.h>.
#ifndef CALLSPAN_RUNTIME_API_API_H_
#define CALLSPAN_RUNTIME_API_API_H_

#include <stdint.h>

#include "runtime/include/callspan/callspan.h"

namespace callspan::runtime::api {

int Configure(const char* const* settings);
int Start();
int Stop();
int IsRecording();
int Save(const char* path);
int Drop();

// The gate of the spans and tasks of this name; zero if they are not recorded.
uint32_t GateOfName(const char* name);

// `scope` is the address of the object that will end the span, or zero.
uintptr_t BeginSpan(const char* name, uintptr_t scope);
void EndSpan(uintptr_t span);
void AddMarker(const char* text);
void LabelSession(const char* text);

uint64_t BeginTask(const char* name);
void EnterTask(uint64_t task);
void LeaveTask(uint64_t task);
void EndTask(uint64_t task);
uint64_t CurrentTask();

int VisitFunctions(callspan_visitor* visit, void* context);

}  // namespace callspan::runtime::api

#endif  // CALLSPAN_RUNTIME_API_API_H_
