import type { Gains } from './grants';
import type { Access } from './requires';
import { isSevere } from './vectors';
import { SAYS } from './wording';

/** Whether it could spread from host to host unaided. Null without a vector, unless the text says so. */
export function isWormable(
  { requires, vector }: Access,
  { statesCodeExec }: Gains,
  text: string,
): boolean | null {
  if (text.includes('worm') && SAYS.worm.test(text)) return true;
  if (!vector) return null;
  const { confidentiality, integrity } = vector.impact;
  return (
    requires === 'none' &&
    statesCodeExec &&
    [confidentiality, integrity].every((level) => isSevere(vector, level)) &&
    SAYS.service.test(text) &&
    !SAYS.webApplication.test(text) &&
    !SAYS.client.test(text) &&
    !SAYS.userAction.test(text)
  );
}
