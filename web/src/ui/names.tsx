// SPDX-License-Identifier: Apache-2.0
// C++ names are long, and their end tells most. So where one does not fit, its parameters go first,
// then its outer scopes.
import { computed } from '@preact/signals';
import { group } from 'd3-array';
import { rowsOf } from '../data/columns';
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
function partsOf(name: string) {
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

/** Overloads and instances of a template look alike once they are clipped, so they are numbered. */
const twinNumbers = computed(() => {
  const { name } = profile.functions;
  const families = group(rowsOf(name), (fn) => {
    const { scope, leaf } = partsOf(name[fn] ?? '');
    return `${scopesOf(scope).at(-2)?.replace(/<.*/, '')} ${leaf}`;
  });
  return new Map(
    [...families.values()]
      .filter((family) => family.length > 1)
      .flatMap((family) => family.map((fn, place) => [fn, place + 1] as const)),
  );
});

export function twinNumber(fn: number): number | undefined {
  return twinNumbers.value.get(fn);
}

export function Name({
  name,
  title = name,
  twin,
}: {
  name: string;
  title?: string;
  twin?: number;
}) {
  const { scope, leaf, suffix } = partsOf(name);
  // The terminal numbers those that nothing else tells apart.
  const isNumbered = /^ #\d+$/.test(suffix);
  return (
    <span class="name" title={title} data-twin={isNumbered ? undefined : twin}>
      <span class="scope">
        <bdi>{scope}</bdi>
      </span>
      <span class="leaf">{leaf}</span>
      <span class={isNumbered ? 'suffix whole' : 'suffix'}>{suffix}</span>
    </span>
  );
}

export function FunctionName({ fn }: { fn: number }) {
  return (
    <Name name={functionName(fn)} title={profile.functions.signature[fn]} twin={twinNumber(fn)} />
  );
}

export function FunctionLink({ fn }: { fn: number }) {
  return (
    <button class="link" onClick={() => choose(fn)}>
      <FunctionName fn={fn} />
    </button>
  );
}
