// SPDX-License-Identifier: Apache-2.0
// A store of lists. One list is far longer than the others, so some commands on it are slow.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <vector>

enum class Command { kLength, kSum, kSort };

std::map<std::string, std::vector<int>> lists;

long Execute(Command command, const std::string& key) {
  std::vector<int>& list = lists[key];
  if (command == Command::kLength) return static_cast<long>(list.size());
  if (command == Command::kSum) return std::accumulate(list.begin(), list.end(), 0L);
  std::reverse(list.begin(), list.end());
  std::sort(list.begin(), list.end());
  return list.back();
}

int main() {
  const auto key_of = [](int user) { return "user:" + std::to_string(user); };
  for (int user = 0; user < 100; ++user) {
    std::vector<int>& list = lists[key_of(user)];
    list.resize(user == 17 ? 200'000 : 200);
    std::iota(list.begin(), list.end(), 0);
  }
  long checksum = 0;
  for (int i = 0; i < 3000; ++i) checksum += Execute(static_cast<Command>(i % 3), key_of(i % 100));
  std::printf("checksum %ld\n", checksum);
}
