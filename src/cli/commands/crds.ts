import { customResourceDefinitions } from '../../resources/crd.js';
import { print, printData } from '../output.js';

export async function crds(): Promise<void> {
  for (const definition of customResourceDefinitions()) {
    print('---');
    await printData('yaml', definition);
  }
}
