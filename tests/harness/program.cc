// SPDX-License-Identifier: Apache-2.0
#include "tests/harness/program.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <sstream>
#include <stdexcept>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

int SignalNamed(const std::string& name) {
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    if (name == std::string("SIG") + sigabbrev_np(signal)) return signal;
  }
  throw std::runtime_error("no signal is named " + name);
}

void ReadLine(const std::string& key, const Strings& values, Program& program) {
  const std::map<std::string, Strings*> lists = {{"flags:", &program.flags},
                                                 {"variable:", &program.variables},
                                                 {"needs:", &program.needs},
                                                 {"plugin:", &program.plugins},
                                                 {"link:", &program.libraries},
                                                 {"plain:", &program.plain_sources},
                                                 {"functions:", &program.functions},
                                                 {"sampled:", &program.sampled},
                                                 {"library:", &program.plain_libraries}};
  if (const auto list = lists.find(key); list != lists.end()) {
    *list->second = *list->second + values;
  } else if (key == "calls:") {
    program.functions.push_back(values.at(0));
    program.calls[values.at(0)] = std::stoll(values.at(1));
  } else if (key == "path:") {
    program.paths[values.at(0)] = std::stoll(values.at(1));
  } else if (key == "libcalls:") {
    program.library_calls[values.at(0)] = std::stoll(values.at(1));
  } else if (key == "root-starts:") {
    program.started_by_root = values;
  } else if (key == "root:") {
    program.root = values.at(0);
  } else if (key == "exit:") {
    program.exit_code = std::stoi(values.at(0));
  } else if (key == "signal:") {
    program.signal = SignalNamed(values.at(0));
    program.exit_code = -1;
  } else if (key != "SPDX-License-Identifier:") {
    throw std::runtime_error("unknown key in a program's header: " + key);
  }
}

}  // namespace

void Program::ReadHeader(const std::string& text) {
  for (const std::string& line : Split(text, '\n')) {
    const Strings words = Split(line, ' ');
    if (words.empty() || words[0] != "//") return;
    if (words.size() > 2 && words[1].ends_with(':')) {
      ReadLine(words[1], {words.begin() + 2, words.end()}, *this);
    }
  }
}

std::string Program::Root() const {
  if (!root.empty()) return root;
  for (const std::string& function : functions) {
    if (function != "main") return function;
  }
  throw std::runtime_error("the program's header names no function");
}

Strings ListPrograms() {
  Strings names;
  for (const auto& entry : std::filesystem::directory_iterator(SourcePath("tests/programs"))) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".c") || name.ends_with(".cc")) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

Strings Split(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

}  // namespace callspan::test
