const GROUPED = /^\d{1,3}(?:[,.\s']\d{3})+$/;

/** A port or a check's id, also after a spreadsheet made it `8,080` or `8080.0`. */
export function wholeNumber(written: string | null): number | null {
  const text = written?.normalize('NFKC') ?? '';
  const digits = GROUPED.test(text) ? text.replace(/\D/g, '') : text.replace(/[.,]0+$/, '');
  return /^\d{1,12}$/.test(digits) ? Number(digits) : null;
}
