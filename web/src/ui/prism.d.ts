// SPDX-License-Identifier: Apache-2.0
declare module 'prismjs/components/prism-core' {
  export { default } from 'prismjs';
}
declare module 'prismjs/components/prism-clike';
declare module 'prismjs/components/prism-c';
declare module 'prismjs/components/prism-cpp';
