import { customResourceDefinitions } from '../../api/crd.js';
import { printDocument } from '../output.js';
import { localProviders } from '../providers.js';

export async function crds(): Promise<void> {
  for (const definition of customResourceDefinitions(await localProviders())) await printDocument(definition);
}
