// SPDX-License-Identifier: Apache-2.0
// Each section is JSON, deflated, in base64, in an element of its own. Only the profile is unpacked
// before the first view is drawn.
import { signal } from '@preact/signals';
import type { Sections } from './schema';

function sectionElement(name: keyof Sections): HTMLElement | null {
  return document.getElementById(`section-${name}`);
}

export function hasSection(name: keyof Sections): boolean {
  return sectionElement(name) !== null;
}

// In JSON: an escaped backslash, which is passed over; an escaped control character other than
// white space; or a character that is written as it is, and is a control or reorders the text.
const STEERING = /\\\\|\\(?:u00[01][\dA-F]|[bf])|[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Writes those characters as the terminal's views do, so that no view can be misled by them. */
function withVisibleControls(json: string): string {
  return json.replace(STEERING, (found) => {
    if (found === '\\\\') return found;
    const code = (found.length > 1 ? (JSON.parse(`"${found}"`) as string) : found).charCodeAt(0);
    const [letter, digits] = code < 0x100 ? ['x', 2] : ['u', 4];
    return `\\\\${letter}${code.toString(16).padStart(digits, '0')}`;
  });
}

export async function readSection<Name extends keyof Sections>(name: Name) {
  try {
    const text = atob(sectionElement(name)?.textContent ?? '');
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
    return JSON.parse(withVisibleControls(await new Response(json).text())) as Sections[Name];
  } catch (error) {
    const message = document.createElement('p');
    message.className = 'empty';
    message.textContent = `This file is damaged or cut short: its ${name} cannot be read. Copy it again, or write it again with callspan html.`;
    document.body.replaceChildren(message);
    throw error;
  }
}

/** The result gives undefined until the section is unpacked; what read it then is run again. */
export function lazySection<Name extends keyof Sections, Result>(
  name: Name,
  prepare: (section: Sections[Name]) => Result,
): () => Result | undefined {
  const result = signal<Result>();
  let started = false;
  return () => {
    if (!started && hasSection(name)) {
      started = true;
      void readSection(name).then((section) => (result.value = prepare(section)));
    }
    return result.value;
  };
}
