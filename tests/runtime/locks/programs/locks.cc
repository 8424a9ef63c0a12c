// SPDX-License-Identifier: Apache-2.0
// Uses locks in the way that its argument names. A holder goes on only once the kernel shows its
// waiter blocked, so the contention is the same on a loaded machine.
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <thread>

#ifdef WITH_API
#include <callspan/callspan.h>
#endif

#define KEEP extern "C" __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d failed\n", __LINE__), exit(1)))

std::mutex cache_lock, log_lock, first_lock, second_lock, queue_lock;
std::shared_mutex index_lock;
std::condition_variable queue_filled;
namespace store {
struct {
  long entries[5];
  std::mutex lock;
} table;
}  // namespace store
volatile int sink;

// A thread that will block on `object`.
class Blocked {
 public:
  template <typename Object, typename Work>
  Blocked(const Object& object, Work work)
      : start_(reinterpret_cast<unsigned long>(&object)), size_(sizeof(object)), thread_([=] {
          tid_ = gettid();
          work();
        }) {}
  ~Blocked() { thread_.join(); }

  __attribute__((always_inline)) void AwaitBlocking() const {
    while (!IsBlocked()) usleep(200);
  }
  pthread_t handle() { return thread_.native_handle(); }

 private:
  bool IsBlocked() const {
    char path[64];
    snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", tid_.load());
    FILE* file = fopen(path, "r");
    if (file == nullptr) return false;
    long number = 0;
    unsigned long address = 0;
    const bool blocked = fscanf(file, "%ld %lx", &number, &address) == 2 && number == SYS_futex;
    fclose(file);
    return blocked && address - start_ < size_;
  }

  unsigned long start_;
  unsigned long size_;
  std::atomic<int> tid_ = 0;
  std::thread thread_;
};

KEEP void take(std::mutex& lock, int times) {
  for (int i = 0; i < times; ++i) {
    const std::lock_guard held(lock);
    sink = i;
  }
}

KEEP void look_up() {
  const std::lock_guard held(cache_lock);  // The line of look_up.
  sink = 0;
}

KEEP void refill(const Blocked& waiter) {
  waiter.AwaitBlocking();
  usleep(30'000);
  sink = 0;
}

KEEP void maintain() {
  cache_lock.lock();  // The line of maintain.
  const Blocked waiter(cache_lock, look_up);
  refill(waiter);
  cache_lock.unlock();
}

KEEP void contend() {
  for (int i = 0; i < 3; ++i) maintain();
  take(log_lock, 7);
  take(store::table.lock, 2);
}

KEEP void write_index() {
  const std::unique_lock held(index_lock);
  sink = 0;
}

KEEP void read_index() {
  index_lock.lock_shared();
  std::thread([] { const std::shared_lock held(index_lock); }).join();
  const Blocked writer(index_lock, write_index);
  refill(writer);
  index_lock.unlock_shared();
}

KEEP void consume() {
  std::unique_lock held(queue_lock);
  while (sink != 1) queue_filled.wait(held);
  sink = 0;
}

KEEP void produce() {
  const Blocked consumer(queue_filled, consume);
  refill(consumer);
  {
    const std::lock_guard held(queue_lock);
    sink = 1;
  }
  queue_filled.notify_one();
}

// std::mutex makes no call when it begins or ends, and the other two have no room for a mark.
KEEP void reuse() {
  void* place = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (const int times : {10, 20}) take(*new (place) std::mutex, times);
  auto* mutex = static_cast<pthread_mutex_t*>(place);
  pthread_mutexattr_t shared;
  pthread_mutexattr_init(&shared);
  pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  for (const int times : {30, 40}) {
    pthread_mutex_init(mutex, &shared);
    const pthread_mutex_t before = *mutex;
    for (int i = 0; i < times; ++i)
      CHECK(!pthread_mutex_lock(mutex) && !pthread_mutex_unlock(mutex));
    CHECK(memcmp(&before, mutex, sizeof(before)) == 0);
  }
}

KEEP void churn() {
  static std::mutex* recent[1000];
  for (int i = 0; i < 2'000'000; ++i) {
    delete recent[i % 1000];
    take(*(recent[i % 1000] = new std::mutex), 1);
  }
  take(log_lock, 7);
  auto* late = new std::mutex;
  take(*late, 4);
  late->lock();
  const Blocked waiter(*late, [=] { take(*late, 1); });
  refill(waiter);
  late->unlock();
}

KEEP void take_second() { take(first_lock, 1); }

KEEP void transfer() {
  second_lock.lock();
  take_second();
  sink = 0;
}

// The main thread closes the cycle, and a third thread waits beside it.
KEEP void deadlock(bool stays) {
  first_lock.lock();
  const Blocked other(first_lock, transfer);
  other.AwaitBlocking();
  const Blocked bystander(second_lock, [] { take(second_lock, 1); });
  bystander.AwaitBlocking();
  std::thread([=] {
    char path[64];
    snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", getpid());
    for (unsigned long address = 0; address != reinterpret_cast<unsigned long>(&second_lock);) {
      usleep(1000);
      FILE* file = fopen(path, "r");
      if (fscanf(file, "%*d %lx", &address) != 1) address = 0;
      fclose(file);
    }
    usleep(30'000);
    printf("stuck\n");
    fflush(stdout);
    if (!stays) raise(SIGKILL);
  }).detach();
  take(second_lock, 1);
}

pthread_mutex_t MutexOf(int type) {
  pthread_mutex_t mutex;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, type);
  pthread_mutex_init(&mutex, &attributes);
  return mutex;
}

void CheckMutexResults() {
  const timespec past = {1, 0};
  const timespec malformed = {1, -1};
  pthread_mutex_t checked = MutexOf(PTHREAD_MUTEX_ERRORCHECK);
  errno = 77;
  CHECK(pthread_mutex_unlock(&checked) == EPERM);
  CHECK(pthread_mutex_clocklock(&checked, CLOCK_THREAD_CPUTIME_ID, &past) == EINVAL);
  CHECK(pthread_mutex_timedlock(&checked, &past) == 0);
  CHECK(pthread_mutex_lock(&checked) == EDEADLK);
  CHECK(errno == 77);
  std::thread([&] {
    CHECK(pthread_mutex_trylock(&checked) == EBUSY);
    CHECK(pthread_mutex_timedlock(&checked, &past) == ETIMEDOUT);
    CHECK(pthread_mutex_clocklock(&checked, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    CHECK(pthread_mutex_timedlock(&checked, &malformed) == EINVAL);
    CHECK(pthread_mutex_unlock(&checked) == EPERM);
  }).join();
  pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  CHECK(pthread_cond_timedwait(&never, &checked, &past) == ETIMEDOUT);
  CHECK(pthread_cond_clockwait(&never, &checked, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
  CHECK(pthread_cond_destroy(&never) == 0);
  CHECK(pthread_mutex_destroy(&checked) == EBUSY);
  CHECK(pthread_mutex_unlock(&checked) == 0);
  CHECK(pthread_mutex_destroy(&checked) == 0);

  pthread_mutex_t recursive = MutexOf(PTHREAD_MUTEX_RECURSIVE);
  for (int i = 0; i < 40; ++i) CHECK(pthread_mutex_lock(&recursive) == 0);
  for (int i = 0; i < 40; ++i) CHECK(pthread_mutex_unlock(&recursive) == 0);
  CHECK(pthread_mutex_unlock(&recursive) == EPERM);
}

void CheckRobustResults() {
  static pthread_mutex_t robust;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&robust, &attributes);
  std::thread([] { CHECK(pthread_mutex_lock(&robust) == 0); }).join();
  CHECK(pthread_mutex_lock(&robust) == EOWNERDEAD);
  CHECK(pthread_mutex_unlock(&robust) == 0);
  for (int i = 0; i < 3; ++i) CHECK(pthread_mutex_lock(&robust) == ENOTRECOVERABLE);
}

void CheckReadWriteResults() {
  const timespec past = {1, 0};
  const timespec malformed = {1, -1};
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  CHECK(pthread_rwlock_timedrdlock(&lock, &malformed) == EINVAL);
  CHECK(pthread_rwlock_clockrdlock(&lock, CLOCK_MONOTONIC, &past) == 0);
  CHECK(pthread_rwlock_tryrdlock(&lock) == 0);
  CHECK(pthread_rwlock_trywrlock(&lock) == EBUSY);
  CHECK(pthread_rwlock_timedwrlock(&lock, &past) == ETIMEDOUT);
  CHECK(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_unlock(&lock) == 0);
  CHECK(pthread_rwlock_clockwrlock(&lock, CLOCK_REALTIME, &past) == 0);
  CHECK(pthread_rwlock_rdlock(&lock) == EDEADLK);
  CHECK(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_destroy(&lock) == 0);
}

// The destructor of the guard runs as the thread is unwound.
void CheckCancellation() {
  {
    Blocked cancelled(queue_filled, consume);
    cancelled.AwaitBlocking();
    pthread_cancel(cancelled.handle());
  }
  CHECK(queue_lock.try_lock());
  queue_lock.unlock();
}

KEEP void results() {
  CheckMutexResults();
  CheckRobustResults();
  CheckReadWriteResults();
  CheckCancellation();
}

KEEP void forks() {
  take(log_lock, 7);
  if (fork() == 0) {
    take(log_lock, 2);
    exit(0);
  }
  wait(nullptr);
  take(log_lock, 1);
}

#ifdef WITH_API
KEEP void pauses() {
  take(log_lock, 100);
  callspan_drop();
  take(log_lock, 3);
  callspan_stop();
  take(log_lock, 50);
  callspan_start();
  take(log_lock, 4);
}
#endif

int main(int argc, char** argv) {
  const auto is = [&](const char* name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (is("contend")) contend();
  if (is("read")) read_index();
  if (is("condition")) produce();
  if (is("reuse")) reuse();
  if (is("churn")) churn();
  if (is("deadlock")) deadlock(argc > 2);
  if (is("results")) results();
  if (is("forks")) forks();
#ifdef WITH_API
  if (is("pauses")) pauses();
#endif
  return 0;
}
