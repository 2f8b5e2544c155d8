export interface NessusItemValues {
  plugin: number;
  port?: number;
  severity?: number;
  cves?: string[];
  title?: string;
  solution?: string;
  output?: string;
  /** When its patch was released, as `2024/05/31`. */
  patched?: string;
  /** Only a signed-in scan can see it. */
  local?: boolean;
}

export interface NessusHostValues {
  ip?: string;
  fqdn?: string;
  os?: string;
  credentials?: 'used' | 'failed';
  dead?: boolean;
  items?: NessusItemValues[];
}

const escaped = (text: string): string =>
  text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const element = (name: string, text?: string): string =>
  text === undefined ? '' : `<${name}>${escaped(text)}</${name}>`;

/** A `.nessus` file. With no time, it has none of its own. */
export function nessusReport(time: string | null, hosts: NessusHostValues[], policy = 'Weekly'): string {
  const body = hosts.map((host) => nessusHost(time, host)).join('\n');
  return `<?xml version="1.0"?>\n<NessusClientData_v2><Policy>${element('policyName', policy)}</Policy><Report name="Scan">\n${body}\n</Report></NessusClientData_v2>\n`;
}

function nessusHost(
  time: string | null,
  { ip, fqdn, os, credentials, dead, items = [] }: NessusHostValues,
): string {
  const tags = Object.entries({
    'host-ip': ip,
    'host-fqdn': fqdn,
    'operating-system': os,
    Credentialed_Scan: credentials && String(credentials === 'used'),
    HOST_END_TIMESTAMP: time && String(Date.parse(time) / 1000),
  }).flatMap(([name, value]) => (value ? `<tag name="${name}">${escaped(value)}</tag>` : []));
  const notes: NessusItemValues[] = [
    ...(credentials === 'failed' ? [{ plugin: 21745, severity: 0, port: 0 }] : []),
    ...(dead
      ? [{ plugin: 10180, severity: 0, port: 0, output: 'The remote host is considered as dead.' }]
      : []),
  ];
  const body = [...items, ...notes].map(nessusItem).join('\n');
  return `<ReportHost name="${escaped(ip ?? fqdn ?? '')}"><HostProperties>${tags.join('')}</HostProperties>\n${body}</ReportHost>`;
}

function nessusItem({
  plugin,
  port = 443,
  severity = 3,
  cves = [],
  title,
  solution,
  output,
  patched,
  local,
}: NessusItemValues): string {
  const name = escaped(title ?? `Check ${plugin}`);
  return [
    `<ReportItem port="${port}" protocol="tcp" severity="${severity}" pluginID="${plugin}" pluginName="${name}">`,
    element('plugin_type', local ? 'local' : 'remote'),
    element('solution', solution),
    element('plugin_output', output),
    element('patch_publication_date', patched),
    ...cves.map((id) => element('cve', id)),
    '</ReportItem>',
  ].join('');
}

export interface TrivyFlawValues {
  id: string;
  name?: string;
  installed?: string;
  fixed?: string;
  severity?: string;
}

/** A Trivy report on an image with npm packages, or with the name `.` on a folder. */
export function trivyReport(time: string | null, artifact: string, flaws: TrivyFlawValues[]): string {
  return JSON.stringify({
    SchemaVersion: 2,
    CreatedAt: time ? new Date(time).toISOString() : undefined,
    ArtifactName: artifact,
    ArtifactType: artifact === '.' ? 'filesystem' : 'container_image',
    Results: [
      {
        Target: 'app/package-lock.json',
        Class: 'lang-pkgs',
        Type: 'npm',
        Vulnerabilities: flaws.map(
          ({ id, name = 'gate', installed = '1.0.0', fixed, severity = 'HIGH' }) => ({
            VulnerabilityID: id,
            PkgName: name,
            PkgIdentifier: { PURL: `pkg:npm/${name}@${installed}` },
            InstalledVersion: installed,
            FixedVersion: fixed,
            Severity: severity,
            Title: `Flaw in ${name}`,
          }),
        ),
      },
    ],
  });
}

/** A Grype report on an image with npm packages. `related` are the ids that it gives as the same flaw. */
export function grypeReport(
  time: string,
  image: string,
  flaws: (TrivyFlawValues & { related?: string[] })[],
): string {
  return JSON.stringify({
    matches: flaws.map(
      ({ id, related = [], name = 'gate', installed = '1.0.0', fixed, severity = 'High' }) => ({
        vulnerability: {
          id,
          severity,
          fix: { versions: fixed ? [fixed] : [], state: fixed ? 'fixed' : 'not-fixed' },
        },
        relatedVulnerabilities: related.map((other) => ({ id: other })),
        matchDetails: [],
        artifact: { name, version: installed, type: 'npm', purl: `pkg:npm/${name}@${installed}` },
      }),
    ),
    source: { type: 'image', target: { userInput: image } },
    descriptor: { name: 'grype', timestamp: new Date(time).toISOString() },
  });
}

export function vexDocument(statements: object[], timestamp = new Date().toISOString()): object {
  return {
    '@context': 'https://openvex.dev/ns/v0.2.0',
    '@id': 'urn:example:vex',
    author: 'Tests',
    timestamp,
    version: 1,
    statements,
  };
}

/** A CycloneDX SBOM of a project, from its components' package URLs. `name` may end in `@version`. */
export function sbom(name: string, purls: string[], time?: string): string {
  const [project, version] = name.split('@');
  return JSON.stringify({
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    metadata: {
      timestamp: time && new Date(time).toISOString(),
      component: { type: 'application', name: project, version },
    },
    components: purls.map((purl) => ({
      type: 'library',
      name: /([^/@]*)(?:@[^/]*)?$/.exec(purl)?.[1],
      purl,
    })),
  });
}
