// SPDX-License-Identifier: Apache-2.0
// Runs the WebAssembly build of Perfetto's trace processor outside a browser.
// usage: node trace_processor.mjs UI_FOLDER TRACE QUERY...
// Each query must select one text cell. They are printed one a line.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const [folder, trace, ...queries] = process.argv.slice(2);

function varint(number) {
  const bytes = [];
  for (; number > 127; number = Math.floor(number / 128)) bytes.push((number % 128) | 128);
  return Buffer.from([...bytes, number]);
}
const numberField = (field, value) => Buffer.concat([varint(field * 8), varint(value)]);
const bytesField = (field, bytes) => Buffer.concat([varint(field * 8 + 2), varint(bytes.length), bytes]);

// The contents of the length-delimited fields on a path such as [1, 203, 2].
function find(message, [wanted, ...rest]) {
  let at = 0;
  const next = () => {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      number += (message[at] & 127) * scale;
      if (message[at++] < 128) return number;
    }
  };
  const found = [];
  while (at < message.length) {
    const tag = next();
    const size = next();
    if (tag % 8 !== 2) continue;
    const contents = message.subarray(at, (at += size));
    if (tag >> 3 === wanted) found.push(...(rest.length ? find(contents, rest) : [contents]));
  }
  return found;
}

Object.assign(globalThis, {
  self: globalThis,
  importScripts() {},
  location: { href: `${folder}/` },
  XMLHttpRequest: class {
    status = 200;
    open(method, url) {
      this.response = fs.readFileSync(path.join(folder, path.basename(url)));
    }
    send() {}
  },
});
vm.runInThisContext(fs.readFileSync(path.join(folder, 'engine_bundle.js'), 'utf8'));
const replies = [];
const port = { postMessage: (data) => replies.push(Buffer.from(data)) };
self.onmessage({ data: port });
await new Promise((resolve) => setTimeout(resolve));

let sequence = 0;
function call(method, request = Buffer.alloc(0)) {
  const fields = [numberField(1, sequence++), numberField(2, method), request];
  port.onmessage({ data: bytesField(1, Buffer.concat(fields)) });
  const reply = Buffer.concat(replies.splice(0));
  const errors = [...find(reply, [1, 201, 2]), ...find(reply, [1, 203, 2])].join('');
  if (errors) throw new Error(errors);
  return reply;
}

const [APPEND, FINALIZE, QUERY] = [1, 2, 3];
call(APPEND, bytesField(101, fs.readFileSync(trace)));
call(FINALIZE);
for (const query of queries) {
  const reply = call(QUERY, bytesField(103, bytesField(1, Buffer.from(query))));
  console.log(find(reply, [1, 203, 3, 5]).join('').replaceAll('\0', ''));
}
