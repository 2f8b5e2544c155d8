import { ApiPropertyOptional } from '@nestjs/swagger';
import { ASSET_KINDS, type AssetRef } from '@trisage/finding-model';
import { Decision } from '@trisage/local/estate';
import {
  type AdvisoriesAnswer,
  type AssetsAnswer,
  type CvesAnswer,
  type FindingsAnswer,
  MOST_ASSETS_PER_CALL,
  MOST_CVES_PER_CALL,
  type PackagesAnswer,
} from '@trisage/local/ranking';
import {
  choice,
  cveId,
  Field,
  flag,
  Input,
  type InputType,
  listOf,
  NullableField,
  text,
} from '@trisage/server/http';
import { CoveredRule } from '../decisions/decision.dto';
import { ChosenPolicy } from '../sla/sla.dto';

const name = text(1_000);
const names = listOf(name, 1_000);

const assetClue: InputType<AssetRef> = {
  schema: {
    type: 'object',
    required: ['kind', 'name'],
    properties: {
      kind: choice(ASSET_KINDS).schema,
      name: name.schema,
      aliases: names.schema,
      addresses: names.schema,
      anyKind: flag.schema,
    },
  },
  expected: 'an asset with a kind and a name',
  read(value) {
    const given = Object(value) as Record<string, unknown>;
    const [kind, own] = [choice(ASSET_KINDS).read(given['kind']), name.read(given['name'])];
    const [aliases, addresses] = [names.read(given['aliases'] ?? []), names.read(given['addresses'] ?? [])];
    return kind && own && aliases && addresses
      ? { kind, name: own, aliases, addresses, anyKind: given['anyKind'] === true }
      : undefined;
  },
};

export class CvesQuestion {
  @Input(listOf(cveId, MOST_CVES_PER_CALL), { required: true }) cveIds!: string[];
  @Input(flag, { description: 'Titles and fixes, instead of signals.' }) notes?: boolean;
  @Input(flag, { description: "CISA's SSVC assessments, instead of signals." }) ssvc?: boolean;
}

export class AssetsQuestion {
  @Input(listOf(assetClue, MOST_ASSETS_PER_CALL), { required: true }) assets!: AssetRef[];
}

export class FindingsQuestion extends AssetsQuestion {
  @Input(listOf(name, MOST_CVES_PER_CALL), { required: true, description: 'Rules, advisories and CVEs.' })
  names!: string[];
}

export class AdvisoriesQuestion {
  @Input(listOf(name, MOST_CVES_PER_CALL), {
    required: true,
    description: 'Ids such as GHSA, GO or RUSTSEC ones.',
  })
  names!: string[];
}

export class PackagesQuestion {
  @Input(names, { description: 'Such as `npm/lodash` or `Debian/openssl`.' }) packages?: string[];
  @Input(names, { description: 'The advisories whose texts and ratings are wanted.' }) ids?: string[];
}

export class KnownPackages implements PackagesAnswer {
  @Field(['text'], 'The ecosystems and releases whose advisories are loaded.') releases!: string[];
  @Field(['object'], "Each advisory's affected versions of each package.")
  affected!: PackagesAnswer['affected'];
  @Field(['object']) advisories!: PackagesAnswer['advisories'];
}

class KnownAdvisory {
  @Field('text', 'In upper case.') name!: string;
  @Field(['text']) cveIds!: string[];
}

export class KnownAdvisories implements AdvisoriesAnswer {
  @Field([KnownAdvisory], 'Unknown ones are left out.') advisories!: KnownAdvisory[];
}

class KnownFix {
  @Field('text') product!: string;
  @Field(['text']) versions!: string[];
}

class CveNote {
  @Field('text') id!: string;
  @Field('text') title!: string;
  @NullableField('text') fix!: string | null;
  @NullableField(KnownFix, 'The flawed product and its fixed versions.') knownFix?: KnownFix | null;
}

export class KnownCves implements CvesAnswer {
  @Field('object', 'As in /api/stats.') intel!: CvesAnswer['intel'];
  @Field(['object'], 'The input from which @trisage/tris-scoring gives each score.')
  signals!: CvesAnswer['signals'];
  @Field([CveNote]) notes!: CveNote[];
  @Field(['object'], 'Each with the id of its CVE.') ssvc!: CvesAnswer['ssvc'];
}

class StoredDecision extends Decision {
  @Field(['text'], 'What was in KEV when it was made.') knownKevIds!: string[];
}

class FindingIdentity {
  @Field('text') location!: string;
  @Field([CoveredRule]) rules!: CoveredRule[];
  @Field(['text']) cveIds!: string[];
  @ApiPropertyOptional({
    type: [Object],
    description: 'For a finding in a file, what tells it from the other hits of its rule.',
  })
  hits?: object[];
}

class FindingDecision extends FindingIdentity {
  @Field(StoredDecision) decision!: StoredDecision;
}

class PresentFinding extends FindingIdentity {
  @Field('integer') id!: number;
}

class AssetFindings {
  @Field('integer', 'Its place in the question, from 0.') index!: number;
  @Field([PresentFinding]) findings!: PresentFinding[];
}

export class KnownFindings {
  @Field([AssetFindings], 'Unknown ones are left out.') assets!: FindingsAnswer['assets'];
}

class KnownAsset {
  @Field('integer', 'Its place in the question, from 0.') index!: number;
  @NullableField('text') owner!: string | null;
  @Field(['text']) tags!: string[];
  @Field('object') context!: object;
  @Field([FindingDecision]) decisions!: FindingDecision[];
}

class KnownException {
  @Field('integer') id!: number;
  @Field('text') tag!: string;
  @Field([CoveredRule]) rules!: CoveredRule[];
  @Field(StoredDecision) decision!: StoredDecision;
}

export class KnownAssets {
  @Field([KnownAsset], 'Unknown ones are left out.') assets!: AssetsAnswer['assets'];
  @Field([KnownException]) exceptions!: AssetsAnswer['exceptions'];
  @Field([ChosenPolicy], 'The SLA policies.') policies?: ChosenPolicy[];
}
