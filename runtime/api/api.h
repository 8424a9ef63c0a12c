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

uintptr_t BeginSpan(const char* name);
void EndSpan(uintptr_t span);
void AddMarker(const char* text);
void LabelSession(const char* text);

int VisitFunctions(callspan_visitor* visit, void* context);

}  // namespace callspan::runtime::api

#endif  // CALLSPAN_RUNTIME_API_API_H_
