// SPDX-License-Identifier: Apache-2.0
// Each "// CALL:" line is the end of a row that `show` must print.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

volatile int sink;
__attribute__((noinline)) void take(const char* text) { sink = 1; }
__attribute__((noinline)) void hidden(const void* key, const void* other) { sink = 1; }

int main(void) {
  const long size = sysconf(_SC_PAGESIZE);
  char* page = mmap((void*)0x20000000, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  mprotect(page + size, size, PROT_NONE);
  errno = EDOM;
  // CALL: take(text=<unreadable 0x10>)
  take((const char*)0x10);
  // CALL: take(text=<unreadable 0xfffffffffffffffe>)
  take((const char*)-2);
  // CALL: take(text="abc"<unterminated>)
  take(memcpy(page + size - 3, "abc", 3));
  // CALL: take(text="de")
  take(strcpy(page + size - 3, "de"));
  // CALL: take(text="\x1b[2J\n\"</script>\\")
  take("\033[2J\n\"</script>\\");
  // CALL: xxxxxxxx"...)
  take(memset(page, 'x', 1000));
  // CALL: hidden(key="as text", other=0x8)
  hidden("as text", (void*)8);
  munmap(page, size);
  // CALL: take(text=<unreadable 0x20000000>)
  take(page);
  return errno != EDOM;
}
