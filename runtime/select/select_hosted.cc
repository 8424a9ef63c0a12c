// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/select_hosted.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/select/demangle.h"

namespace callspan::select {
namespace {

Text TextOf(std::string_view view) {
  return view.empty() ? Text() : Text(view.data(), view.size());
}

const char* ReadFile(const char* path, Host::Append append, void* sink) {
  std::FILE* file = std::fopen(path, "re");
  if (file == nullptr) return std::strerror(errno);
  char buffer[4096];
  while (const size_t size = std::fread(buffer, 1, sizeof(buffer), file))
    append(sink, buffer, size);
  const char* reason = std::ferror(file) != 0 ? std::strerror(errno) : nullptr;
  std::fclose(file);
  return reason;
}

}  // namespace

const Host& SystemHost() {
  static constexpr Host kHost = {[](size_t size) { return std::malloc(size); },
                                 [](void* memory, size_t /*size*/) { std::free(memory); },
                                 ReadFile};
  return kHost;
}

std::string ShortName(std::string_view symbol) {
  char buffer[Spelling::kCapacity];
  const Text name = Candidate(TextOf(symbol)).ShortName(buffer);
  return {name.data, name.size};
}

std::string Signature(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  std::string signature;
  const auto append = [](void* sink, const char* data, size_t size) {
    static_cast<std::string*>(sink)->append(data, size);
  };
  const std::string unversioned(symbol.substr(0, symbol.find('@')));
  return Demangle(unversioned.c_str(), append, &signature) ? signature : ShortName(symbol);
}

std::string Selectors::Parse(std::string_view value) {
  Message error;
  if (!list_.Parse(SystemHost(), TextOf(value), &error)) list_.Release(SystemHost());
  return error.c_str();
}

bool Selectors::Matches(std::string_view symbol, std::string_view file, std::string_view module) {
  Candidate candidate(TextOf(symbol), TextOf(file), TextOf(module));
  return list_.Matches(candidate);
}

std::vector<std::string> Selectors::Unmatched() const {
  std::vector<std::string> texts;
  for (size_t i = 0; i < list_.size(); ++i) {
    if (!list_.matched(i)) texts.emplace_back(list_.text(i));
  }
  return texts;
}

std::vector<std::string> Selectors::Files() const {
  std::vector<std::string> paths;
  paths.reserve(list_.file_count());
  for (size_t i = 0; i < list_.file_count(); ++i) paths.emplace_back(list_.file(i));
  return paths;
}

}  // namespace callspan::select
