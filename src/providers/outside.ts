import type { V1PolicyRule } from '@kubernetes/client-node';
import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dnsLabel } from '../api/metadata.js';
import type { ProviderDescriptor } from '../core/contract/descriptor.js';
import type { ClusterProvider } from '../core/contract/provider.js';
import { allow, OWN } from '../core/contract/rbac.js';
import { messageOf, StartupError } from '../lib/errors.js';
import { sentence } from '../lib/words.js';
import * as builtIn from './index.js';

export interface ProviderDefinition extends Pick<ProviderDescriptor, 'foreignKinds' | 'secretKeys' | 'rules'> {
  provider: ClusterProvider;
}

/** Another copy of the hub has other error classes, which this one would not recognise. So only its own are taken. */
const defined = new WeakSet<object>();

/** Makes the default export of a module for `ETCDHUB_PROVIDERS`. The rules for the operator's own resource are added. */
export function defineProvider({ provider, rules = {}, ...formats }: ProviderDefinition): ProviderDescriptor {
  const { type, options, operator } = provider;
  const ofOperator = (verbs: string[]): V1PolicyRule[] =>
    operator ? [allow(verbs, operator.apiVersion.split('/')[0] ?? '', [operator.plural])] : [];
  const descriptor = {
    ...formats,
    type,
    options,
    rules: {
      ...rules,
      watch: [...ofOperator(['list']), ...(rules.watch ?? [])],
      manage: [...ofOperator(OWN), ...(rules.manage ?? [])],
    },
    load: () => Promise.resolve({ provider }),
  };
  defined.add(descriptor);
  return descriptor;
}

function faultIn(name: string, message: string): StartupError {
  return new StartupError(`ETCDHUB_PROVIDERS (--providers): ${name}: ${message}`);
}

async function importProvider(name: string): Promise<ProviderDescriptor> {
  const isPath = name.startsWith('.') || isAbsolute(name);
  const loaded: unknown = await import(isPath ? pathToFileURL(resolve(name)).href : name).catch((error: unknown) => {
    const remedy = "Name a package that is installed beside etcdhub, or the path of such a package's main file.";
    throw faultIn(name, `Cannot be loaded. ${sentence(messageOf(error))} ${remedy}`);
  });
  const { default: descriptor } = loaded as { default?: ProviderDescriptor };
  if (descriptor && defined.has(descriptor)) return descriptor;
  throw faultIn(
    name,
    descriptor?.load
      ? 'Uses another copy of etcdhub than this one. Make etcdhub a peer dependency of it, and install both in one place.'
      : 'Its default export must be what defineProvider of etcdhub/provider returns.',
  );
}

/** The built-in providers, and those in the modules of these names. */
export async function loadDescriptors(names: string[]): Promise<ProviderDescriptor[]> {
  const descriptors = Object.values(builtIn);
  for (const name of new Set(names)) {
    const descriptor = await importProvider(name);
    const { type } = descriptor;
    if (!dnsLabel.safeParse(type).success)
      throw faultIn(name, 'The type of its provider must be of lower-case letters, digits and dashes.');
    if (descriptors.some((other) => other.type === type))
      throw faultIn(name, `There is a provider named ${type} already. Give it another type, or leave it out.`);
    descriptors.push(descriptor);
  }
  return descriptors;
}
