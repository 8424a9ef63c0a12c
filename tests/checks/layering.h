// SPDX-License-Identifier: Apache-2.0
// Finds where a tree of sources breaks a table of layers.
#ifndef CALLSPAN_TESTS_CHECKS_LAYERING_H_
#define CALLSPAN_TESTS_CHECKS_LAYERING_H_

#include <map>
#include <string>
#include <vector>

#include "tests/checks/layers.h"

namespace callspan::test {

// The headers that each source file includes, by its path from the repository's root.
using Includes = std::map<std::string, std::vector<std::string>>;

// One sentence for each fault.
std::vector<std::string> LayeringFaults(const Includes& sources, const Layers& layers);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_CHECKS_LAYERING_H_
