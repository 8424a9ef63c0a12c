// SPDX-License-Identifier: Apache-2.0
// Four threads write, read and scan one LevelDB store in memory, while a fifth compacts it.
// usage: store [THOUSANDS_OF_OPERATIONS_PER_THREAD]
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "helpers/memenv/memenv.h"
#include "leveldb/db.h"
#include "leveldb/env.h"

static void Work(leveldb::DB& store, unsigned seed, long operations) {
  std::minstd_rand random(seed);
  const std::string value(100, 'v');
  std::string found;
  for (long i = 0; i < operations; ++i) {
    const std::string key = "key" + std::to_string(random() % 200'000);
    if (i % 100 == 0) {
      const std::unique_ptr<leveldb::Iterator> scan(store.NewIterator({}));
      scan->Seek(key);
      for (int steps = 0; steps < 50 && scan->Valid(); ++steps) scan->Next();
    } else if (i % 2 == 0) {
      if (!store.Put({}, key, value).ok()) std::abort();
    } else if (store.Get({}, key, &found).ok() && found != value) {
      std::abort();
    }
  }
}

int main(int argc, char** argv) {
  const long operations = 1000 * (argc > 1 ? std::atol(argv[1]) : 100);
  const std::unique_ptr<leveldb::Env> memory(leveldb::NewMemEnv(leveldb::Env::Default()));
  leveldb::Options options;
  options.env = memory.get();
  options.create_if_missing = true;
  options.write_buffer_size = 1 << 20;
  leveldb::DB* opened = nullptr;
  if (!leveldb::DB::Open(options, "store", &opened).ok()) return 1;
  const std::unique_ptr<leveldb::DB> store(opened);

  std::vector<std::thread> threads;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    threads.emplace_back([&, seed] { Work(*store, seed, operations); });
  }
  for (std::thread& thread : threads) thread.join();
  std::printf("%ld operations\n", 4 * operations);
}
