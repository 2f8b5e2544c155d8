export { InputError, InputTooLargeError } from '@trisage/text-streams';
export { parseImageReference } from './common/assets';
export { detectFormat, HEAD_CHARS } from './detect-format';
export { formats } from './formats/registry';
export { parseReport } from './parse-report';
export { readReport } from './read-report';
export { summarise } from './summarise';
export type * from './types';
export { UnknownFormatError } from './unknown-format-error';
