import { customResourceDefinitions } from '../../api/crd.js';
import { printDocument } from '../output.js';

export async function crds(): Promise<void> {
  for (const definition of customResourceDefinitions()) await printDocument(definition);
}
