import { ECOSYSTEM_NAMES } from '@trisage/advisory-matching';
import { invalid } from '@trisage/server/platform';

/** Ecosystems as a person typed them, in OSV's own spelling. `field` is where they were typed. */
export function ecosystemsNamed(given: readonly string[], field: string): string[] {
  return given.map((text) => {
    const name = ECOSYSTEM_NAMES.find((known) => known.toLowerCase() === text.trim().toLowerCase());
    if (!name)
      throw invalid(field, `${field} names "${text}", which is not one of: ${ECOSYSTEM_NAMES.join(', ')}.`);
    return name;
  });
}
