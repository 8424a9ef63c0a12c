// SPDX-License-Identifier: Apache-2.0
// A program's own totals by function.
#include <errno.h>
#include <string.h>

#include "runtime/api/api.h"
#include "runtime/api/function_totals.h"
#include "runtime/core/recording.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/side_stack.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime::api {
namespace {

struct Row {
  callspan_function function;
  char name[select::Spelling::kCapacity + 1];
};

[[gnu::noinline]] void SpellName(Row& row) {
  static char buffer[select::Spelling::kCapacity];
  select::Candidate candidate(row.function.symbol);
  const select::Text name = candidate.ShortName(buffer).First(sizeof(buffer));
  memcpy(row.name, name.data, name.size);
  row.name[name.size] = '\0';
  row.function.name = row.name;
}

bool FillRow(size_t index, const FunctionTotals& totals, Row& row) {
  const Exclusive exclusive;
  const CalledFunction& called = recording().functions[index + 1];
  if (called.record->kind == format::FunctionKind::kLine) return false;
  const auto* symbol = reinterpret_cast<const char*>(called.record + 1);
  const auto wall = [](const Times& times) { return static_cast<int64_t>(times.wall_ns()); };
  const auto cpu = [](const Times& times) {
    const bool has_cpu = state.options.cpu_time != format::CpuTime::kOff;
    return has_cpu ? static_cast<int64_t>(times.running_ns) : -1;
  };
  row.function = {symbol,
                  symbol,
                  symbol + strlen(symbol) + 1,
                  called.record->line,
                  totals.calls,
                  wall(totals.total),
                  wall(totals.self),
                  cpu(totals.total),
                  cpu(totals.self),
                  totals.estimated};
  RunOnSideStack(select::kStackBytes, [&] { SpellName(row); });
  return true;
}

size_t CountFunctions() {
  const Exclusive exclusive;
  return HasOwnRecording() ? recording().functions.size() : SIZE_MAX;
}

// EAGAIN if more functions have been called than there is room for.
int AddTrees(const PageArray<FunctionTotals>& functions, size_t room, size_t* count) {
  const Exclusive exclusive;
  BringFileUpToDate();
  *count = recording().functions.size();
  if (*count > room) return EAGAIN;
  return AddUpFunctions(functions) ? 0 : ENOMEM;
}

}  // namespace

// The visitor runs without the lock, since it is the program's own code.
int VisitFunctions(callspan_visitor* visit, void* context) {
  if (visit == nullptr) return EINVAL;
  size_t count = CountFunctions();
  if (count == SIZE_MAX) return ENODATA;
  if (state.options.mode == format::Mode::kSample) return ENOTSUP;
  for (;;) {
    const size_t room = 2 * count;
    const PageArray<FunctionTotals> functions(room + 1);
    const PageArray<Row> row(1);
    const int result = functions.ok() && row.ok() ? AddTrees(functions, room, &count) : ENOMEM;
    if (result == EAGAIN) continue;
    for (size_t i = 0; result == 0 && i < count; ++i) {
      const FunctionTotals& totals = functions[i + 1];
      if ((totals.calls != 0 || totals.self.wall_ns() != 0) && FillRow(i, totals, row[0])) {
        visit(&row[0].function, context);
      }
    }
    return result;
  }
}

}  // namespace callspan::runtime::api
