// SPDX-License-Identifier: Apache-2.0
// Prints the calls and the self time that Chrome's DevTools find, as {name: [calls, ns]}.
// usage: node devtools.mjs TRACE
import { analyzeTrace } from '@paulirish/trace_engine/analyze-trace.mjs';

const { parsedTrace } = await analyzeTrace(process.argv[2]);
const sums = {};
for (const [event, node] of parsedTrace.data.Renderer.entryToNode) {
  if (event.ph !== 'X') continue;
  const [calls, ns] = sums[event.name] ?? [0, 0];
  sums[event.name] = [calls + 1, ns + node.selfTime * 1000];
}
console.log(JSON.stringify(sums));
