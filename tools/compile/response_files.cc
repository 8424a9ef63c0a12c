// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/response_files.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan {
namespace {

constexpr int kMaxDepth = 32;

absl::Status ExpandInto(const Words& words, Pipes pipes, int depth, Expansion& expansion) {
  for (const std::string& word : words) {
    std::ifstream file;
    if (word.starts_with('@')) {
      const std::string path = word.substr(1);
      std::error_code absent;
      const bool reads_pipe = pipes == Pipes::kRead && std::filesystem::is_other(path, absent);
      if (reads_pipe || std::filesystem::is_regular_file(path, absent)) file.open(path);
      expansion.read_a_pipe |= reads_pipe;
    }
    if (!file.is_open()) {
      expansion.words.push_back(word);
      continue;
    }
    if (depth == kMaxDepth) return Error("the response file ", word, " names itself");
    std::ostringstream text;
    text << file.rdbuf();
    RETURN_IF_ERROR(ExpandInto(SplitResponseFile(text.str()), pipes, depth + 1, expansion));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Expansion> ExpandResponseFiles(const Words& words, Pipes pipes) {
  Expansion expansion;
  RETURN_IF_ERROR(ExpandInto(words, pipes, 0, expansion));
  return expansion;
}

}  // namespace callspan
