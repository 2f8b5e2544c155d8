import type { ScannedAsset } from '@trisage/scanner-parsers';
import { asText, type JsonObject } from '@trisage/text-streams';
import { readItem, type ReadItem } from '../read-item';
import { byTitle, found, type Identify, idsOf, stated, withoutShape } from './fields';

/** Trivy names the image in the target of a system package, and DefectDojo keeps it nowhere else. */
export async function imageOf(item: JsonObject): Promise<ScannedAsset | null> {
  return (await readResult(item, { Vulnerabilities: [] })).asset;
}

function readResult(item: JsonObject, lists: JsonObject): Promise<ReadItem> {
  const result = { Target: stated(item, 'Target') ?? '', Type: stated(item, 'Type'), ...lists };
  return readItem('trivy', { SchemaVersion: 2, Results: [result] });
}

export const ofTrivy: Identify = async (item) => {
  if (asText(item['service'])?.includes(' / '))
    return 'DefectDojo does not keep the name that Trivy gives a Kubernetes resource';
  const { title, severity: Severity, file_path: file } = item;
  if (/^License detected in /i.test(asText(title) ?? '')) return 'a licence is no finding here';
  const secret = found(title, /^Secret detected in .*? - (.+)$/i);
  if (secret) {
    const Secrets = [{ RuleID: secret, Title: secret, Severity, StartLine: item['line'] }];
    return { ...byTitle(await readResult({}, { Target: file, Secrets })), asset: null };
  }
  const [id, ...others] = idsOf(item);
  if (!asText(item['component_name'])) {
    const check = {
      ID: id ?? found(title, /^([a-z-]+\d+) - /i),
      Title: found(title, / - (.+)$/),
      Resolution: item['mitigation'],
      Severity,
    };
    const read = withoutShape(await readResult(item, { Misconfigurations: [check] }));
    return { ...read, asset: null, isLocationPartial: true };
  }
  const flaw = {
    VulnerabilityID: id,
    VendorIDs: others,
    PkgName: item['component_name'],
    InstalledVersion: item['component_version'],
    FixedVersion: stated(item, 'Fixed version'),
    Severity,
    Description: item['description'],
    CVSS: { nvd: { V3Score: item['cvssv3_score'], V3Vector: item['cvssv3'] } },
  };
  return readResult(item, { Vulnerabilities: [flaw] });
};
