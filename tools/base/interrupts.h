// SPDX-License-Identifier: Apache-2.0
// An unfinished output may be gigabytes, which Ctrl-C should not leave behind.
#ifndef CALLSPAN_TOOLS_BASE_INTERRUPTS_H_
#define CALLSPAN_TOOLS_BASE_INTERRUPTS_H_

#include <string>

namespace callspan {

// If a signal ends the program while `unfinished` exists, that is removed, and with it
// `placeholder`, which it was to replace. Each call replaces the one before.
void RemoveIfInterrupted(const std::string& unfinished, const std::string& placeholder = "");

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_INTERRUPTS_H_
