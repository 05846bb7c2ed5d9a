import type { ForeignKind } from '../api/foreign.js';
import { splitAtCommas } from '../api/setting-options.js';
import { loadDescriptors } from '../providers/outside.js';

/** The providers that this command knows without a hub: the built-in ones, and those of `ETCDHUB_PROVIDERS`. */
export function localProviders(): ReturnType<typeof loadDescriptors> {
  return loadDescriptors(splitAtCommas(process.env.ETCDHUB_PROVIDERS));
}

export async function localForeignKinds(): Promise<ForeignKind[]> {
  return (await localProviders()).flatMap(({ foreignKinds = [] }) => foreignKinds);
}
