const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const END = String.raw`(?=$|[T ]\d)`;
const NAME = String.raw`(?<month>[a-z]{3,9})\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4})`;
const SPELLINGS = [
  String.raw`${YEAR}[-/.](?<month>\d\d?)[-/.]${DAY}`,
  String.raw`${DAY}\.(?<month>\d\d?)\.${YEAR}`,
  String.raw`${DAY}[ -]${NAME},?[ -]${YEAR}`,
  String.raw`${NAME} ${DAY},? ${YEAR}`,
  String.raw`(?<first>\d\d?)[-/](?<second>\d\d?)[-/]${YEAR}`,
].map((spelling) => new RegExp(`^${spelling}${END}`, 'i'));

/** Rewrites a leading date as YYYY-MM-DD. One that reads two ways, such as 03/04/2027, is left as it is. */
export function withIsoDay(text: string): string {
  const match = SPELLINGS.map((spelling) => spelling.exec(text)).find(Boolean);
  if (!match?.groups) return text;
  const { year, first, second } = match.groups;
  let { month = '', day = '' } = match.groups;
  if (first && second) {
    if (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) return text;
    [month, day] = Number(first) > 12 ? [second, first] : [first, second];
  }
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  return `${year}-${String(number).padStart(2, '0')}-${day.padStart(2, '0')}${text.slice(match[0].length)}`;
}
