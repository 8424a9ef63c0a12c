// SPDX-License-Identifier: Apache-2.0
// Builds the page without its data: one HTML file with the code, the style and the licences of the
// libraries in it. usage: node bundle.js OUTPUT
import { build } from 'esbuild';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { argv } from 'node:process';

const { outputFiles, metafile } = await build({
  entryPoints: ['src/main.tsx', 'src/style/page.css'],
  outdir: 'unwritten',
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  format: 'esm',
  target: 'es2022',
  legalComments: 'none',
});

function bundled(extension) {
  return outputFiles.find((file) => file.path.endsWith(extension)).text;
}

// A library that bundles its own dependencies still owes their notices.
function withDependencies(name) {
  const { dependencies = {} } = JSON.parse(readFileSync(`node_modules/${name}/package.json`));
  return [name, ...Object.keys(dependencies).flatMap(withDependencies)];
}

function licenceNotice(name) {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8').trim()}`;
}

const libraries = Object.keys(metafile.inputs)
  .flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [])
  .flatMap(withDependencies);

const parts = {
  style: bundled('.css'),
  // esbuild escapes "</script"; "<!--" would also change where the element ends.
  script: bundled('.js').replaceAll('<!--', '\\x3c!--'),
  licences: [...new Set(libraries)].sort().map(licenceNotice).join('\n\n\n'),
};
const shell = readFileSync('src/page.html', 'utf8');
writeFileSync(
  argv[2],
  shell.replace(/\/\* (style|script|licences) \*\//g, (_, name) => parts[name]),
);
