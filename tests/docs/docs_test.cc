// SPDX-License-Identifier: Apache-2.0
// The manual against the product: its walk-throughs run, and its links, commands and options exist.
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <sstream>

#include "tests/docs/markdown.h"
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

namespace fs = std::filesystem;

constexpr size_t kAbsent = std::string::npos;

std::map<fs::path, Markdown> Pages() {
  std::map<fs::path, Markdown> pages;
  for (const char* folder : {"", "bench", "docs", "docs/internals"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(SourcePath(folder))) {
      const fs::path& path = entry.path();
      if (path.extension() == ".md") pages[path] = Markdown::Parse(ReadFile(path));
    }
  }
  return pages;
}

Strings WordsOf(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// For each `callspan COMMAND` in a line of shell, the command and then its long options.
std::vector<Strings> UsesIn(const std::string& code) {
  std::vector<Strings> uses;
  bool in_use = false;
  std::string previous;
  for (const std::string& word : WordsOf(code)) {
    const std::string name = word.substr(0, word.find_first_of("=[]);,"));
    const bool after_program =
        previous == "callspan" || previous == "$(callspan" || previous.ends_with("bin/callspan");
    if (after_program && !name.empty() && name[0] >= 'a' && name[0] <= 'z') {
      uses.push_back({name});
      in_use = true;
    } else if (in_use && name.size() > 2 && name.starts_with("--")) {
      uses.back().push_back(name);
    }
    if (word == "--" || word.find_first_of("|&;)#") != kAbsent) in_use = false;
    previous = word;
  }
  return uses;
}

bool ListsOption(const std::string& help, const std::string& option) {
  return std::ranges::any_of(WordsOf(help), [&](const std::string& word) {
    return word.substr(0, word.find_first_of("=[")) == option;
  });
}

using DocsTest = EndToEndTest;

TEST_F(DocsTest, FindsCommandsAndLinksInMarkdown) {
  const Markdown page = Markdown::Parse(
      "## The `a` b-c\nSee [`x`](y.md#z) and `callspan run\n--mode=off -- app --own`.\n"
      "```\n$ callspan tree --json | jq --raw\n{}\n```\n");
  EXPECT_EQ(page.anchors, Strings{"the-a-b-c"});
  EXPECT_EQ(page.links, Strings{"y.md#z"});
  EXPECT_EQ(page.commands.at(0).output, Strings{"{}"});
  EXPECT_EQ(UsesIn(page.commands.at(0).command).at(0), (Strings{"tree", "--json"}));
  EXPECT_EQ(UsesIn(page.code.back()).at(0), (Strings{"run", "--mode"}));
}

TEST_F(DocsTest, EveryRelativeLinkResolves) {
  for (const auto& [path, page] : Pages()) {
    for (const std::string& link : page.links) {
      if (link.find("://") != kAbsent) continue;
      const size_t hash = link.find('#');
      const fs::path target = hash == 0 ? path : path.parent_path() / link.substr(0, hash);
      if (!fs::exists(target)) {
        ADD_FAILURE() << path << " links to the missing " << link;
      } else if (hash != kAbsent) {
        const Strings anchors = Markdown::Parse(ReadFile(target)).anchors;
        EXPECT_NE(std::ranges::count(anchors, link.substr(hash + 1)), 0)
            << path << " links to the missing heading " << link;
      }
    }
  }
}

TEST_F(DocsTest, EveryCommandAndOptionExists) {
  // For each command, its options and a page that names each.
  std::map<std::string, std::map<std::string, fs::path>> named;
  for (const auto& [path, page] : Pages()) {
    for (const std::string& code : page.code) {
      for (const Strings& use : UsesIn(code)) {
        std::map<std::string, fs::path>& options = named[use[0]];
        for (size_t i = 1; i < use.size(); ++i) options[use[i]] = path;
      }
    }
  }
  EXPECT_GT(named.size(), 15);
  for (const auto& [command, options] : named) {
    const Outcome help = Callspan({command, "--help"});
    EXPECT_TRUE(help.out.starts_with("Usage: callspan " + command)) << command << ": " << help;
    for (const auto& [option, path] : options) {
      const bool for_compiler =
          (command == "cc" || command == "c++") && !option.starts_with("--callspan");
      EXPECT_TRUE(for_compiler || option == "--help" || ListsOption(help.out, option))
          << path << " names `callspan " << command << " " << option << "`";
    }
  }
}

// Ids differ from run to run. Without one, the commands take the slowest session.
std::string WithoutId(std::string command) {
  const size_t start = command.find(" --id ");
  if (start == kAbsent) return command;
  const size_t end = std::min(command.find(' ', start + sizeof(" --id")), command.size());
  return command.erase(start, end - start);
}

// The words of the first line in columns that has no figure, and so is the same in every run.
Strings ColumnTitles(const Strings& output) {
  const auto titles = std::ranges::find_if(output, [](const std::string& line) {
    return line.find("  ") != kAbsent && line.find_first_of("0123456789") == kAbsent;
  });
  return titles == output.end() ? Strings() : WordsOf(*titles);
}

// By its first and last words, since a column between them may be left out if it adds nothing.
bool HasLineLike(const std::string& text, const Strings& titles) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const Strings words = WordsOf(line);
    if (!words.empty() && words.front() == titles.front() && words.back() == titles.back())
      return true;
  }
  return false;
}

class WalkThroughTest : public EndToEndTest, public testing::WithParamInterface<const char*> {};

TEST_P(WalkThroughTest, CommandsSucceedAndPrintTheColumnsShown) {
  for (const char* folder : {"examples", "bench"}) {
    fs::create_directory_symlink(SourcePath(folder), dir().Path(folder));
  }
  const Markdown page = Markdown::Parse(ReadFile(SourcePath("docs/") + GetParam() + ".md"));
  ASSERT_FALSE(page.commands.empty());
  for (const ShownCommand& shown : page.commands) {
    const Outcome outcome =
        Succeed({"bash", "-ec", "PATH=$0:$PATH; " + WithoutId(shown.command), BuildPath("bin")},
                {"COLUMNS=120"});
    const Strings titles = ColumnTitles(shown.output);
    EXPECT_TRUE(titles.empty() || HasLineLike(outcome.out + outcome.err, titles))
        << shown.command << " no longer prints what the page shows:\n"
        << outcome;
  }
}

// The other pages with output need MPI, or a long trace.
INSTANTIATE_TEST_SUITE_P(Docs, WalkThroughTest,
                         testing::Values("allocations", "api", "locks", "regressions", "sampling",
                                         "selectors", "slow-requests", "tutorial",
                                         "unfamiliar-code", "values", "views"),
                         [](const auto& info) {
                           std::string name = info.param;
                           std::erase(name, '-');
                           return name;
                         });

}  // namespace
}  // namespace callspan::test
