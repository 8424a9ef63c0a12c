// SPDX-License-Identifier: Apache-2.0
// Four workers serve requests. One request in a thousand flushes a cache while holding the lock,
// so it and its neighbours are slow while using almost no CPU: the case that sampling hides.
// usage: requests [REQUESTS_PER_WORKER]
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#define KEEP __attribute__((noinline))

namespace {
std::mutex cache_lock;
std::unordered_map<unsigned, unsigned> cache;
}  // namespace

KEEP unsigned mix(unsigned value, int steps) {
  for (int i = 0; i < steps; i++) value = (value ^ (value >> 15)) * 2246822519u + 1;
  return value;
}

KEEP unsigned parse_request(unsigned id) { return mix(id, 1500) % 4096; }

KEEP void flush_cache() {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  cache.clear();
}

KEEP unsigned look_up(unsigned id, unsigned key) {
  const std::lock_guard<std::mutex> held(cache_lock);
  if (id % 1000 == 999) flush_cache();
  return cache.try_emplace(key, key * 31).first->second;
}

KEEP unsigned render_reply(unsigned value) { return mix(value, 4500) & 0xff; }

KEEP unsigned handle_request(unsigned id) { return render_reply(look_up(id, parse_request(id))) + 1; }

int main(int argc, char** argv) {
  const unsigned count = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 5000;
  std::vector<unsigned long> sums(4);
  std::vector<std::thread> workers;
  for (unsigned worker = 0; worker < sums.size(); worker++) {
    workers.emplace_back([&sums, worker, count] {
      for (unsigned i = 0; i < count; i++) sums[worker] += handle_request(worker * count + i);
    });
  }
  for (std::thread& worker : workers) worker.join();
  std::printf("checksum %lu\n", sums[0] + sums[1] + sums[2] + sums[3]);
}
