import { advance, crossesEpssModels } from './standing';

const [MONDAY, TUESDAY, WEDNESDAY] = ['2026-03-02', '2026-03-03', '2026-03-04'];
const band = (day, ids, epssModel = 'v1') => ({ day, ids, epssModel });
const first = advance(null, [], band(MONDAY, ['A']), 1);

it("has no news on the first board's day", () => {
  expect(first.news).toEqual([]);
  expect(advance(first.standing, [], band(MONDAY, ['A', 'B']), 2).news).toEqual([]);
});

it('announces a CVE once a day, however often it leaves and enters', () => {
  let { standing } = first;
  const entered = [['A', 'B'], ['C'], ['A', 'B', 'C']].map((ids) => {
    const next = advance(standing, [], band(TUESDAY, ids), 2);
    standing = next.standing;
    return next.news.flatMap((news) => news.entered);
  });
  expect(entered).toEqual([['B'], ['C'], []]);
});

it('announces the entries of a day that had no board, even those gone since', () => {
  const moves = [
    { id: 'B', day: MONDAY, entered: true },
    { id: 'C', day: TUESDAY, entered: true },
    { id: 'C', day: WEDNESDAY, entered: false },
    { id: 'D', day: WEDNESDAY, entered: true },
  ];
  expect(advance(first.standing, moves, band(WEDNESDAY, ['A', 'B', 'D']), 5).news).toEqual([
    { boardDate: TUESDAY, entered: ['B', 'C'] },
    { boardDate: WEDNESDAY, entered: ['D'] },
  ]);
});

it('marks only the day on which the EPSS model changed', () => {
  const changed = advance(first.standing, [], band(TUESDAY, [], 'v2'), 2).standing;
  const again = advance(changed, [], band(TUESDAY, [], 'v2'), 3).standing;
  const later = advance(again, [], band(WEDNESDAY, [], 'v2'), 4).standing;
  expect([first.standing, changed, again, later].map(crossesEpssModels)).toEqual([false, true, true, false]);
});

it('holds back quiet entries, also on a missed day, until one of them becomes news', () => {
  const moves = ['B', 'C'].map((id) => ({ id, day: TUESDAY, entered: true }));
  const { standing, news } = advance(
    first.standing,
    moves,
    band(WEDNESDAY, ['A', 'B', 'C', 'D']),
    3,
    new Set(['B', 'D']),
  );
  expect(news).toEqual([{ boardDate: TUESDAY, entered: ['C'] }]);
  expect(advance(standing, [], standing.latest, 4, new Set(['B'])).news).toEqual([
    { boardDate: WEDNESDAY, entered: ['D'] },
  ]);
});

it('marks only the day on which the formula changed, even if that day had a board already', () => {
  let { standing } = first;
  const marks = [MONDAY, MONDAY, TUESDAY].map((day) => {
    ({ standing } = advance(standing, [], { ...band(day, []), trisVersion: '2.0' }, 2));
    return standing.hasNewFormula;
  });
  expect(marks).toEqual([true, true, false]);
});
