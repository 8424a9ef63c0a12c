// SPDX-License-Identifier: Apache-2.0
// As much of Markdown as the checks of the manual need.
#ifndef CALLSPAN_TESTS_DOCS_MARKDOWN_H_
#define CALLSPAN_TESTS_DOCS_MARKDOWN_H_

#include <string>
#include <vector>

#include "tests/support/subprocess.h"

namespace callspan::test {

// A line of a fenced block that starts with "$ ", and the lines up to the next one.
struct ShownCommand {
  std::string command;
  Strings output = {};
};

struct Markdown {
  static Markdown Parse(const std::string& text);

  Strings code;  // The lines of fenced blocks, and the spans between backticks.
  std::vector<ShownCommand> commands;
  Strings links;
  Strings anchors;  // Of the headings, as GitHub makes them.
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_DOCS_MARKDOWN_H_
