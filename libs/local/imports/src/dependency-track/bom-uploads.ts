import { randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { Estate, refusalOfFile } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { type Upload, validateFields } from '@trisage/server/http';
import { invalid, openScratchFile, Settings } from '@trisage/server/platform';
import { decodeText, InputError, readJson } from '@trisage/text-streams';
import { type FileOptions, Importer } from '../importer';
import { type BomAccepted, BomFields } from './bom.dto';

/** A project's UUID is this, and then the asset's id. */
const OWN_UUID = '74726973-6167-4500-8000-';
const ID_DIGITS = 12;
const JSON_FIELDS: readonly unknown[] = ['bom', 'project', 'projectName', 'projectVersion'];

@Injectable()
export class BomUploads {
  constructor(
    private readonly settings: Settings,
    private readonly importer: Importer,
    private readonly estate: Estate,
  ) {}

  async store(caller: Caller, { file, filename, isForm, options }: Upload<BomFields>): Promise<BomAccepted> {
    if (isForm) return this.import(caller, file, filename, options);
    const { bom, ...fields } = await readFields(file);
    if (typeof bom !== 'string') throw invalid('bom', 'bom must be the SBOM, in base64.');
    const decoded = await openScratchFile();
    try {
      await decoded.appendFile(Buffer.from(bom, 'base64'));
      return await this.import(
        caller,
        decoded,
        null,
        await validateFields(BomFields, { ...options, ...fields }),
      );
    } finally {
      await decoded.close();
    }
  }

  private async import(
    caller: Caller,
    file: FileHandle,
    name: string | null,
    fields: BomFields,
  ): Promise<BomAccepted> {
    const { project, projectName } = fields;
    const { importId, warnings } = await this.importer.importFile(caller, file, {
      ...(await this.targetOf(caller, fields)),
      filename: (projectName ? name : null) ?? projectName ?? project ?? 'bom',
      maxBytes: this.settings.maxUploadBytes,
      allowInventory: false,
      // Dependency-Track matches whatever it is sent.
      match: true,
    });
    const { assets } = await this.estate
      .readEdited(caller.scope)
      .assets.page({ importId: importId ?? 0, state: 'all', limit: 1 });
    const projectUuid = project ?? OWN_UUID + String(assets[0]?.id ?? 0).padStart(ID_DIGITS, '0');
    return { token: randomUUID(), projectUuid, importId: importId ?? 0, warnings };
  }

  private async targetOf(
    caller: Caller,
    { project, projectName, projectVersion }: BomFields,
  ): Promise<Pick<FileOptions, 'asset' | 'version' | 'scope'>> {
    if (project?.startsWith(OWN_UUID)) {
      const { name, attributes } = await this.estate
        .readEdited(caller.scope)
        .assets.get(Number(project.slice(OWN_UUID.length)) || 0);
      return { asset: name, version: projectVersion ?? attributes['tag'] ?? attributes['version'] };
    }
    if (projectName) return { asset: projectName, version: projectVersion };
    // The SBOM then names the asset. Several projects' SBOMs may give one name, and must not replace each other.
    if (project) return { scope: project };
    throw invalid('projectName', 'Send project or projectName.');
  }
}

async function readFields(file: FileHandle): Promise<Record<string, unknown>> {
  const fields: Record<string, unknown> = {};
  try {
    const text = decodeText(file.createReadStream({ start: 0, autoClose: false }));
    for await (const items of readJson(text, { open: (path) => path.length === 0 }))
      for (const {
        path: [name],
        value,
      } of items)
        if (JSON_FIELDS.includes(name) && value !== '' && value !== null) fields[String(name)] = value;
  } catch (error) {
    throw error instanceof InputError ? refusalOfFile("The request's body", error) : error;
  }
  return fields;
}
