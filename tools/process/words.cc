// SPDX-License-Identifier: Apache-2.0
#include "tools/process/words.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace callspan {

void Append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words SplitResponseFile(absl::string_view text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  Words words;
  bool in_word = false;
  char quote = '\0';
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == '\0' && absl::ascii_isspace(c)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == '\0' && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string JoinForShell(const Words& words) {
  return absl::StrJoin(words, " ", [](std::string* out, const std::string& word) {
    if (!word.empty() && word.find_first_of(" \t\n\"'`\\$&|;<>()#") == std::string::npos) {
      *out += word;
    } else {
      absl::StrAppend(out, "'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
    }
  });
}

std::string DependencyRule(const std::string& target, const Words& inputs) {
  const auto escaped = [](const std::string& path) {
    return absl::StrReplaceAll(path, {{" ", "\\ "}, {"#", "\\#"}, {"$", "$$"}});
  };
  std::string rule = escaped(target) + ":";
  for (const std::string& input : inputs) absl::StrAppend(&rule, " ", escaped(input));
  return rule + "\n";
}

}  // namespace callspan
