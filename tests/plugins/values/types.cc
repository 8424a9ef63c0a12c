// SPDX-License-Identifier: Apache-2.0
// Each "// CALL:" line is a call that `show` must print. No function uses its arguments more than
// it must, and no caller a result, so that optimisation is free to drop them.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#define KEPT __attribute__((noinline))
volatile int sink;

enum Plain { kLow = -1, kHigh = 7 };
enum class Small : uint8_t { kOne = 1, kLast = 255 };
struct Pair { long first, second; };
struct Large { long words[8]; };
typedef const char* Name;

// CALL: integers(a=-128, b=255, c=-32768, d=65535, e=-1, f=4294967295, g=-9223372036854775808, h=18446744073709551615) = -129
static KEPT int integers(int8_t a, uint8_t b, short c, unsigned short d, int e, unsigned f, long g, uint64_t h) { sink = 1; return a + e; }
// CALL: reals(x=0.1, y=-2.5e+100, z=nan, wide=?, flag=true) = 0.2
static KEPT float reals(float x, double y, double z, long double wide, bool flag) { sink = 1; return 2 * x; }
// CALL: enums(plain=kLow, small=kLast, other=3) = kOne
static KEPT Small enums(Plain plain, Small small, Plain other) { sink = 1; return Small::kOne; }
// CALL: pointers(any=0x1234, none=0x0, name="local", empty="", missing=0x0) = "cal"
static KEPT const char* pointers(void* any, int* none, Name name, char* empty, const char* missing) { sink = 1; return name + 2; }
// CALL: strings(copy="short", reference="a string that is too long for the object", view="vi", after=5) = "short!"
static KEPT std::string strings(std::string copy, const std::string& reference, std::string_view view, int after) { return copy + "!"; }
// CALL: views(a=1, b=2, c=3, d=4, e=5, spilled="a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01", reference="ref") = "ef"
static KEPT std::string_view views(int a, int b, int c, int d, int e, std::string_view spilled, const std::string_view& reference) { sink = 1; return reference.substr(1); }
// CALL: structs(pair=?, between=3, large=?, last=4)
static KEPT Large structs(Pair pair, int between, Large large, int last) { sink = 1; return large; }
// CALL: references(number=-5, real=1.5, arg3=9) = -4
static KEPT short& references(short& number, const float& real, int) { return ++number; }
// CALL: pure(unread="local", number=2) = 6
static KEPT int pure(const char* unread, int number) { return 3 * number; }
// CALL: changed(count=3) = 0
static KEPT int changed(int count) { while (count > 0) sink = --count; return count; }
// CALL: nothing(only=1)
static KEPT void nothing(int only) { sink = 1; }
// CALL: constant() = 42
static KEPT int constant() { sink = 1; return 42; }
// CALL: looped(left=4, sum=0) = 10
static KEPT int looped(int left, int sum) { return left == 0 ? sum : looped(left - 1, sum + left); }
// CALL: passed_on(value=20) = 42
static KEPT int passed_on(int value) { return constant(); }
// CALL: pack(rest1=1, rest2=false)
template <typename... Rest> KEPT void pack(Rest... rest) { sink = 1; }
// CALL: thrower(code=8) [thrown]
static KEPT int thrower(int code) { if (sink != 99) throw code; return 1; }

struct Table {
  // CALL: Table::get(this=0x40, key=6) = false
  KEPT bool get(int key) const { sink = 1; return false; }
};

static KEPT void call_each() {
  integers(-128, 255, -32768, 65535, -1, 4294967295U, INT64_MIN, UINT64_MAX);
  reals(0.1F, -2.5e100, NAN, 1.0L, true);
  enums(kLow, Small::kLast, Plain(3));
  char local[] = "local", empty[] = "";
  pointers(reinterpret_cast<void*>(0x1234), nullptr, local, empty, nullptr);
  strings("short", "a string that is too long for the object", std::string_view("view", 2), 5);
  views(1, 2, 3, 4, 5, std::string_view("a\0\0\0\0\0\0\0\0\0\1", 11), "ref");
  structs({1, 2}, 3, {}, 4);
  short number = -5;
  references(number, 1.5F, 9);
  char unread[] = "local";
  sink = pure(unread, 2);
  changed(3);
  nothing(1);
  constant();
  sink = looped(4, 0);
  passed_on(20);
  pack(1, false);
  try { thrower(8); } catch (int) {}
  reinterpret_cast<const Table*>(0x40)->get(6);
}

// A function's first values take a slow path, and later ones a fast one.
int main() {
  call_each();
  call_each();
}
