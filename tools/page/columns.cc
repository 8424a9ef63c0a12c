// SPDX-License-Identifier: Apache-2.0
#include "tools/page/columns.h"

#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace callspan::page {
namespace {

// On columns of numbers, higher levels take three times as long and gain a few percent.
constexpr int kCompressionLevel = 4;

std::string Deflate(const char* text, size_t size) {
  uLongf packed_size = compressBound(size);
  std::string packed(packed_size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &packed_size,
                reinterpret_cast<const Bytef*>(text), size, kCompressionLevel) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(packed_size);
  return packed;
}

}  // namespace

std::string SectionElement(const char* name, absl::FunctionRef<void(JsonWriter&)> write) {
  char* text = nullptr;
  size_t size = 0;
  std::FILE* memory = open_memstream(&text, &size);
  if (memory == nullptr) throw std::bad_alloc();
  {
    JsonWriter json(memory);
    write(json.BeginObject());
    json.EndObject();
  }
  std::fclose(memory);
  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  return absl::StrCat(R"(<script type="text/plain" id="section-)", name, R"(">)",
                      absl::Base64Escape(Deflate(text, size)), "</script>\n");
}

void WriteParagraphs(JsonWriter& json, const char* key,
                     const std::vector<std::vector<std::string>>& paragraphs) {
  WriteObjects(json, key, paragraphs,
               [&](const auto& lines) { WriteColumn(json, "lines", lines, std::identity()); });
}

void WriteWarnings(JsonWriter& json, const char* key, const std::vector<Warning>& warnings) {
  WriteObjects(json, key, warnings, [&](const Warning& warning) {
    json.Field("code", warning.code).Field("count", warning.count);
    json.Field("message", warning.message);
  });
}

void WriteCosts(JsonWriter& json, const char* key, const CostFormat& format, size_t count,
                absl::FunctionRef<const Costs&(size_t row)> costs_at) {
  const Figures& has = format.has;
  const bool has_waits = has.wall && has.cpu;
  const auto column = [&](const char* name, bool known, auto get) {
    if (!known) {
      json.Key(name).Null();
      return;
    }
    json.Key(name).BeginArray();
    for (size_t row = 0; row < count; ++row) json.Value(get(costs_at(row)));
    json.EndArray();
  };
  json.Key(key).BeginObject();
  column("calls", has.calls, [](const Costs& costs) { return costs.calls; });
  column("wall", has.wall, [](const Costs& costs) { return costs.total.wall_ns; });
  column("selfWall", has.wall, [](const Costs& costs) { return costs.self.wall_ns; });
  column("cpu", has.cpu, [](const Costs& costs) { return costs.total.cpu_ns; });
  column("selfCpu", has.cpu, [](const Costs& costs) { return costs.self.cpu_ns; });
  column("preempted", has_waits, [](const Costs& costs) { return costs.total.preempted_ns; });
  column("selfPreempted", has_waits, [](const Costs& costs) { return costs.self.preempted_ns; });
  column("marks", true, [&](const Costs& costs) { return format.marks.Of(costs, format.sort); });
  column("samples", has.samples, [](const Costs& costs) { return costs.total.samples; });
  column("selfSamples", has.samples, [](const Costs& costs) { return costs.self.samples; });
  column("allocations", has.allocations,
         [](const Costs& costs) { return costs.total.allocations; });
  column("selfAllocations", has.allocations,
         [](const Costs& costs) { return costs.self.allocations; });
  column("bytes", has.allocations, [](const Costs& costs) { return costs.total.allocated_bytes; });
  column("selfBytes", has.allocations,
         [](const Costs& costs) { return costs.self.allocated_bytes; });
  column("overhead", has.overhead, [](const Costs& costs) { return costs.total.overhead_ns; });
  json.EndObject();
}

}  // namespace callspan::page
