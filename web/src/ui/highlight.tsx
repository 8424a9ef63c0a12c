// SPDX-License-Identifier: Apache-2.0
// Colours C and C++. Prism only finds the tokens: the text never passes through HTML.
import type { ComponentChildren } from 'preact';
import Prism from 'prismjs/components/prism-core';
import 'prismjs/components/prism-clike';
import 'prismjs/components/prism-c';
import 'prismjs/components/prism-cpp';

/** Longer files, such as amalgamations, would keep the reader waiting, and are left plain. */
const LONGEST_COLOURED = 400_000;

type Piece = [text: string, kind: string];

export function highlightLines(text: string): Piece[][] {
  const lines: Piece[][] = [[]];
  const append = (token: Prism.TokenStream, kind: string): void => {
    if (Array.isArray(token)) return token.forEach((part) => append(part, kind));
    if (typeof token !== 'string') return append(token.content, token.type);
    token.split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push([part, kind]);
    });
  };
  const plain = text.replace(/\r(?=\n)/g, '').replace(/\n$/, '');
  const grammar = plain.length <= LONGEST_COLOURED && Prism.languages.cpp;
  append(grammar ? Prism.tokenize(plain, grammar) : plain, '');
  return lines;
}

export function Code({ pieces = [] }: { pieces?: Piece[] }): ComponentChildren {
  return (
    <span class="code">
      {pieces.map(([text, kind]) => (kind ? <span data-token={kind}>{text}</span> : text))}
    </span>
  );
}
