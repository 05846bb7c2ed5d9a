import type { ClusterSpec } from '../../api/cluster.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { changedPaths, isEmpty } from '../../lib/json.js';
import { checkReservedKeys } from '../operator-kit/checks.js';
import { DEFAULT_REPOSITORY, environmentOf, managedSpecOf } from '../operator-kit/managed-spec.js';
import { isOndat } from './translation.js';

/** Ondat's operator ignores a cluster that sets any other variable, and says so only in its log. */
const TUNABLE_FLAGS = [
  'heartbeat-interval',
  'election-timeout',
  'max-snapshots',
  'max-wals',
  'quota-backend-bytes',
  'snapshot-count',
  'auto-compaction-retention',
  'auto-compaction-mode',
];

function checkOriginal({ tls, pod, args }: ClusterSpec): FieldProblem[] {
  const message = "Only Ondat's fork of the operator has this. Set providerOptions.flavour to ondat, or remove it.";
  const additions = {
    'tls.enabled': tls?.enabled || undefined,
    'pod.tolerations': pod?.tolerations,
    'pod.env': pod?.env,
    args,
  };
  return Object.entries(additions).flatMap(([field, value]) => problemIf(!isEmpty(value), `spec.${field}`, message));
}

function checkOndat(declaration: Declaration): FieldProblem[] {
  const spec = managedSpecOf(declaration);
  const given = spec.pod.env?.length ?? 0;
  const allowed = environmentOf({ ...spec, pod: {}, args: TUNABLE_FLAGS }).map(({ name }) => name);
  const message = `The operator allows only these settings of etcd: ${TUNABLE_FLAGS.join(', ')}. Remove it.`;
  return environmentOf(spec).flatMap(({ name }, index) =>
    problemIf(
      !allowed.includes(name),
      index < given ? `spec.pod.env[${index}].name` : `spec.args[${index - given}]`,
      message,
    ),
  );
}

export function check(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  return [
    ...checkReservedKeys(spec, 'annotations', /^etcd\.improbable\.io\//, 'The operator'),
    ...problemIf(
      (spec.image?.repository ?? DEFAULT_REPOSITORY) !== DEFAULT_REPOSITORY,
      'spec.image.repository',
      "The operator's flag --etcd-repository sets this for all of its clusters. Remove it.",
    ),
    ...problemIf(
      spec.auth?.enabled && spec.tls?.enabled,
      'spec.auth.enabled',
      "The operator's certificate names no user, so it could no longer manage the members. Remove it, or use another provider.",
    ),
    ...(isOndat(spec) ? checkOndat(declaration) : checkOriginal(spec)),
  ];
}

/** Mirrors the operator's webhook. Where that is off, the operator would accept the change and never make it. */
export function checkChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const message = 'Cannot be changed: the operator allows only size and version to change. Set it back.';
  const fixed = changedPaths({ pod: stored.pod, args: stored.args }, { pod: next.pod, args: next.args }, ['spec']);
  return fixed.map((path) => ({ path, message }));
}
