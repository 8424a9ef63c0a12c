// SPDX-License-Identifier: Apache-2.0
// Shell completion scripts, from the table of commands.
#ifndef CALLSPAN_PACKAGING_COMPLETION_H_
#define CALLSPAN_PACKAGING_COMPLETION_H_

#include <string>

namespace callspan::packaging {

std::string BashCompletion();
std::string ZshCompletion();
std::string FishCompletion();

}  // namespace callspan::packaging

#endif  // CALLSPAN_PACKAGING_COMPLETION_H_
