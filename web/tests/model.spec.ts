// SPDX-License-Identifier: Apache-2.0
// What needs no browser.
import { expect, test } from '@playwright/test';
import { NONE } from '../src/data/schema';
import { levelsFromSamples } from '../src/model/sampled_levels';
import { Tree } from '../src/model/tree';
import { distinctEnd } from '../src/ui/format';

test('a sampled frame ends where its samples do', () => {
  const tree = new Tree({ parent: [NONE], fn: [0] });
  const samples = {
    start: Float64Array.of(0, 15, 60),
    end: Float64Array.of(10, 25, 70),
    node: [0, 0, 0],
    weight: [1, 1, 1],
    state: [0, 0, 0],
  };
  expect(levelsFromSamples(tree, samples, 10)).toMatchObject([
    { start: Float64Array.of(0, 60), end: Float64Array.of(25, 70) },
  ]);
});

test('files of one name are told apart by their folders', () => {
  const paths = ['/app/net/util.cc', '/app/disk/util.cc', '/app/main.cc'];
  expect(paths.map((path) => distinctEnd(path, paths))).toEqual([
    'net/util.cc',
    'disk/util.cc',
    'main.cc',
  ]);
});
