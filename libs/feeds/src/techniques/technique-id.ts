import { OddRecord, quoted } from '../files/tally';

export function requireTechniqueId(text: string | null): string {
  const id = /^(T\d{4}(?:\.\d{3})?)\.?$/.exec(text?.toUpperCase() ?? '')?.[1];
  if (!id) throw new OddRecord(`${quoted(text)} is not an ATT&CK technique id`);
  return id;
}
