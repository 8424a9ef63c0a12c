// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_CLI_TERMINAL_H_
#define CALLSPAN_TOOLS_CLI_TERMINAL_H_

#include <cstddef>
#include <cstdio>
#include <string>

#include "tools/recording/warnings.h"
#include "tools/report/text_table.h"

namespace callspan::cli {

// Colour and a width on a terminal; NO_COLOR and COLUMNS have their usual meaning.
TextStyle StyleOf(std::FILE* stream);

// The rows that fit on the screen with a heading and notes; a fixed number without a terminal.
size_t ScreenfulOfRows();

// To standard output, or to the pager: see PageIfLong.
void Print(const std::string& text);

// To standard error.
void PrintWarnings(const Warnings& warnings);

// Prints "callspan: MESSAGE" on standard error.
void Say(const std::string& message);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_TERMINAL_H_
