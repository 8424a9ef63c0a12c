// SPDX-License-Identifier: Apache-2.0
// A plugin with the same layout as omega.c but different names and results.
#include "hazard.h"

TRACED int alpha_leaf(int x) { EFFECT(); return x + 1; }
TRACED int alpha_entry(int x) { x = alpha_leaf(x); EFFECT(); return x; }
