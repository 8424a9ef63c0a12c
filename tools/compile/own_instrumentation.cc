// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/own_instrumentation.h"

namespace callspan {
namespace {

bool AddsHooks(const std::string& flag) {
  return flag == "-finstrument-functions" || flag == "-finstrument-functions-after-inlining";
}

}  // namespace

OwnInstrumentation OwnInstrumentation::In(const Words& expanded_words) {
  OwnInstrumentation own;
  for (const std::string& word : expanded_words) {
    if (AddsHooks(word)) own.hooks = true;
    if (word == "-fno-instrument-functions") own.hooks = false;
    if (word == "-fxray-instrument") own.sleds = true;
    if (word == "-fno-xray-instrument") own.sleds = false;
    if (word == "-pg" || word == "-p") own.mcount = true;
  }
  return own;
}

bool ConflictsWith(Frontend frontend, const std::string& flag) {
  if (frontend == Frontend::kFunctions) {
    return flag == "-fno-instrument-functions" || flag == "-finstrument-functions-once";
  }
  return frontend == Frontend::kXray && AddsHooks(flag);
}

}  // namespace callspan
