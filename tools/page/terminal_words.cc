// SPDX-License-Identifier: Apache-2.0
#include "tools/page/terminal_words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/base/units.h"
#include "tools/profile/processes.h"
#include "tools/report/diff_view.h"
#include "tools/report/explain_report.h"
#include "tools/report/function_report.h"
#include "tools/report/info_view.h"
#include "tools/report/stacks_report.h"

namespace callspan::page {
namespace {

constexpr size_t kMostStacks = 100;
constexpr size_t kMostFrames = 100;

std::vector<Lines> Paragraphs(absl::string_view text) {
  std::vector<Lines> paragraphs;
  for (const absl::string_view paragraph : absl::StrSplit(text, "\n\n", absl::SkipEmpty())) {
    Lines& lines = paragraphs.emplace_back();
    for (const absl::string_view line : absl::StrSplit(paragraph, '\n', absl::SkipEmpty())) {
      lines.emplace_back(absl::StripAsciiWhitespace(line));
    }
  }
  return paragraphs;
}

}  // namespace

std::string ReportNote(const Profile& profile) {
  if (profile.nodes.empty()) return "";
  // Without rows, the table is one line of titles.
  const Lines lines = Paragraphs(ReportText(profile, {}, {}, {})).back();
  return absl::StrJoin(lines.begin() + 1, lines.end(), " ");
}

size_t UnfinishedCount(const Profile& profile) {
  return std::ranges::count_if(profile.processes, IsUnfinished);
}

Lines UnfinishedStates(const Profile& profile) {
  const size_t unfinished = UnfinishedCount(profile);
  if (unfinished == 0) return {};
  Lines states;
  for (const Lines& lines : Paragraphs(InfoText(profile, kNoLimit, {}))) {
    for (absl::string_view line : lines) {
      const bool is_state = absl::ConsumePrefix(&line, "state ");
      if (!is_state && !absl::ConsumePrefix(&line, "unclosed ")) continue;
      line = absl::StripLeadingAsciiWhitespace(line);
      if (line != "exited") states.push_back(absl::StrCat(is_state ? lines[0] + " " : "", line));
    }
  }
  // `info` lists many processes in a table instead.
  if (states.empty()) {
    states.push_back(absl::StrCat(FormatCount(unfinished, "process", "processes"), " of ",
                                  profile.processes.size(), " did not exit"));
  }
  return states;
}

std::string StacksAtEnd(Stacks stacks) {
  if (stacks.threads.empty()) return "";
  const size_t hidden = stacks.threads.size() - std::min(stacks.threads.size(), kMostStacks);
  stacks.threads.resize(stacks.threads.size() - hidden);
  // The page shows them apart, above every view.
  stacks.deadlocks.reset();
  const std::string text = StacksText(stacks, kMostFrames, {});
  if (hidden == 0) return text;
  return absl::StrCat(text, FormatCount(hidden, "more thread"), ": `callspan stacks` shows all.\n");
}

std::vector<Lines> DeadlockParagraphs(const Stacks& stacks) {
  std::string text;
  for (const Deadlock& deadlock : stacks.deadlocks.value_or(std::vector<Deadlock>()))
    absl::StrAppend(&text, DeadlockText(deadlock, {}), "\n");
  return Paragraphs(text);
}

std::vector<Lines> DiffParagraphs(const Diff& diff) {
  std::vector<Lines> paragraphs = Paragraphs(DiffText(diff, 0, {}));
  paragraphs.erase(paragraphs.begin() + 1);
  return paragraphs;
}

std::vector<Lines> WaitParagraphs(const Profile& profile, const Explanation& explanation) {
  const std::vector<Lines> all = Paragraphs(ExplanationText(profile, explanation, false, {}));
  const size_t count = explanation.locks.size() + explanation.waits.size();
  return {all.end() - static_cast<ptrdiff_t>(count), all.end()};
}

}  // namespace callspan::page
