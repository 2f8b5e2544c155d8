import { packageOfPurl } from '@trisage/scanner-parsers';
import { asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { namedAsset } from '../place-findings';
import { readItem } from '../read-item';
import {
  amended,
  found,
  foundAll,
  type Identified,
  type Identify,
  idsOf,
  readGeneric,
  stated,
} from './fields';

const GHSA = /(GHSA(?:-\w{4}){3})/;

interface Named {
  /** The first is the scanner's rule. */
  ids?: readonly unknown[];
  name?: unknown;
  version?: unknown;
  purl?: string | null;
}

/** Without a package URL, DefectDojo's name for a package may lack its group. */
export async function readPackage(item: JsonObject, named: Named = {}): Promise<Identified> {
  const { name = item['component_name'], version = item['component_version'], purl = null } = named;
  const ids = asTexts([...(named.ids ?? [item['vuln_id_from_tool']]), ...idsOf(item)]);
  const read = await readGeneric(item, {
    title: null,
    vulnerability_ids: ids,
    component_name: packageOfPurl(purl)?.name ?? name,
    component_version: version,
  });
  const listed = read.finding?.package;
  const title = asTexts([ids[0], listed?.name]).join(' in ');
  return {
    ...amended(read, { title, ...(listed && { package: { ...listed, purl } }) }),
    isLocationPartial: true,
  };
}

/** For CycloneDX, osv-scanner and Snyk's API. */
export const ofPackage: Identify = (item) => readPackage(item);

export function ofGitLabPackage(tool: string): Identify {
  return async (item) => {
    const others = foundAll(item['references'], /^Value: (.+)$/gm).flat();
    const ids = [...idsOf(item), ...others.filter((id) => GHSA.test(id))];
    const isMaven = /(?:pom\.xml|\.gradle(?:\.kts)?|\.sbt)$/.test(asText(item['file_path']) ?? '');
    const name = asText(item['component_name'])?.replace('/', isMaven ? ':' : '/');
    return { ...(await readPackage(item, { ids: ids.length > 0 ? ids : others.slice(0, 1), name })), tool };
  };
}

export const ofGrype: Identify = (item) => {
  const ids = idsOf(item);
  const vulnerability = {
    id: asText(item['vuln_id_from_tool']) ?? ids[0],
    severity: item['severity'],
    description: item['description'],
    cvss: [{ baseScore: item['cvssv3_score'], vector: item['cvssv3'] }],
    fix: { versions: asTexts(found(item['mitigation'], /^Upgrade to version:(.+)/)) },
  };
  const artifact = {
    name: item['component_name'],
    version: item['component_version'],
    purl: stated(item, 'Package URL'),
  };
  const match = { vulnerability, relatedVulnerabilities: ids.map((id) => ({ id })), artifact };
  return readItem('grype', { matches: [match], descriptor: { name: 'grype' } });
};

/** The path to the package starts at the project. A system package ends it as `source/binary`. */
export const ofSnyk: Identify = async (item) => {
  const path = (stated(item, 'Vulnerable Path')?.split(' > ') ?? []).map((step) =>
    step.replace(/(?<=.)@[^@]*$/, ''),
  );
  const isSystem = /^SNYK-(?:DEBIAN|UBUNTU|ALPINE|RHEL|CENTOS|AMZN|ORACLE|ROCKY|SLES|WOLFI|CHAINGUARD)/.test(
    asText(item['vuln_id_from_tool']) ?? '',
  );
  const read = await readPackage(item, { name: isSystem ? path.at(-1)?.split('/').at(-1) : undefined });
  const { asset } = await readItem('snyk', { projectName: path[0], vulnerabilities: [] });
  return { ...read, ...(asset && { likelyAsset: asset }) };
};

export const ofDependencyCheck: Identify = (item) => {
  const id = idsOf(item)[0] ?? found(item['title'], / \| (.+)$/);
  // DefectDojo joins every package URL's namespace and name with a colon.
  const name = asText(item['component_name'])?.replace(/^(@[^:]+|[^:]*\/[^:]*):/, '$1/');
  return readPackage(item, { ids: [id?.replace(/^\d+$/, 'NPM-$&')], name });
};

export const ofDependencyTrack: Identify = (item) => {
  const [[id, source] = []] = foundAll(item['description'], /with an id of (\S+) as identified by (\w+)/g);
  return readPackage(item, {
    ids: [id?.replace(/^\d+$/, `${source}-$&`) ?? item['vuln_id_from_tool']],
    purl: found(item['file_path'], /^(pkg:.+)/),
  });
};

export const ofNpmAudit: Identify = (item) => {
  const number = found(item['references'], /advisories\/(\d+)/);
  return readPackage(item, {
    ids: [found(item['references'], GHSA) ?? idsOf(item)[0] ?? (number && `NPM-${number}`)],
  });
};

/** DefectDojo has one finding for a package, whose description names it and then links to each advisory. */
export const ofNpmAudit7: Identify = async (item) => {
  const name = found(item['description'], /^(\S+)/);
  const links = foundAll(item['description'], / - https?:\S*advisories\/([\w-]+)$/gm).flat();
  if (links.length === 0) return 'it only depends on a package that has a flaw, which is the finding here';
  return Promise.all(links.map((id) => readPackage(item, { ids: [id.replace(/^\d+$/, 'NPM-$&')], name })));
};

export const ofDependabot: Identify = async (item) => ({
  ...(await readPackage(item, { ids: idsOf(item).filter((id) => GHSA.test(id)) })),
  ...repositoryIn(item),
});

/** From the link to a GitHub alert. */
export function repositoryIn({ url, description }: JsonObject): Pick<Identified, 'asset'> {
  const link = /(https?:\/\/[^/\s]+\/[^/\s]+\/[^/\s]+)\/security\/(?:dependabot|code-scanning)\//;
  const name = found(url, link) ?? found(description, link);
  return { asset: name ? namedAsset('project', name) : null };
}

/** Inspector's own API lists the packages in the description, and Security Hub in the advice. */
export const ofAws: Identify = async (item) => {
  const { description, mitigation, impact } = item;
  const packages = [
    ...foundAll(description, /^\*Vulnerable package\*: (.+)\n.*\n\s*version: (.+)$/gm),
    ...foundAll(mitigation, /^- Update (\S+)-(\d\S*)$/gm),
  ];
  const id = found(impact, /^(?:Image )?ARN: (.+)$/m) ?? found(impact, /^Resource: instance\/(.+)$/m);
  if (packages.length === 0 || !id)
    return "DefectDojo does not keep the check or the resource of this kind of AWS's findings";
  const { asset } = await readItem('aws', {
    findings: [{ findingArn: '', title: 'any', resources: [{ id }] }],
  });
  return Promise.all(
    packages.map(async ([name, version]) => ({ ...(await readPackage(item, { name, version })), asset })),
  );
};
