const DECIMAL = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;

/** Reads `7.5`, `7,5` and `6e-05`. A comma is always the decimal mark: scores have no thousands. */
export function parseDecimal(text: string | null | undefined): number | null {
  const trimmed = text?.trim() ?? '';
  if (!DECIMAL.test(trimmed)) return null;
  const number = Number(trimmed.replace(',', '.'));
  return Number.isFinite(number) ? number : null;
}
