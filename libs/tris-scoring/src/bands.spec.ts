import { BANDS, bandOf, DEFAULT_SLA_HOURS, parseBand, reaches } from './bands';

describe('bands', () => {
  it.each([
    [100, 'ACT'],
    [80, 'ACT'],
    [79, 'ATTEND'],
    [60, 'ATTEND'],
    [59, 'TRACK'],
    [40, 'TRACK'],
    [39, 'MONITOR'],
    [0, 'MONITOR'],
  ])('puts %d in %s', (score, band) => {
    expect(bandOf(score)).toBe(band);
  });

  it('gives the more urgent band the shorter deadline', () => {
    expect(BANDS.map((band) => DEFAULT_SLA_HOURS[band] / 24)).toEqual([3, 14, 60, 180]);
  });

  it('parses a name in any letter case, and nothing else', () => {
    expect([' attend ', 'high', ''].map(parseBand)).toEqual(['ATTEND', null, null]);
  });

  it('reaches a threshold from that band up', () => {
    expect(BANDS.filter((band) => reaches(band, 'ATTEND'))).toEqual(['ACT', 'ATTEND']);
  });
});
