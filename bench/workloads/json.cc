// SPDX-License-Identifier: Apache-2.0
// Builds, prints and parses JSON with nlohmann/json (Debian: nlohmann-json3-dev): deep templates and exceptions.
// usage: json [ROUNDS]
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

__attribute__((noinline)) json make_document(int rows) {
  json document = json::array();
  for (int i = 0; i < rows; i++) {
    document.push_back({{"id", i},
                        {"name", "row " + std::to_string(i * 7919)},
                        {"score", i * 0.37},
                        {"tags", {"a", "b", i % 5}}});
  }
  return document;
}

__attribute__((noinline)) int count_rejected(const std::string& text) {
  int rejected = 0;
  for (size_t cut = 1; cut <= 100; cut++) {
    try {
      rejected += json::parse(text.substr(0, cut)).is_null();
    } catch (const json::parse_error&) {
      rejected++;
    }
  }
  return rejected;
}

int main(int argc, char** argv) {
  long checksum = 0;
  for (int rounds = argc > 1 ? std::atoi(argv[1]) : 20; rounds > 0; rounds--) {
    const json document = make_document(3000);
    const std::string text = document.dump();
    checksum += (json::parse(text) == document) + count_rejected(text) + static_cast<long>(text.size());
  }
  std::printf("checksum %ld\n", checksum);
}
