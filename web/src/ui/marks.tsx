// SPDX-License-Identifier: Apache-2.0
// The terminal's marks, such as "~" for an estimate, and what they mean.
import { at } from '../data/columns';
import { profile } from '../data/profile';
import type { Column, Mark } from '../data/schema';
import type { CostKey } from '../model/costs';

function marksIn(bits: number): Mark[] {
  return profile.marks.filter((_, place) => bits & (1 << place));
}

function marksOn(bits: number, key: CostKey | 'name'): Mark[] {
  const on =
    key === 'name'
      ? key
      : key.startsWith('calls')
        ? 'calls'
        : key.startsWith('self')
          ? 'self'
          : 'total';
  if (/samples|overhead|allocations|bytes/i.test(key)) return [];
  return marksIn(bits).filter((mark) => mark.on === on || mark.on === key);
}

export function signsOn(bits: number, key: CostKey | 'name'): string {
  return [...new Set(marksOn(bits, key).map(({ sign }) => sign))].join('');
}

export function Signs({ bits, on }: { bits: number; on: CostKey | 'name' }) {
  const marks = marksOn(bits, on);
  return marks.length === 0 ? null : (
    <abbr
      class={on === 'name' ? 'caution' : ''}
      title={marks.map(({ meaning }) => meaning).join('\n')}
    >
      {signsOn(bits, on)}
    </abbr>
  );
}

/** Explains each mark that any of the columns has. */
export function Legend({ of }: { of: (Column | null)[] }) {
  let bits = 0;
  for (const column of of) {
    for (let row = 0; row < (column?.length ?? 0); row++) bits |= at(column, row);
  }
  const signs = new Map(marksIn(bits).map(({ sign, meaning }) => [meaning, sign]));
  return signs.size === 0 ? null : (
    <ul class="legend" aria-label="Marks">
      {Array.from(signs, ([meaning, sign]) => (
        <li>
          <strong>{sign}</strong> {meaning}
        </li>
      ))}
    </ul>
  );
}
