// SPDX-License-Identifier: Apache-2.0
// Samples as a timeline: a frame that is in consecutive samples becomes one span.
#ifndef CALLSPAN_TOOLS_EXPORT_SAMPLE_SPANS_H_
#define CALLSPAN_TOOLS_EXPORT_SAMPLE_SPANS_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "tools/stream/samples.h"
#include "tools/stream/spans.h"

namespace callspan::exports {

class SampleSpans {
 public:
  explicit SampleSpans(Profile& profile) : profile_(profile) {}

  // As StreamSpans. Threads are to be taken in order.
  absl::Status Stream(uint32_t thread, SpanVisitor& visitor, uint64_t min_ns);

 private:
  absl::Status CountSamples(uint32_t process);
  absl::Status ReadAhead(uint32_t first_thread);

  Profile& profile_;
  // A process stores the samples of its threads interleaved. Those of several are read at once, as
  // far as a fixed memory allows, so that many threads do not mean as many passes.
  absl::flat_hash_map<uint32_t, uint64_t> counts_;
  absl::flat_hash_map<uint32_t, std::vector<Sample>> read_ahead_;
};

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_SAMPLE_SPANS_H_
