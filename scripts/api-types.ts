import { fileURLToPath } from 'node:url';
import openapiTS, { astToString, type OpenAPI3 } from 'openapi-typescript';

export const API_TYPES_FILE = fileURLToPath(new URL('../web/src/api/schema.d.ts', import.meta.url));

/** The dashboard's types for the API of a running hub. */
export async function apiTypesOf(hubUrl: string): Promise<string> {
  const document = (await (await fetch(`${hubUrl}/api/openapi.json`)).json()) as OpenAPI3;
  // A field with a default may be left out of a request.
  const types = astToString(await openapiTS(document, { defaultNonNullable: false }), {
    formatOptions: { removeComments: true },
  });
  return `// Written by "npm run generate" from the OpenAPI document. Do not edit.\n${types}`;
}
