import { selects, type ClusterSetSpec } from '../../api/cluster-set.js';
import { deletionSettings, type ClusterManifest } from '../../api/cluster.js';
import { parseManifestOf } from '../../api/manifest.js';
import { API_VERSION, type Labels, type ObjectName } from '../../api/metadata.js';
import type { FieldProblem } from '../../lib/errors.js';
import { fingerprint, mergePatch, valueAt } from '../../lib/json.js';

export const SET_LABEL = 'etcdhub.dev/set';

export type SetDeclaration = ObjectName & { spec: ClusterSetSpec };
type Place = { name: string; labels: Labels };

export function clusterNameIn({ name }: ObjectName, context: string): string {
  return `${name}-${context}`;
}

/** Renders a set's cluster for one context. Throws a refusal if the template and overrides make no valid manifest. */
export function renderSetCluster(set: SetDeclaration, context: Place): ClusterManifest {
  const { template, overrides } = set.spec;
  const applying = overrides.filter(({ contextSelector }) => selects(contextSelector, context.labels));
  const spec = applying.reduce<unknown>((merged, override) => mergePatch(merged, override.spec), {
    ...template.spec,
    context: context.name,
  });
  const metadata = {
    name: clusterNameIn(set, context.name),
    namespace: set.namespace,
    labels: { ...template.metadata?.labels, [SET_LABEL]: set.name },
    annotations: template.metadata?.annotations,
  };
  return parseManifestOf('EtcdCluster', { apiVersion: API_VERSION, kind: 'EtcdCluster', metadata, spec });
}

/** A hash of a manifest, without the fields that change nothing downstream and so need no rollout. */
export function templateRevisionOf({ metadata, spec }: ClusterManifest): string {
  const rolledOut = Object.entries(spec).filter(([field]) => !(field in deletionSettings(spec)));
  return fingerprint([metadata.labels, metadata.annotations, Object.fromEntries(rolledOut)]);
}

/** Rewrites a problem with one of a set's clusters, so that its path names the field of the set. */
export function inSetTerms({ spec }: SetDeclaration, labels: Labels, { path, message }: FieldProblem): FieldProblem {
  if (path === 'metadata.name') return { path, message: `A cluster is named <set>-<context>. ${message}` };
  const field = path.replace(/\[.*/, '').split('.');
  const index = spec.overrides.findLastIndex(
    (override) => selects(override.contextSelector, labels) && valueAt(override, field) !== undefined,
  );
  return { path: `spec.${index < 0 ? 'template' : `overrides[${index}]`}.${path}`, message };
}
