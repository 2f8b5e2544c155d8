import { advance, crossesEpssModels } from './board-state';

const [MONDAY, TUESDAY, WEDNESDAY] = ['2026-03-02', '2026-03-03', '2026-03-04'];
const band = (day, ids, epssModel = 'v1') => ({ day, ids, epssModel });
const first = advance(null, [], band(MONDAY, ['A']), 1);

it("has no events on the first board's day", () => {
  expect(first.events).toEqual([]);
  expect(advance(first.state, [], band(MONDAY, ['A', 'B']), 2).events).toEqual([]);
});

it('announces a CVE once a day, however often it leaves and enters', () => {
  let { state } = first;
  const entered = [['A', 'B'], ['C'], ['A', 'B', 'C']].map((ids) => {
    const next = advance(state, [], band(TUESDAY, ids), 2);
    state = next.state;
    return next.events.flatMap((event) => event.entered);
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
  expect(advance(first.state, moves, band(WEDNESDAY, ['A', 'B', 'D']), 5).events).toEqual([
    { boardDate: TUESDAY, entered: ['B', 'C'] },
    { boardDate: WEDNESDAY, entered: ['D'] },
  ]);
});

it('marks only the day on which the EPSS model changed', () => {
  const changed = advance(first.state, [], band(TUESDAY, [], 'v2'), 2).state;
  const again = advance(changed, [], band(TUESDAY, [], 'v2'), 3).state;
  const later = advance(again, [], band(WEDNESDAY, [], 'v2'), 4).state;
  expect([first.state, changed, again, later].map(crossesEpssModels)).toEqual([false, true, true, false]);
});

it('holds back quiet entries, also on a missed day, until one of them is announced', () => {
  const moves = ['B', 'C'].map((id) => ({ id, day: TUESDAY, entered: true }));
  const { state, events } = advance(
    first.state,
    moves,
    band(WEDNESDAY, ['A', 'B', 'C', 'D']),
    3,
    new Set(['B', 'D']),
  );
  expect(events).toEqual([{ boardDate: TUESDAY, entered: ['C'] }]);
  expect(advance(state, [], state.latest, 4, new Set(['B'])).events).toEqual([
    { boardDate: WEDNESDAY, entered: ['D'] },
  ]);
});

it('marks only the day on which the formula changed, even if that day had a board already', () => {
  let { state } = first;
  const marks = [MONDAY, MONDAY, TUESDAY].map((day) => {
    ({ state } = advance(state, [], { ...band(day, []), trisVersion: '2.0' }, 2));
    return state.hasNewFormula;
  });
  expect(marks).toEqual([true, true, false]);
});
