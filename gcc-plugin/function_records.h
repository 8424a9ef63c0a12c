// SPDX-License-Identifier: Apache-2.0
// Writes the records of runtime/abi/probes.h, as assembly, each when it is first asked for. The
// functions return the record's symbol.
#ifndef CALLSPAN_GCC_PLUGIN_FUNCTION_RECORDS_H_
#define CALLSPAN_GCC_PLUGIN_FUNCTION_RECORDS_H_

#include "gcc-plugin/function_filter.h"

namespace callspan::gcc {

// All the clones and parts of a function get the same record.
std::string RecordForFunction(const SourceFunction& function);

// Empty if the function has no values.
std::string RecordForValues(const SourceFunction& function);

// `key` tells the statement probes of one function apart.
std::string RecordForLine(const SourceFunction& function, const std::string& key,
                          const std::string& file, uint32_t line);

// Tells the runtime that the hooks of -finstrument-functions would count calls a second time.
void EmitSpareHooksMark();

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_FUNCTION_RECORDS_H_
