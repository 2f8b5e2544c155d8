import Ajv from 'ajv';
import addFormats from 'ajv-formats';

type Responses = Record<string, { content?: Record<string, { schema: object }> }>;

interface OpenApiDocument {
  paths: Record<string, Record<string, { responses: Responses }>>;
  components: { schemas: Record<string, { properties?: object }> };
}

/** Holds real answers against a server's own description of them. */
export class OpenApiChecker {
  // Each validator runs only a few times, so optimising it costs more than it saves.
  private readonly ajv = addFormats(new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }));

  private constructor(private readonly document: OpenApiDocument) {
    // A field that is served but not described is a mistake too.
    for (const schema of Object.values(document.components.schemas))
      Object.assign(schema, { additionalProperties: false });
    this.ajv.addSchema({ components: document.components }, 'api');
  }

  static async load(url: string): Promise<OpenApiChecker> {
    const text = await (await fetch(`${url}/openapi.json`)).text();
    return new OpenApiChecker(
      JSON.parse(text.replaceAll('"#/components', '"api#/components'), spellNullable) as OpenApiDocument,
    );
  }

  /** Passes over paths that the document does not have, such as the document's own. */
  check(method: string, path: string, status: number, body: unknown): void {
    const [pathname = ''] = path.split('?');
    const fits = (template: string): boolean =>
      new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname);
    const template = pathname in this.document.paths ? pathname : Object.keys(this.document.paths).find(fits);
    const responses = this.document.paths[template ?? '']?.[method.toLowerCase()]?.responses;
    if (!responses) return;
    const content = (responses[status] ?? (status >= 400 ? responses['default'] : undefined))?.content;
    if (typeof body === 'string' && Object.keys(content ?? {}).some((type) => type !== 'application/json'))
      return;
    const schema = content?.['application/json']?.schema;
    if (!schema) throw new Error(`${method} ${template} answered ${status}, which is not described.`);
    if (!this.ajv.validate(schema, body)) {
      throw new Error(
        `${method} ${template} answered ${status} with a body that is not as described: ${JSON.stringify(this.ajv.errors)}`,
      );
    }
  }
}

/** OpenAPI 3.0's `nullable` beside `allOf` has no equal in JSON Schema. */
function spellNullable(_key: string, value: unknown): unknown {
  const { nullable, allOf } = Object(value) as { nullable?: unknown; allOf?: object[] };
  return nullable === true && allOf ? { anyOf: [{ type: 'null' }, ...allOf] } : value;
}
