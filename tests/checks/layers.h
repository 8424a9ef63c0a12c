// SPDX-License-Identifier: Apache-2.0
// The project's dependency rules, as data. layering_test.cc holds the sources to them.
#ifndef CALLSPAN_TESTS_CHECKS_LAYERS_H_
#define CALLSPAN_TESTS_CHECKS_LAYERS_H_

#include <map>
#include <set>
#include <string>
#include <vector>

namespace callspan::test {

// What the files of one folder may include, besides each other.
struct Layer {
  // Folders (without their subfolders), or single headers, of this repository.
  std::vector<std::string> project;
  // Beginnings of the names of outside headers. Those of C and POSIX are allowed everywhere.
  std::vector<std::string> outside = {};
};

// In `Layer::outside`, stands for the headers of the C++ library.
inline constexpr char kCxx[] = "<c++>";

using Layers = std::map<std::string, Layer>;

const Layers& ProjectLayers();

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_CHECKS_LAYERS_H_
