import { z } from 'zod';
import { dnsLabel, labelsSchema, type Labels } from '../../api/metadata.js';
import { parseWith } from '../../api/validation.js';
import { invalid } from '../../lib/errors.js';
import { contextNamesOf, formatKubeconfig, parseKubeconfig, type Kubeconfig } from './kubeconfig.js';
import { SECRET, selectorOf, type KubeSecret } from './objects.js';

/** On a Secret that declares a context. Its value is the context's name. */
export const CONTEXT_LABEL = 'etcdhub.dev/context';

export interface DeclaredContext {
  name: string;
  kubeconfig: Kubeconfig;
  labels: Labels;
  allowedNamespaces: string[] | null;
}

// Strict, since a misspelt allowedNamespaces would open the context to every namespace.
const dataSchema = z.strictObject({
  kubeconfig: z.string(),
  labels: z.string().optional(),
  allowedNamespaces: z.string().optional(),
});

function itemsIn(base64: string): string[] {
  return Buffer.from(base64, 'base64')
    .toString()
    .split(/[\s,]+/)
    .filter(Boolean);
}

function labelsIn(base64: string): Labels {
  const pairs = itemsIn(base64).map((item) => item.split('='));
  const labels: unknown = Object.fromEntries(pairs);
  if (pairs.some((pair) => pair.length !== 2) || new Set(pairs.map(([key]) => key)).size < pairs.length) {
    const message = 'Must be key=value pairs with commas between, and each key once, such as region=eu,tier=gold.';
    throw invalid('labels', message);
  }
  return parseWith(labelsSchema, labels, ['labels']);
}

/** Throws a refusal that names the key at fault. */
export async function readContextSecret({ metadata, data }: KubeSecret): Promise<DeclaredContext> {
  const name = parseWith(dnsLabel, metadata.labels?.[CONTEXT_LABEL], ['metadata', 'labels', CONTEXT_LABEL]);
  const { kubeconfig, labels = '', allowedNamespaces } = parseWith(dataSchema, data ?? {});
  const file = Buffer.from(kubeconfig, 'base64');
  const sameNamedContext = (await contextNamesOf(file)).find((one) => one === name);
  return {
    name,
    kubeconfig: await parseKubeconfig(file, sameNamedContext),
    labels: labelsIn(labels),
    allowedNamespaces:
      allowedNamespaces === undefined
        ? null
        : parseWith(z.array(dnsLabel).max(1000), itemsIn(allowedNamespaces), ['allowedNamespaces']),
  };
}

/** The Secret names no namespace. It uses `data`, since `kubectl apply` never removes a key given in `stringData`. */
export function contextSecretFor({ name, kubeconfig, labels, allowedNamespaces }: DeclaredContext): KubeSecret {
  const values = {
    kubeconfig: formatKubeconfig(kubeconfig),
    ...(Object.keys(labels).length > 0 && { labels: selectorOf(labels) }),
    ...(allowedNamespaces && { allowedNamespaces: allowedNamespaces.join(',') }),
  };
  return {
    apiVersion: SECRET.apiVersion,
    kind: SECRET.kind,
    metadata: { name: `context-${name}`, labels: { [CONTEXT_LABEL]: name } },
    data: Object.fromEntries(Object.entries(values).map(([key, text]) => [key, Buffer.from(text).toString('base64')])),
  };
}
