// SPDX-License-Identifier: Apache-2.0
#include "tests/docs/markdown.h"

#include <cctype>
#include <sstream>

namespace callspan::test {
namespace {

std::string AnchorOf(const std::string& heading) {
  std::string anchor;
  for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
    if (letter == ' ') {
      anchor += '-';
    } else if (std::isalnum(letter) != 0 || letter == '-' || letter == '_') {
      anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchor;
}

void ParseProse(const std::string& prose, Markdown& page) {
  std::istringstream stream(prose);
  for (std::string text, span; std::getline(stream, text, '`');) {
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      page.links.push_back(text.substr(at + 2, text.find(')', at) - at - 2));
    }
    if (std::getline(stream, span, '`')) page.code.push_back(span);
  }
}

}  // namespace

Markdown Markdown::Parse(const std::string& text) {
  Markdown page;
  std::string prose;
  bool fenced = false;
  bool after_command = false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      fenced = !fenced;
      after_command = false;
    } else if (fenced) {
      page.code.push_back(line);
      if (line.starts_with("$ ")) {
        page.commands.push_back({line.substr(2)});
        after_command = true;
      } else if (after_command) {
        page.commands.back().output.push_back(line);
      }
    } else {
      if (line.starts_with('#')) page.anchors.push_back(AnchorOf(line));
      prose.append(line).append(" ");
    }
  }
  ParseProse(prose, page);
  return page;
}

}  // namespace callspan::test
