import { asArray, asTexts, at, type JsonPath } from '@trisage/text-streams';
import { imageAsset, knownAttributes, newAsset, projectName } from '../../common/assets';
import { type DocumentReader, jsonDocumentParser } from '../../common/json-documents';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import { ComponentList, distroOf } from '../../components/component-list';
import { plainSbomEvents } from '../../components/plain-sbom';
import type { ReportEvent, ScannedAsset, ScannerFormat } from '../../types';

const SIGNATURES = [['artifacts.foundBy'], ['artifacts', 'artifactRelationships']];
const LISTS: readonly unknown[] = ['artifacts', 'artifactRelationships', 'files'];

export const syft: ScannerFormat = {
  id: 'syft',
  name: 'Syft JSON',
  extensions: ['.json'],
  detect: (head) => matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: jsonDocumentParser('a Syft SBOM', (key, warnings) => new SyftSbom(key, warnings)),
};

class SyftSbom implements DocumentReader {
  private readonly list: ComponentList;
  private source: unknown;
  private hasArtifacts = false;

  constructor(
    private readonly key: string,
    warnings: Warnings,
  ) {
    this.list = new ComponentList(warnings);
  }

  open([field, ...rest]: JsonPath, kind: 'object' | 'array'): boolean {
    this.hasArtifacts ||= field === 'artifacts';
    return kind === 'array' && rest.length === 0 && LISTS.includes(field);
  }

  read([field]: JsonPath, value: unknown, line: number): ReportEvent[] {
    if (field === 'source') this.source = value;
    else if (field === 'distro')
      this.list.distro = distroOf(
        at(value, 'id') ?? at(value, 'name'),
        at(value, 'versionID') ?? at(value, 'version'),
      );
    else if (field === 'artifacts') {
      const [[cpe], [location]] = [asArray(at(value, 'cpes')), asArray(at(value, 'locations'))];
      const version = at(value, 'version');
      this.list.add(
        {
          purl: at(value, 'purl'),
          name: at(value, 'name'),
          version: version === 'UNKNOWN' ? null : version,
          cpe: at(cpe, 'cpe') ?? cpe,
          path: at(location, 'path'),
        },
        line,
      );
    }
    return [];
  }

  end(): ReportEvent[] | null {
    if (!this.hasArtifacts) return null;
    return plainSbomEvents(this.key, this.list, {
      asset: assetOf(this.source),
      tool: 'syft',
      scannedAt: null,
    });
  }
}

/** Early versions call the metadata `target`. */
function assetOf(source: unknown): ScannedAsset {
  const target = at(source, 'metadata') ?? at(source, 'target');
  const name = label(at(source, 'name'));
  if (at(source, 'type') === 'image') {
    const references = [at(target, 'userInput'), at(target, 'tags'), at(target, 'repoDigests'), name];
    return imageAsset(references.flatMap(asTexts), at(target, 'imageID'));
  }
  const version = label(at(source, 'version'));
  return {
    ...newAsset('project', projectName(name ?? label(at(target, 'path') ?? target))),
    attributes: knownAttributes({ version: version?.startsWith('sha256:') ? null : version }),
  };
}
