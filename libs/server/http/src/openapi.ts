import { applyDecorators, HttpCode, type INestApplication, type Type } from '@nestjs/common';
import {
  ApiOperation,
  ApiResponse,
  DocumentBuilder,
  getSchemaPath,
  type OpenAPIObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { productVersion } from '@trisage/server/platform';
import { Routes } from './routes';

export interface ApiDescription {
  title: string;
  description: string;
  /** The described class of every error's body. */
  errorBody: Type;
  /** What the bearer token is, if routes take one. */
  bearer?: string;
  /** For what holds of all routes, and so is on none of their decorators. */
  amend?(document: OpenAPIObject): void;
}

/** Describes a route: what it does, what it answers with 200, and why it may refuse. */
export function Describe(
  summary: string,
  answer: Type,
  refusals: Record<number, string> = {},
): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiResponse({ status: 200, description: 'Success.', type: answer }),
    Refusals(refusals),
  );
}

/** Describes why a route may refuse, by status. */
export function Refusals(refusals: Record<number, string>): ClassDecorator & MethodDecorator {
  return applyDecorators(
    ...Object.entries(refusals).map(([status, description]) =>
      ApiResponse({ status: Number(status), description }),
    ),
  );
}

export function serveOpenApi(app: INestApplication, api: ApiDescription): void {
  const routes = app.get(Routes);
  let document: OpenAPIObject | undefined;
  routes.document = () => (document ??= documentOf(app, api));
  SwaggerModule.setup('docs', app, routes.document, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: api.title,
    swaggerOptions: {
      // Swagger UI would otherwise send the document's address to an online validator.
      validatorUrl: null,
      // Highlighting a large answer freezes the page, and it cannot be turned off by size.
      syntaxHighlight: false,
    },
  });
}

function documentOf(
  app: INestApplication,
  { title, description, errorBody, bearer, amend }: ApiDescription,
): OpenAPIObject {
  const builder = new DocumentBuilder()
    .setTitle(title)
    .setDescription(description)
    .setVersion(productVersion());
  if (bearer) builder.addBearerAuth({ type: 'http', bearerFormat: undefined, description: bearer });
  const { paths, models } = app.get(Routes).plain;
  const document = SwaggerModule.createDocument(app, builder.build(), {
    extraModels: [errorBody, ...models],
  });
  document.paths = { ...paths, ...document.paths };
  amend?.(document);

  const errorContent = { 'application/json': { schema: { $ref: getSchemaPath(errorBody) } } };
  for (const path of Object.values(document.paths)) {
    for (const operation of [path.get, path.post, path.put, path.delete]) {
      if (!operation) continue;
      operation.parameters = operation.parameters?.map(withoutPrefill);
      operation.responses['default'] = { description: 'Any other failure.' };
      for (const [status, response] of Object.entries(operation.responses)) {
        if (response && !status.startsWith('2') && !('content' in response))
          Object.assign(response, { content: errorContent });
      }
    }
  }
  return document;
}

type Parameter = NonNullable<NonNullable<OpenAPIObject['paths'][string]['get']>['parameters']>[number];

/** Swagger UI fills a parameter in with its example, so an optional one's goes into its description. */
function withoutPrefill(parameter: Parameter): Parameter {
  if ('$ref' in parameter || parameter.required || !parameter.schema || !('example' in parameter.schema))
    return parameter;
  const { example, ...schema } = parameter.schema as { example: string };
  const description = `${parameter.description ?? ''} For example, \`${example}\`.`.trim();
  return { ...parameter, description, schema };
}
