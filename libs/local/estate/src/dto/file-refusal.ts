import { Refusal } from '@trisage/server/platform';

/** A file that could not be read, as the user is told. */
export function refusalOfFile(filename: string, { message, name }: Pick<Error, 'message' | 'name'>): Refusal {
  return new Refusal(
    name === 'InputTooLargeError' ? 'too_large' : 'invalid',
    `${filename}: ${message}`,
    'file',
  );
}
