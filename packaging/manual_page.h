// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_PACKAGING_MANUAL_PAGE_H_
#define CALLSPAN_PACKAGING_MANUAL_PAGE_H_

#include <string>

namespace callspan::packaging {

// callspan(1), in roff, from the tables of commands and variables.
std::string ManualPage(const std::string& version);

}  // namespace callspan::packaging

#endif  // CALLSPAN_PACKAGING_MANUAL_PAGE_H_
