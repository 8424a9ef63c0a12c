// SPDX-License-Identifier: Apache-2.0
// C++ names are long, and their end tells most. So where one does not fit, its parameters go first,
// then its outer scopes.
import { functionName, profile } from '../data/profile';
import { choose } from '../state';
import { baseName } from './format';

/** Splits at each `::` outside brackets. */
export function scopesOf(name: string): string[] {
  const scopes = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of name.matchAll(/::|[<({[]|[>)}\]]|\boperator\b/g)) {
    if (token === 'operator' && depth === 0) break;
    if ('<({['.includes(token)) depth++;
    else if ('>)}]'.includes(token)) depth = Math.max(0, depth - 1);
    else if (token === '::' && depth === 0) {
      scopes.push(name.slice(start, index));
      start = index + 2;
    }
  }
  return [...scopes, name.slice(start)];
}

/** The suffix is what tells functions of one name apart: parameters, a file or a number. */
export function partsOf(name: string) {
  const last = scopesOf(name).at(-1) ?? '';
  const cut = /^(?:operator\(\)|.)[^(]*?(?=\(| [<#(]|$)/.exec(last)?.[0].length ?? last.length;
  return {
    scope: name.slice(0, name.length - last.length),
    leaf: last.slice(0, cut),
    suffix: last.slice(cut),
  };
}

const SHORTEST_LABEL = 3;

/** Empty if too little of it would be left to read. */
export function truncate(text: string, fits: (text: string) => boolean): string {
  if (fits(text)) return text;
  let length = 0;
  for (let step = 128; step >= 1; step /= 2) {
    if (length + step < text.length && fits(`${text.slice(0, length + step)}…`)) length += step;
  }
  return length >= SHORTEST_LABEL ? `${text.slice(0, length)}…` : '';
}

export function shorten(full: string, fits: (text: string) => boolean): string {
  if (fits(full)) return full;
  const name = full.slice(0, full.length - partsOf(full).suffix.length);
  const scopes = scopesOf(name);
  for (let first = 0; first < scopes.length; first++) {
    const inner = scopes.slice(first).join('::');
    if (fits(inner)) return inner;
  }
  return truncate(scopes.at(-1) ?? '', fits);
}

export function placeOf(fn: number): string {
  const { file, line, module } = profile.functions;
  if (!file[fn]) return baseName(module[fn] ?? '');
  return baseName(file[fn]) + (line[fn] ? `:${line[fn]}` : '');
}

export function Name({ name, title = name }: { name: string; title?: string }) {
  const { scope, leaf, suffix } = partsOf(name);
  return (
    <span class="name" title={title}>
      <span class="scope">
        <bdi>{scope}</bdi>
      </span>
      <span class="leaf">{leaf}</span>
      <span class="suffix">{suffix}</span>
    </span>
  );
}

export function FunctionName({ fn }: { fn: number }) {
  return <Name name={functionName(fn)} title={profile.functions.signature[fn]} />;
}

export function FunctionLink({ fn }: { fn: number }) {
  return (
    <button class="link" onClick={() => choose(fn)}>
      <FunctionName fn={fn} />
    </button>
  );
}
