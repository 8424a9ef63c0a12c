// SPDX-License-Identifier: Apache-2.0
// pprof's profile.proto, in gzip. Each call path is one sample of its self costs. The fields of a
// message may come in any order, so they are compressed as they are made.
#include <unistd.h>
#include <zlib.h>

#include <protozero/pbf_writer.hpp>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/totals.h"

namespace callspan::exports {
namespace {

using protozero::pbf_writer;

// The numbers of the fields in profile.proto.
namespace top {
constexpr uint32_t kSampleType = 1, kSample = 2, kMapping = 3, kLocation = 4, kFunction = 5,
                   kString = 6, kTime = 9, kDuration = 10, kComment = 13, kDefaultType = 14;
}
namespace value_type {
constexpr uint32_t kType = 1, kUnit = 2;
}
namespace sample {
constexpr uint32_t kLocations = 1, kValues = 2, kLabel = 3, kLabelKey = 1, kLabelText = 2;
}
namespace mapping {
constexpr uint32_t kId = 1, kFile = 5, kBuildId = 6, kHasFunctions = 7, kHasFiles = 8,
                   kHasLines = 9;
}
namespace location {
constexpr uint32_t kId = 1, kMapping = 2, kLine = 4, kLineFunction = 1, kLineNumber = 2;
}
namespace code {
constexpr uint32_t kId = 1, kName = 2, kSymbol = 3, kFile = 4, kLine = 5;
}

class PprofWriter {
 public:
  PprofWriter(const Profile& profile, Metric metric, gzFile file)
      : profile_(profile), metrics_(MetricsOf(profile, metric)), file_(file) {
    StringId("");
  }

  void Write(const Options& options) {
    AddHeader();
    for (FunctionId id{}; id < profile_.functions.size(); ++id) AddFunction(id);
    for (NodeId id{}; id < profile_.nodes.size() && Flush(); ++id) {
      AddSample(id);
      NoteProgress(options, id, profile_.nodes.size());
    }
    for (const std::string& text : strings_) out_.add_string(top::kString, text);
    Flush();
  }

 private:
  bool Flush() {
    const bool written = gzfwrite(pending_.data(), 1, pending_.size(), file_) == pending_.size();
    pending_.clear();
    return written;
  }

  uint64_t StringId(const std::string& text) {
    const auto [id, added] = string_ids_.try_emplace(text, strings_.size());
    if (added) strings_.push_back(ValidUtf8(text));
    return id->second;
  }

  void AddHeader() {
    for (const Metric metric : metrics_) {
      pbf_writer type(out_, top::kSampleType);
      type.add_uint64(value_type::kType, StringId(MetricName(metric)));
      type.add_uint64(value_type::kUnit, StringId(UnitOf(metric, "count")));
    }
    const TimeRange& range = profile_.range;
    out_.add_uint64(top::kDefaultType, StringId(MetricName(metrics_[0])));
    out_.add_uint64(top::kTime, profile_.start_realtime_ns + range.from_ns);
    out_.add_uint64(top::kDuration, std::min(profile_.end_ns, range.to_ns) - range.from_ns);
    for (const Warning& warning : profile_.warnings.all()) {
      out_.add_uint64(top::kComment, StringId(WarningText(warning)));
    }
  }

  // A mapping claims to have its symbols, so that pprof does not look for the module.
  uint64_t MappingId(const Function& function) {
    const auto [id, added] =
        mapping_ids_.try_emplace({function.module, function.build_id}, mapping_ids_.size() + 1);
    if (added) {
      pbf_writer out(out_, top::kMapping);
      out.add_uint64(mapping::kId, id->second);
      out.add_uint64(mapping::kFile, StringId(function.module));
      out.add_uint64(mapping::kBuildId, StringId(function.build_id));
      for (const uint32_t has : {mapping::kHasFunctions, mapping::kHasFiles, mapping::kHasLines}) {
        out.add_bool(has, true);
      }
    }
    return id->second;
  }

  void AddFunction(FunctionId id) {
    const Function& function = profile_.functions[id];
    const uint64_t mapping_id = MappingId(function);
    {
      pbf_writer out(out_, top::kFunction);
      out.add_uint64(code::kId, id + 1);
      out.add_uint64(code::kName, StringId(function.label));
      // pprof takes a name that equals the symbol as its to simplify, and drops all brackets.
      if (function.symbol != function.label)
        out.add_uint64(code::kSymbol, StringId(function.symbol));
      out.add_uint64(code::kFile, StringId(function.file));
      out.add_uint64(code::kLine, function.line);
    }
    pbf_writer out(out_, top::kLocation);
    out.add_uint64(location::kId, id + 1);
    out.add_uint64(location::kMapping, mapping_id);
    pbf_writer line(out, location::kLine);
    line.add_uint64(location::kLineFunction, id + 1);
    line.add_uint64(location::kLineNumber, function.line);
  }

  void AddSample(NodeId id) {
    const Node& node = profile_.nodes[id];
    if (std::ranges::none_of(metrics_, [&](Metric m) { return SelfOf(node.costs, m) != 0; }))
      return;
    pbf_writer out(out_, top::kSample);
    {
      protozero::packed_field_uint64 stack(out, sample::kLocations);
      for (NodeId at = id; at != kNoNode; at = profile_.nodes[at].parent) {
        stack.add_element(profile_.nodes[at].function + 1);
      }
    }
    {
      protozero::packed_field_uint64 values(out, sample::kValues);
      for (const Metric metric : metrics_) values.add_element(SelfOf(node.costs, metric));
    }
    if (profile_.split == Split::kNone) return;
    pbf_writer label(out, sample::kLabel);
    label.add_uint64(sample::kLabelKey, StringId("thread"));
    label.add_uint64(sample::kLabelText, StringId(profile_.groups[node.group].name));
  }

  const Profile& profile_;
  const std::vector<Metric> metrics_;
  gzFile file_;
  std::string pending_;
  pbf_writer out_{pending_};
  std::vector<std::string> strings_;
  absl::flat_hash_map<std::string, uint64_t> string_ids_;
  absl::flat_hash_map<std::pair<std::string, std::string>, uint64_t> mapping_ids_;
};

}  // namespace

absl::Status WritePprof(Profile& profile, const Options& options, OutputFile& out) {
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(profile, options));
  RETURN_IF_ERROR(RequireStacksFit(profile));
  gzFile file = gzdopen(dup(fileno(out.stream())), "wb1");
  if (file == nullptr) return SystemError("write", out.name());
  PprofWriter(profile, metric, file).Write(options);
  return gzclose(file) == Z_OK ? absl::OkStatus() : SystemError("write", out.name());
}

}  // namespace callspan::exports
