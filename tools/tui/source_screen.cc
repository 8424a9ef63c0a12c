// SPDX-License-Identifier: Apache-2.0
// The source file of the selected function, with the costs of `lines`; or, for a recording that has
// no lines, with those of each function at its first line.
#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/base/arithmetic.h"
#include "tools/base/errors.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/totals/line_costs.h"
#include "tools/tui/list_cursor.h"
#include "tools/tui/screens.h"
#include "tools/tui/sorting.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

constexpr size_t kSidewaysStep = 16;

struct AnnotatedFile {
  SourceText source;
  bool by_line = false;
  std::map<size_t, Costs> costs = {};  // By index into the lines.
  size_t first_shown = 0;              // The function's hottest line, or else its first.
};

absl::StatusOr<SourceText> ReadSourceOf(const Profile& profile, const std::string& path,
                                        const SourceMap& map) {
  // A file that was edited after the run is not the one that was compiled.
  const auto known = profile.source_stamps.find(path);
  SourceText source =
      LoadSource(path,
                 known == profile.source_stamps.end() ? SourceStamp{profile.start_realtime_ns, {}}
                                                      : known->second,
                 map);
  if (source.state == SourceText::State::kMissing) {
    return Error(source.path, " was not found. If it has moved, give --source-map OLD=NEW.");
  }
  if (source.state == SourceText::State::kChanged) {
    return Error(source.path, " has changed since it was compiled, so its text is not shown.");
  }
  return source;
}

absl::StatusOr<AnnotatedFile> Annotate(const Profile& profile, FunctionId id,
                                       const SourceMap& map) {
  if (id == kNoFunction) return Error("No function is selected.");
  const Function& function = profile.functions[id];
  if (function.file.empty())
    return Error(function.label, " has no source: its code was built without -g.");
  absl::StatusOr<SourceText> source = ReadSourceOf(profile, function.file, map);
  if (!source.ok()) return source.status();
  AnnotatedFile file = {*std::move(source), RequireLines(profile).ok()};
  file.first_shown = std::max(function.line, 1U) - 1;
  uint64_t most_ns = 0;
  for (const LineCost& row : file.by_line ? LineCosts(profile) : FunctionsAsLines(profile)) {
    if (row.file != function.file || row.line == 0) continue;
    file.costs[row.line - 1] += row.costs;
    if (row.function != id || profile.has.TimeNs(row.costs.total) <= most_ns) continue;
    most_ns = profile.has.TimeNs(row.costs.total);
    file.first_shown = row.line - 1;
  }
  return file;
}

// Without its first `skipped` characters.
std::string SourceLineText(const std::string& line, size_t skipped) {
  const std::string text = Printable(absl::StrReplaceAll(line, {{"\t", "    "}}));
  const auto start = std::ranges::find_if(
      text, [&](char byte) { return StartsCharacter(byte) && skipped-- == 0; });
  return {start, text.end()};
}

class SourceScreen : public Screen {
 public:
  using Screen::Screen;

  void Refresh() override {
    if (profile_ == context_.profile && function_ == context_.function) return;
    context_.worker.Run(
        this,
        [profile = context_.profile, label = context_.function, map = context_.source_map] {
          return Annotate(*profile, FunctionLabelled(*profile, label), map);
        },
        [this](absl::StatusOr<AnnotatedFile> file) {
          profile_ = context_.profile;
          problem_ = Printable(file.status().message());
          file_ = std::move(file).value_or(AnnotatedFile());
          if (std::exchange(function_, context_.function) == context_.function) return;
          cursor_ = {};
          skipped_ = 0;
          cursor_.Select(file_.first_shown);
        });
  }

  void Forget() override { profile_ = nullptr; }

  void Draw(const Pane& pane) override {
    if (profile_ == nullptr) return;
    if (!problem_.empty()) return DrawNote(pane, problem_);
    const SortKey total = AdditiveKey(context_);
    pane.Line(0,
              Row("total", "self", "line",
                  absl::StrCat(MetricWords(profile_->has, total),
                               file_.by_line ? " by line in " : " by function in ",
                               Printable(BaseName(file_.source.path)))),
              Paint::kTitles);
    cursor_.Fit(lines().size(), pane.Below(1).rows());
    for (size_t i = cursor_.begin(); i < cursor_.end(); ++i) {
      const Costs* costs = CostsAt(i);
      const auto figure = [&](SortKey key) {
        return costs == nullptr ? "" : FormatFigure(*profile_, *costs, key);
      };
      Paint paint = costs == nullptr ? Paint::kPlain : Paint::kBold;
      if (MatchesSearch(lines()[i], context_.search)) paint = Paint::kAlert;
      pane.Line(1 + i - cursor_.begin(),
                Row(figure(total), figure(SelfKeyOf(total)), absl::StrCat(i + 1),
                    SourceLineText(lines()[i], skipped_)),
                i == cursor_.selected() ? Paint::kSelected : paint);
    }
  }

  bool OnKey(int key) override {
    if (key == kKeyLeft || key == kKeyRight) {
      skipped_ = key == kKeyLeft ? Excess(skipped_, kSidewaysStep) : skipped_ + kSidewaysStep;
    } else if (key == kKeyEnter) {
      cursor_.Find(lines().size(), true, [&](size_t line) { return CostsAt(line) != nullptr; });
    } else {
      return cursor_.OnKey(key, lines().size());
    }
    return true;
  }

  bool Find(bool forward) override {
    return cursor_.Find(lines().size(), forward,
                        [&](size_t line) { return MatchesSearch(lines()[line], context_.search); });
  }

  std::string Detail() const override {
    if (profile_ == nullptr || !problem_.empty()) return "";
    std::string detail;
    if (const Costs* costs = CostsAt(cursor_.selected())) {
      detail =
          FormatPercent(ShareOf(profile_->has, AdditiveKey(context_), *costs, profile_->costs)) +
          " in or under  ";
      if (profile_->has.calls)
        detail += FormatCount(costs->calls, file_.by_line ? "hit" : "call") + "  ";
    }
    return detail + Printable(file_.source.path);
  }
  std::string Hints() const override { return "Enter next line with costs"; }

 private:
  static std::string Row(const std::string& total, const std::string& self, const std::string& line,
                         const std::string& text) {
    // A mark such as ≥ takes more bytes than columns.
    const auto padded = [](const std::string& cell) {
      return std::string(9 - std::min<size_t>(DisplayWidth(cell), 9), ' ') + cell;
    };
    return absl::StrFormat("%s %s %5s  %s", padded(total), padded(self), line, text);
  }

  const std::vector<std::string>& lines() const { return file_.source.lines; }
  const Costs* CostsAt(size_t line) const {
    const auto found = file_.costs.find(line);
    return found == file_.costs.end() ? nullptr : &found->second;
  }

  std::shared_ptr<Profile> profile_;
  std::string function_;
  std::string problem_;
  AnnotatedFile file_;
  ListCursor cursor_;
  size_t skipped_ = 0;  // The characters that are scrolled off to the left.
};

}  // namespace

std::unique_ptr<Screen> MakeSourceScreen(Context& context) {
  return std::make_unique<SourceScreen>(context);
}

}  // namespace callspan::tui
