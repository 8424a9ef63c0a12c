// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/views.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/report/cost_columns.h"
#include "tools/tui/sorting.h"

namespace callspan::tui {
namespace {

constexpr auto kLeastFollowingPause = std::chrono::seconds(1);
// The pause is at least this many times as long as a reading, to leave the processor to the
// program.
constexpr int kPausePerReading = 4;

}  // namespace

absl::Status RecordingView::Read() {
  if (recording == nullptr) {
    ASSIGN_OR_RETURN(LoadedRecording loaded, LoadedRecording::Load(load));
    recording = std::make_shared<const LoadedRecording>(std::move(loaded));
  }
  ASSIGN_OR_RETURN(Profile viewed, recording->View(view));
  profile = std::make_shared<Profile>(std::move(viewed));
  return absl::OkStatus();
}

Views::Views(Context& context, RecordingView first, std::function<void()> on_change)
    : context_(context),
      current_(std::move(first)),
      on_change_(std::move(on_change)),
      next_reading_(std::chrono::steady_clock::now() + kLeastFollowingPause) {
  KeepThreadCosts();
}

void Views::KeepThreadCosts() {
  for (const Thread& thread : current_.profile->threads)
    thread_costs_[thread.tid] = {.self = {}, .total = thread.costs.total};
}

Menu Views::ThreadMenu() {
  const SortKey key = AdditiveKey(context_);
  Menu menu = {"Threads, with their " + MetricWords(context_.profile->has, key), {"all threads"}};
  std::vector<std::string> names = {""};
  std::vector<std::string> tids = {""};
  for (const Thread& thread : current_.recording->threads()) {
    tids.push_back(absl::StrCat(thread.tid));
    if (current_.view.threads == std::vector{tids.back()}) menu.current = menu.items.size();
    names.push_back(absl::StrCat(Printable(thread.name), " ", thread.tid));
    const auto costs = thread_costs_.find(thread.tid);
    const std::string figure =
        costs == thread_costs_.end() ? "" : FormatFigure(*context_.profile, costs->second, key);
    menu.items.push_back(absl::StrFormat("%10s  %s", figure, names.back()));
  }
  menu.choose = [this, tids, names](size_t item) {
    RecordingView wanted = current_;
    wanted.view.threads.assign(item == 0 ? 0 : 1, tids[item]);
    wanted.thread_name = names[item];
    Change(this, std::move(wanted), "");
  };
  return menu;
}

void Views::ToggleRecursion() {
  RecordingView wanted = current_;
  const bool fold = wanted.view.fold == FoldRecursion::kNone;
  wanted.view.fold = fold ? FoldRecursion::kConservative : FoldRecursion::kNone;
  Change(this, std::move(wanted), fold ? "Recursion is folded" : "Recursion is not folded");
}

void Views::ToggleInlined() {
  if (current_.profile->mode != format::Mode::kSample) {
    context_.message = "Only a recording in sample mode has inlined calls";
    return;
  }
  RecordingView wanted = current_;
  const bool shown = wanted.load.inlined_frames = !wanted.load.inlined_frames;
  wanted.recording = nullptr;
  Change(this, std::move(wanted),
         shown ? "Inlined calls are shown" : "Inlined calls are part of their callers");
}

void Views::Follow() {
  if (!context_.worker.idle() || std::chrono::steady_clock::now() < next_reading_ ||
      std::ranges::count(current_.profile->processes, ProcessStatus::kRunning, &Process::status) ==
          0) {
    return;
  }
  RecordingView wanted = current_;
  wanted.recording = nullptr;
  Change(&next_reading_, std::move(wanted), "");
}

void Views::Change(const void* owner, RecordingView wanted, const std::string& message) {
  context_.worker.Run(
      owner,
      [wanted = std::move(wanted)]() -> absl::StatusOr<RecordingView> {
        RecordingView view = wanted;
        RETURN_IF_ERROR(view.Read());
        return view;
      },
      [this, message,
       start = std::chrono::steady_clock::now()](absl::StatusOr<RecordingView> view) {
        const auto now = std::chrono::steady_clock::now();
        next_reading_ = now + std::max<std::chrono::nanoseconds>(kLeastFollowingPause,
                                                                 kPausePerReading * (now - start));
        // What was read last stays in view: `callspan run` may just be merging the files.
        context_.message = view.ok() ? message : Printable(view.status().message());
        if (!view.ok()) return;
        current_ = *std::move(view);
        KeepThreadCosts();
        context_.profile = current_.profile;
        context_.all_threads = current_.view.threads.empty();
        on_change_();
      });
}

}  // namespace callspan::tui
