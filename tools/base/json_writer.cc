// SPDX-License-Identifier: Apache-2.0
#include "tools/base/json_writer.h"

#include <rapidjson/filewritestream.h>
#include <rapidjson/writer.h>

#include <cmath>

#include "tools/base/text.h"

namespace callspan {

struct JsonWriter::State {
  explicit State(std::FILE* out) : stream(out, buffer, sizeof(buffer)), writer(stream) {}

  char buffer[1 << 16];
  rapidjson::FileWriteStream stream;
  rapidjson::Writer<rapidjson::FileWriteStream> writer;
};

JsonWriter::JsonWriter(std::FILE* out) : state_(std::make_unique<State>(out)) {}

JsonWriter::~JsonWriter() { state_->stream.Flush(); }

JsonWriter& JsonWriter::BeginObject() {
  state_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::EndObject() {
  state_->writer.EndObject();
  return *this;
}

JsonWriter& JsonWriter::BeginArray() {
  state_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::EndArray() {
  state_->writer.EndArray();
  return *this;
}

JsonWriter& JsonWriter::Key(absl::string_view key) { return Value(key); }

JsonWriter& JsonWriter::Null() {
  state_->writer.Null();
  return *this;
}

JsonWriter& JsonWriter::Value(absl::string_view text) {
  const std::string valid = ValidUtf8(text);
  state_->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  return *this;
}

JsonWriter& JsonWriter::Value(bool value) {
  state_->writer.Bool(value);
  return *this;
}

JsonWriter& JsonWriter::Value(double value) {
  if (!std::isfinite(value)) return Null();
  state_->writer.Double(value);
  return *this;
}

JsonWriter& JsonWriter::Signed(int64_t value) {
  state_->writer.Int64(value);
  return *this;
}

JsonWriter& JsonWriter::Unsigned(uint64_t value) {
  state_->writer.Uint64(value);
  return *this;
}

}  // namespace callspan
