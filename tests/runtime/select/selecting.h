// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_RUNTIME_SELECT_SELECTING_H_
#define CALLSPAN_TESTS_RUNTIME_SELECT_SELECTING_H_

#include <gtest/gtest.h>

#include <string>

#include "runtime/select/select_hosted.h"

namespace callspan::select {

inline bool Matches(const std::string& selector, const std::string& symbol,
                    const std::string& file = "", const std::string& module = "") {
  Selectors selectors;
  EXPECT_EQ(selectors.Parse(selector), "") << selector;
  return selectors.Matches(symbol, file, module);
}

inline std::string Repeat(const std::string& text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

}  // namespace callspan::select

#endif  // CALLSPAN_TESTS_RUNTIME_SELECT_SELECTING_H_
