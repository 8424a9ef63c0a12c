// SPDX-License-Identifier: Apache-2.0
// The prose around the terminal's tables. The page quotes it, so that the two cannot disagree.
#ifndef CALLSPAN_TOOLS_PAGE_TERMINAL_WORDS_H_
#define CALLSPAN_TOOLS_PAGE_TERMINAL_WORDS_H_

#include <string>
#include <vector>

#include "tools/calls/explain.h"
#include "tools/diff/diff.h"
#include "tools/profile/profile.h"
#include "tools/stacks/stacks.h"

namespace callspan::page {

using Lines = std::vector<std::string>;

// What `report` says under its table, as one paragraph.
std::string ReportNote(const Profile& profile);

size_t UnfinishedCount(const Profile& profile);

// What `info` says of the processes that did not exit, and of where their threads were.
Lines UnfinishedStates(const Profile& profile);

// What `stacks` prints, for at most a hundred threads; nothing if no call was open.
std::string StacksAtEnd(Stacks stacks);

// The paragraph of `stacks` for each deadlock: a heading, then a line for each thread.
std::vector<Lines> DeadlockParagraphs(const Stacks& stacks);

// The paragraphs of `diff` but for its table: the summary, where changes start, and the verdict.
std::vector<Lines> DiffParagraphs(const Diff& diff);

// The paragraph of `explain` for each wait: a sentence, then a table of the other threads.
std::vector<Lines> WaitParagraphs(const Profile& profile, const Explanation& explanation);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_TERMINAL_WORDS_H_
