// SPDX-License-Identifier: Apache-2.0
// An Asio server on the loopback address, with its own two clients. Each request is a coroutine that
// hops from the I/O thread to a pool and back. Request 700 waits 30 ms for a timer, and request 1300
// computes for long; the program prints their latencies in nanoseconds. -DSPAN adds a labelled span.

// Asio 1.22 does not know that Clang has coroutines, and uses <utility> without including it.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include <utility>

#include <asio.hpp>
#include <chrono>
#include <cstdio>
#include <thread>
#ifdef SPAN
#include <callspan/callspan.h>
#endif

using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

constexpr int kRequests = 2000, kClients = 2, kWaits = 700, kComputes = 1300;

[[gnu::noinline]] unsigned compute(int id) {
  unsigned x = id;
  for (int left = id == kComputes ? 6000000 : 40000; left > 0; --left) {
    x = x * 1664525 + 1013904223;
    asm volatile("" : "+r"(x));
  }
  return x;
}

awaitable<unsigned> backend(int id) {
  if (id == kWaits) {
    asio::steady_timer timer(co_await asio::this_coro::executor, std::chrono::milliseconds(30));
    co_await timer.async_wait(use_awaitable);
  }
  co_return compute(id);
}

long latencies_ns[kRequests];

awaitable<void> handle_request(tcp::socket& socket, asio::thread_pool& pool, int id) {
#ifdef SPAN
  callspan::ScopedSpan span("request");
  callspan_label_session(std::to_string(id).c_str());
#endif
  const auto start = std::chrono::steady_clock::now();
  unsigned answer = co_await asio::co_spawn(pool, backend(id), use_awaitable);
  co_await asio::async_write(socket, asio::buffer(&answer, sizeof(answer)), use_awaitable);
  latencies_ns[id] = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

awaitable<void> connection(tcp::socket socket, asio::thread_pool& pool) {
  for (int i = 0, id = 0; i < kRequests / kClients; ++i) {
    co_await asio::async_read(socket, asio::buffer(&id, sizeof(id)), use_awaitable);
    co_await handle_request(socket, pool, id);
  }
}

void client(tcp::endpoint server, int first_id) {
  asio::io_context context;
  tcp::socket socket(context);
  socket.connect(server);
  for (int id = first_id, answer = 0; id < kRequests; id += kClients) {
    asio::write(socket, asio::buffer(&id, sizeof(id)));
    asio::read(socket, asio::buffer(&answer, sizeof(answer)));
  }
}

int main() {
  asio::io_context io;
  asio::thread_pool pool(2);
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  std::vector<std::jthread> clients;
  for (int i = 0; i < kClients; ++i) {
    clients.emplace_back(client, acceptor.local_endpoint(), i);
    asio::co_spawn(io, connection(acceptor.accept(), pool), asio::detached);
  }
  io.run();
  std::printf("%ld %ld\n", latencies_ns[kWaits], latencies_ns[kComputes]);
}
