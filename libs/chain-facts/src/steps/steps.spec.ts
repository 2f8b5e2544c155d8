import fc from 'fast-check';
import { derivedChains, followOns, type HostFinding, pathsOnHost, productKeysOf, reportedChains } from '..';
import { cve, linkOf, LOCAL, LOGGED_IN, REMOTE } from '../fixtures/links';
import { transitionOf } from './step-rules';

it.each([
  [['Microsoft Windows 10 1809'], ['Microsoft Windows Server 2019'], true],
  [['Apache Log4j2'], ['Apache Log4j'], true],
  [['Apache Log4j'], ['Apache Tomcat'], false],
  [['Red Hat Polkit'], ['Red Hat Keycloak'], false],
  [['Cisco RV340'], ['Cisco RV320'], false],
  [['Exim', 'Debian Linux', 'NetApp HCI'], ['Sudo', 'Debian Linux', 'NetApp HCI'], false],
])('%j and %j share a family: %s', (a, b, shared) => {
  expect(productKeysOf(a).some((key) => productKeysOf(b).includes(key))).toBe(shared);
});

it('follows on only with a gain on a shared product, the highest score first', () => {
  const from = linkOf(1, REMOTE);
  const candidates = [
    from,
    linkOf(2, LOCAL),
    linkOf(3, LOCAL, 'Acme Gate 2', 90),
    linkOf(4, LOCAL, 'Acme Mail'),
    linkOf(5, LOGGED_IN),
  ];
  expect(followOns(from, candidates).map(({ cveId }) => cveId)).toEqual([cve(3), cve(2)]);
});

it.each([
  [['Microsoft Windows 7', 'Microsoft Windows Server 2008'], ['Microsoft Windows 10'], 'Microsoft Windows'],
  [['Acme Gate 1', 'Acme Gate 2'], ['Acme Gate 3', 'ACME gate 2'], 'Acme Gate 2'],
  [['Apache Log4j2'], ['Apache Log4j'], 'Apache Log4j'],
  [['Microsoft Win32k'], ['Microsoft Windows 10'], 'Microsoft Windows'],
  [['Palo Alto Networks PAN-OS 9'], ['Palo Alto Networks PAN-OS 10'], 'Palo Alto Networks PAN-OS'],
  [['Linux Kernel 5', 'Debian Linux'], ['Linux Kernel 6', 'Debian Linux'], 'Linux Kernel'],
])('names what %j and %j share: %s', (a, b, name) => {
  const entry = { ...linkOf(1, REMOTE), products: a };
  const next = { ...linkOf(2, LOCAL), products: b };
  const passage = { source: 'kev', text: `${cve(1)} was chained with ${cve(2)}.`, url: null, about: null };
  expect(followOns(entry, [next])).toMatchObject([{ sharedProduct: name }]);
  expect(derivedChains([entry, next])).toMatchObject([{ platform: name }]);
  expect(reportedChains([passage], [entry, next])).toMatchObject([{ platform: name }]);
});

it('takes no login for a shell', () => {
  const bypass = linkOf(1, REMOTE, 'Acme Gate', 50, 'Authentication bypass.');
  expect(followOns(bypass, [linkOf(2, LOCAL), linkOf(3, LOGGED_IN)])).toMatchObject([{ cveId: cve(3) }]);
});

it('breaks a tie between fixes by risk', () => {
  const { bestFix } = pathsOnHost([
    { id: 1, fixKey: 'a', links: [linkOf(1, REMOTE)] },
    { id: 2, fixKey: 'b', links: [linkOf(2, LOCAL, 'Acme Gate', 90)] },
  ]);
  expect(bestFix).toEqual({ fixKey: 'b', findingIds: [2], pathsBroken: 1 });
});

it('counts, ranks and breaks paths as a search of every pair does', () => {
  const link = fc
    .tuple(
      fc.constantFrom(REMOTE, LOCAL, LOGGED_IN),
      fc.nat(100),
      fc.constantFrom('', 'Authentication bypass.'),
    )
    .map(([vector, score, text]) => linkOf(score, vector, 'Acme Gate', score, text));
  const finding = fc.record({
    fixKey: fc.constantFrom('a', 'b', 'c', null),
    links: fc.array(link, { maxLength: 3 }),
  });
  const dangers = (a: HostFinding, b: HostFinding): number[] =>
    a.links.flatMap((entry) =>
      b.links
        .filter(
          ({ facts }) =>
            entry.facts.role === 'entry' && facts.role === 'escalation' && transitionOf(entry.facts, facts),
        )
        .map(({ score }) => entry.score + score),
    );
  fc.assert(
    fc.property(fc.array(finding, { maxLength: 80, size: 'max' }), (drawn) => {
      const findings = drawn.map((values, id) => ({ id, ...values }));
      const pairs = findings
        .flatMap((a) =>
          findings.slice(a.id + 1).map((b) => ({
            keys: [a.fixKey, b.fixKey],
            danger: Math.max(-1, ...dangers(a, b), ...dangers(b, a)),
          })),
        )
        .filter(({ danger }) => danger >= 0);
      const broken = (['a', 'b', 'c'] as const).map(
        (key) => pairs.filter(({ keys }) => keys.includes(key)).length,
      );
      const { total, paths, bestFix } = pathsOnHost(findings);
      expect(total).toBe(pairs.length);
      expect(bestFix?.pathsBroken ?? 0).toBe(Math.max(...broken));
      // Each link's number is its score.
      expect(
        paths.map(
          ({ entry, escalation }) => Number(entry.cveId.slice(9)) + Number(escalation.cveId.slice(9)),
        ),
      ).toEqual(
        pairs
          .map(({ danger }) => danger)
          .sort((a, b) => b - a)
          .slice(0, 100),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});
