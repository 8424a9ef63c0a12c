// SPDX-License-Identifier: Apache-2.0
import { readSection } from './sections';

export const profile = await readSection('profile');

export function functionName(fn: number): string {
  return profile.functions.name[fn] ?? '';
}

export function threadLabel(index: number): string {
  return profile.threads.name[index] ?? '';
}
