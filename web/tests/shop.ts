// SPDX-License-Identifier: Apache-2.0
// Records shop.c with the callspan under test, once for each way of recording it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));
export const CALLSPAN = process.env.TESTED_CALLSPAN ?? join(HERE, '../../build/dev/bin/callspan');
export const SOURCE = join(HERE, 'shop.c');
export const HOSTILE_NAME = '</script><img src=x onerror=alert(1)><!--';

const RECORDINGS = {
  auto: ['--', './shop', '2000', '3'],
  time: ['--mode=time', '--', './shop'],
  more: ['--mode=time', '--', './shop', '6'],
  trace: ['--mode=trace', '--', './shop'],
  sessions: ['--mode=trace', '--roots=serve', '--', './shop'],
  roots: ['--mode=time', '--roots=serve', '--include=serve,no_such_function', '--', './shop'],
  sample: ['--mode=sample', '--', './shop', '3', '40000'],
  wallSample: ['--mode=sample', '--sample-clock=wall', '--', './shop', '3', '20000'],
  kept: ['--mode=trace', '--roots=serve', '--keep=slowest:5', '--', './shop'],
  killed: ['--mode=trace', '--roots=serve', '--', './shop', '3', '3000', '4', 'die'],
  noRoot: ['--mode=trace', '--roots=no_such_function', '--', './shop'],
  brief: ['--mode=sample', '--sample-clock=wall', '--sample-interval=20ms', '--', './shop'],
  deep: ['--mode=trace', '--', './shop', '0', '1', '15000'],
  count: ['--mode=count', '--', './shop'],
  sampledRoots: ['--mode=sample', '--roots=serve', '--', './shop'],
  allocations: ['--allocations', '--mode=trace', '--', './shop'],
  moreAllocations: ['--allocations', '--mode=trace', '--', './shop', '6'],
  locks: ['--mode=trace', '--locks', '--', './till'],
  values: ['--values=*', '--roots=serve', '--', './values'],
  deadlock: ['--locks', '--', './deadlock'],
  tasks: ['--mode=trace', '--roots=parcel', '--', './post'],
  libcalls: ['--mode=time', '--libcalls=usleep,pthread_create', '--', './post'],
  lines: ['--mode=lines', '--', './shop'],
};
export type Recording = keyof typeof RECORDINGS;

/** A row of any result of --json. */
export type Row = Record<string, number> & {
  name: string;
  label: string;
  id: string;
  path: string;
};

export class Shop {
  readonly folder = mkdtempSync(join(tmpdir(), 'callspan-page-'));

  constructor() {
    this.callspan('cc', '-O0', '-g', '-pthread', '--callspan-lines', SOURCE, '-o', 'shop');
    for (const name of ['till', 'post', 'deadlock'])
      this.callspan('cc', '-O0', '-g', '-pthread', join(HERE, `${name}.c`), '-o', name);
    this.callspan('cc', '--callspan-values', join(HERE, 'values.c'), '-o', 'values');
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }

  callspan(...words: string[]): string {
    return execFileSync(CALLSPAN, words, {
      cwd: this.folder,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    });
  }

  record(recording: Recording): string {
    const file = join(this.folder, `${recording}.cspan`);
    // `run` has the status of the program, which may be killed.
    if (!existsSync(file))
      spawnSync(CALLSPAN, ['run', '-o', file, ...RECORDINGS[recording]], { cwd: this.folder });
    return file;
  }

  json<Result = Record<string, Row[]>>(
    command: string,
    recording: Recording,
    ...options: string[]
  ): Result {
    return JSON.parse(
      this.callspan(command, '--json', this.record(recording), ...options),
    ) as Result;
  }

  rows(field: string, command: string, recording: Recording, ...options: string[]): Row[] {
    const rows = this.json(command, recording, ...options)[field];
    if (!rows?.length) throw new Error(`callspan ${command} gave no ${field}`);
    return rows;
  }

  functions(recording: Recording, ...options: string[]): Row[] {
    return this.rows('functions', 'report', recording, ...options);
  }

  function(recording: Recording, name: string, ...options: string[]): Row {
    const row = this.functions(recording, ...options).find((entry) => entry.name === name);
    if (!row) throw new Error(`no function ${name}`);
    return row;
  }

  /** The URL of the recording's page. */
  page(recording: Recording, ...options: string[]): string {
    const file = join(this.folder, `${encodeURIComponent([recording, ...options].join())}.html`);
    if (!existsSync(file)) this.callspan('html', this.record(recording), '-o', file, ...options);
    return pathToFileURL(file).href;
  }
}
