// SPDX-License-Identifier: Apache-2.0
import { isBytes, isCount, type CostKey } from '../model/costs';

const grouped = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 3,
});

const TIME_UNITS = [
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
] as const;

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

function timeUnit(ns: number) {
  return TIME_UNITS.find(([size]) => Math.abs(ns) >= size * 0.9995) ?? ([1, 'ns'] as const);
}

export function formatCount(count: number): string {
  return grouped.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatAmount(amount: number, unit: string): string {
  return `${compact
    .format(amount)
    .replace(/B$/, 'G')
    .replace(/(?=[KMGT]$)|(?<=\d)$/, ' ')}${unit}`;
}

export function formatTime(ns: number): string {
  if (ns === 0) return '0';
  const [size, unit] = timeUnit(ns);
  const value = ns / size;
  return `${size === 1 || Math.abs(value) >= 99.95 ? grouped.format(value) : value.toPrecision(3)} ${unit}`;
}

/** A point in time, with the digits that tell it from one `step` away. */
export function formatInstant(ns: number, step: number): string {
  if (ns === 0) return '0';
  const [size, unit] = timeUnit(ns);
  const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(1, step)) - 1e-9));
  return `${(ns / size).toFixed(digits).replace(/(?<=\.(?:\d{3})+)(?=\d)/g, '\u2009')} ${unit}`;
}

function formatBytes(bytes: number): string {
  const power = BYTE_UNITS.findLastIndex((_, place) => bytes >= 0.9995 * 1024 ** place);
  if (power < 0) return '0';
  const value = bytes / 1024 ** power;
  const digits = power === 0 || value >= 99.95 ? grouped.format(value) : value.toPrecision(3);
  return `${digits} ${BYTE_UNITS[power]}`;
}

export function formatCost(key: CostKey, value: number): string {
  if (isBytes(key)) return formatBytes(value);
  return isCount(key) ? formatCount(value) : formatTime(value);
}

export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(percent >= 99.95 ? 0 : 1)}%`;
}

export function signed(value: number, format: (size: number) => string): string {
  return `${value > 0 ? '+' : value < 0 ? '−' : ''}${format(Math.abs(value))}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The shortest end of a path that no other of `paths` has. */
export function distinctEnd(path: string, paths: string[]): string {
  const parts = path.split('/');
  for (let first = parts.length - 1; first > 0; first--) {
    const end = parts.slice(first).join('/');
    if (!paths.some((other) => other !== path && other.endsWith(`/${end}`))) return end;
  }
  return path;
}
