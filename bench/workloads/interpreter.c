// SPDX-License-Identifier: Apache-2.0
// Runs a fixed JavaScript job on Duktape (Debian: duktape-dev), a C interpreter that throws with longjmp.
// build: cc -O2 -I/usr/share/duktape interpreter.c /usr/share/duktape/duktape.c -lm
// usage: interpreter [ROUNDS]
#include <stdio.h>
#include <stdlib.h>

#include "duktape.h"

static const char kScript[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "function round(seed) {"
    "  var rows = [], caught = 0, i;"
    "  for (i = 0; i < 1500; i++) {"
    "    seed = (seed * 1103 + 12345) % 1000003;"
    "    rows.push({id: i, name: 'row' + seed, score: seed % 977});"
    "  }"
    "  rows.sort(function (a, b) { return a.score - b.score || a.id - b.id; });"
    "  var text = JSON.stringify(rows);"
    "  var words = text.replace(/[0-9]+/g, 'n').split(',').length;"
    "  for (i = 0; i < 300; i++) { try { null.x; } catch (e) { caught++; } }"
    "  return JSON.parse(text)[7].id + words + caught + fib(17);"
    "}"
    "function job(rounds) { var sum = 0; while (rounds--) sum += round(rounds); return sum; }";

int main(int argc, char** argv) {
  duk_context* context = duk_create_heap_default();
  duk_eval_string_noresult(context, kScript);
  duk_get_global_string(context, "job");
  duk_push_int(context, argc > 1 ? atoi(argv[1]) : 10);
  if (duk_pcall(context, 1) != 0) {
    fprintf(stderr, "%s\n", duk_safe_to_string(context, -1));
    return 1;
  }
  printf("checksum %.0f\n", duk_get_number(context, -1));
  duk_destroy_heap(context);
  return 0;
}
