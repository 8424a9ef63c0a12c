// SPDX-License-Identifier: Apache-2.0
#include "tools/export/export.h"

namespace callspan::exports {

const std::vector<Format>& Formats() {
  using enum Setting;
  static const std::vector<Format> formats = {
      {"perfetto",
       WritePerfetto,
       {".pftrace", ".perfetto-trace", ".perfetto"},
       {kMinTime, kMaxSize},
       false,
       "open it at https://ui.perfetto.dev"},
      {"chrome",
       WriteChrome,
       {".json"},
       {kMinTime, kMaxSize},
       false,
       "open it at https://ui.perfetto.dev, or in the Performance panel of Chrome's DevTools"},
      {"pprof",
       WritePprof,
       {".pb.gz", ".pprof"},
       {kMetric, kCorrect, kFoldRecursion},
       false,
       "next: go tool pprof -http=: $0"},
      {"speedscope",
       WriteSpeedscope,
       {".speedscope.json", ".speedscope"},
       {kMinTime, kMaxSize, kMetric, kCorrect, kFoldRecursion},
       false,
       "open it at https://www.speedscope.app"},
      {"callgrind",
       WriteCallgrind,
       {".callgrind"},
       {kMetric, kCorrect, kFoldRecursion},
       true,
       "next: kcachegrind $0"},
      {"folded",
       WriteFolded,
       {".folded"},
       {kMetric, kCorrect, kFoldRecursion},
       true,
       "next: flamegraph.pl $0 > flame.svg"},
      {"dot",
       WriteDot,
       {".dot", ".gv"},
       {kMetric, kMinShare, kCorrect, kFoldRecursion},
       true,
       "next: dot -Tsvg -O $0"},
      {"csv",
       WriteCsv,
       {".csv"},
       {kTable, kMinTime, kCorrect, kFoldRecursion},
       true,
       "--table chooses what the rows are",
       true},
      {"sqlite",
       WriteSqlite,
       {".sqlite", ".sqlite3", ".db"},
       {kMinTime, kCorrect, kFoldRecursion},
       false,
       "next: sqlite3 $0 .schema",
       true},
  };
  return formats;
}

}  // namespace callspan::exports
