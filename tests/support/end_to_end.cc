// SPDX-License-Identifier: Apache-2.0
#include "tests/support/end_to_end.h"

#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace callspan::test {

std::string SourcePath(std::string_view relative) {
  return std::string(CALLSPAN_SOURCE_DIR "/").append(relative);
}

std::string BuildPath(std::string_view relative) {
  return std::string(CALLSPAN_BINARY_DIR "/").append(relative);
}

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

testing::AssertionResult Contains(std::string_view text, std::string_view part) {
  const bool found = text.find(part) != std::string_view::npos;
  return testing::AssertionResult(found)
         << "\"" << part << (found ? "\" is in:\n" : "\" is not in:\n") << text;
}

Outcome EndToEndTest::Execute(const Strings& arguments, const Strings& variables) const {
  return RunCommand({.arguments = arguments, .variables = variables, .directory = dir_.path()});
}

Outcome EndToEndTest::Callspan(const Strings& arguments, const Strings& variables) const {
  return Execute(Strings{CallspanPath()} + arguments, variables);
}

Outcome EndToEndTest::Succeed(const Strings& arguments, const Strings& variables) const {
  Outcome outcome = Execute(arguments, variables);
  if (outcome.ok()) return outcome;
  std::ostringstream message;
  for (const std::string& argument : arguments) message << argument << " ";
  message << "failed with " << outcome;
  throw std::runtime_error(message.str());
}

std::string EndToEndTest::CompileFile(const std::string& source, const Strings& flags,
                                      const std::string& output) const {
  const std::string name = source.substr(source.rfind('/') + 1);
  std::string path = dir_.Path(output.empty() ? name.substr(0, name.rfind('.')) : output);
  Succeed(Strings{CallspanPath(), name.ends_with(".c") ? "cc" : "c++", source, "-o", path} + flags);
  return path;
}

std::string EndToEndTest::Compile(const std::string& name, std::string_view text,
                                  const Strings& flags, const std::string& output) const {
  return CompileFile(dir_.Write(name, text), flags, output);
}

Outcome EndToEndTest::Record(const Strings& arguments, const Strings& variables) const {
  return Execute(arguments, Strings{"CALLSPAN_OUT=" + dir_.Path(kRecording)} + variables);
}

Json EndToEndTest::Query(const Strings& arguments) const {
  return Json::Parse(Succeed(Strings{CallspanPath()} + arguments + Strings{"--json"}).out);
}

Results EndToEndTest::Report(const Strings& arguments) const {
  return Results::FromJson(Query(Strings{"report"} + arguments));
}

Results EndToEndTest::Tree(const Strings& arguments) const {
  return Results::FromJson(Query(Strings{"tree"} + arguments));
}

int64_t EndToEndTest::SizeOf(const std::string& name) const {
  return static_cast<int64_t>(std::filesystem::file_size(dir_.Path(name)));
}

}  // namespace callspan::test
