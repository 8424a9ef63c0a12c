// SPDX-License-Identifier: Apache-2.0
import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default typescript.config(js.configs.recommended, {
  files: ['**/*.ts', '**/*.tsx'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // Names and source text come from the recorded program, and must stay text.
    'no-restricted-syntax': [
      'error',
      'Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]',
      'JSXIdentifier[name="dangerouslySetInnerHTML"]',
    ],
  },
});
