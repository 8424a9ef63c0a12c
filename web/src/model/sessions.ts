// SPDX-License-Identifier: Apache-2.0
import { lazySection } from '../data/sections';

export const roots = lazySection('sessions', (section) => section.roots);
