import { parseContext } from './context';

describe('parseContext', () => {
  it.each([
    [true, true],
    ['YES', true],
    [' True ', true],
    [1, true],
    [false, false],
    ['no', false],
    ['0', false],
    [0, false],
  ])('reads the flag %j as %j', (given, reachable) => {
    expect(parseContext({ reachable: given })).toEqual({ ok: true, context: { reachable } });
  });

  it('takes any letter case and drops what is not given', () => {
    const raw = {
      asset_criticality: 'High',
      data_classification: 'RESTRICTED',
      business_impact: '',
      reachable: null,
    };
    expect(parseContext(raw)).toStrictEqual({
      ok: true,
      context: { asset_criticality: 'high', data_classification: 'restricted' },
    });
  });

  it.each([
    ['internet_facing', 'maybe', 'must be one of false, true'],
    ['internet_facing', 2, 'must be one of'],
    ['asset_criticality', true, 'must be one of low, medium, high, critical'],
    ['asset_criticality', ['high'], 'must be one of'],
    ['owner', 'ops', 'is not one of internet_facing'],
    ['constructor', null, 'is not one of'],
  ])('refuses %s: %j', (field, value, detail) => {
    expect(parseContext({ [field]: value })).toEqual({
      ok: false,
      field,
      detail: expect.stringContaining(detail),
    });
  });
});
