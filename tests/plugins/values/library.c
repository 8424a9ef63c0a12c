// SPDX-License-Identifier: Apache-2.0
// Each "// CALL:" line is a library call that `replay` must print.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int call_each(void) {
  // CALL: open(path="/no/such/file", flags=1) = -1
  if (open("/no/such/file", O_WRONLY) != -1 || errno != ENOENT) return 1;
  // CALL: access(path=<unreadable 0x10>, mode=4) = -1
  access((const char*)0x10, R_OK);
  // CALL: pread(fd=-5, buffer=0x20, size=18446744073709551615, offset=-7) = -1
  pread(-5, (void*)0x20, -1, -7);
  // CALL: strchr(string="key=value", character=61) = "=value"
  if (strchr("key=value", '=') == NULL) return 1;
  // CALL: getenv(name="NO_SUCH_VARIABLE") = 0x0
  getenv("NO_SUCH_VARIABLE");
  // CALL: free(pointer=0x0)
  free(NULL);
  // CALL: atof(string="2.5") = 2.5
  // CALL: ldexp(x=2.5, exponent=3) = 20
  // CALL: powf(x=1.5, y=2) = 2.25
  return ldexp(atof("2.5"), 3) != 20 || powf(1.5f, 2) != 2.25f;
}

int main(void) { return call_each() + call_each(); }
