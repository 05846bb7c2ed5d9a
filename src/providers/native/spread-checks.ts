import type { ClusterSpec } from '../../api/cluster.js';
import { limitsSources, SOURCE_RANGES_ANNOTATION } from '../../api/exposure.js';
import { MAX_MEMBERS, peerNetworkOf, shareIn, sharesOf, storageClassIn, totalSizeOf } from '../../api/spread.js';
import { contextFaultTolerance } from '../../clients/etcd/quorum.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { listOf } from '../../lib/words.js';

function isWide({ spread = [] }: ClusterSpec): boolean {
  return spread.length > 1;
}

function checkSizes({ spread = [], size }: ClusterSpec): FieldProblem[] {
  const total = totalSizeOf(spread);
  if (total > MAX_MEMBERS)
    return [
      {
        path: 'spec.spread',
        message: `The sizes add up to ${total}, and a cluster has ${MAX_MEMBERS} voters at most.`,
      },
    ];
  const message = `Is ${size}, and the sizes in spec.spread add up to ${total}. Change them together, or leave spec.size out.`;
  return problemIf(total !== size, 'spec.size', message);
}

/** Without TLS, whoever reaches a peer port can read and change the data. */
function checkPeerPorts(spec: ClusterSpec): FieldProblem[] {
  const { type, annotations } = peerNetworkOf(spec);
  const isOpen = type === 'LoadBalancer' ? !limitsSources(annotations) : type === 'NodePort' && isWide(spec);
  const remedy =
    type === 'LoadBalancer'
      ? `Name the sources in spec.peerNetwork.annotations, as ${SOURCE_RANGES_ANNOTATION}`
      : 'Use TLS, or the type ClusterIP on a flat network';
  const message = `The cluster has no TLS, so anyone who reaches a ${type} could change its data. ${remedy}.`;
  return problemIf(isOpen && !spec.tls?.enabled, 'spec.peerNetwork.type', message);
}

export function checkSpread(spec: ClusterSpec): FieldProblem[] {
  const { spread } = spec;
  if (!spread) return problemIf(spec.peerNetwork, 'spec.peerNetwork', 'Applies only with spec.spread. Remove it.');
  const repeats = spread.flatMap(({ context, preferLeader }, index) => {
    const earlier = spread.slice(0, index);
    return [
      ...problemIf(
        earlier.some((one) => one.context === context),
        `spec.spread[${index}].context`,
        'Is named twice. Give each context one entry.',
      ),
      ...problemIf(
        preferLeader && earlier.some((one) => one.preferLeader),
        `spec.spread[${index}].preferLeader`,
        'Only one context can be preferred. Remove it.',
      ),
    ];
  });
  return [...repeats, ...checkSizes(spec), ...checkPeerPorts(spec)];
}

export function checkSpreadChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const classes = sharesOf(next).flatMap(({ context }, index) => {
    const kept = storageClassIn(stored, context);
    const path = next.spread ? `spec.spread[${index}].storageClassName` : 'spec.storage.storageClassName';
    const message = `Cannot be changed: in context ${context} it is ${kept ?? 'unset'}.`;
    return problemIf(shareIn(stored, context) && storageClassIn(next, context) !== kept, path, message);
  });
  const message = `Cannot be changed while the members dial each other at a ${peerNetworkOf(stored).type}. First give spec.spread one entry, and wait until the cluster is Ready.`;
  const isRetyped = isWide(stored) && isWide(next) && peerNetworkOf(stored).type !== peerNetworkOf(next).type;
  return [...classes, ...problemIf(isRetyped, 'spec.peerNetwork.type', message)];
}

export function warnOfSpread(spec: ClusterSpec): FieldProblem[] {
  const sizes = sharesOf(spec).map(({ size }) => size);
  const message =
    'One context holds half of the voters or more, and losing it stops all writes. Use three contexts, such as 1, 1 and 1, or 2, 2 and 1.';
  return problemIf(
    isWide(spec) && contextFaultTolerance(totalSizeOf(sharesOf(spec)), sizes) === 0,
    'spec.spread',
    message,
  );
}

export function warnOfSpreadChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  const left = sharesOf(stored).flatMap(({ context }) => (shareIn(next, context) ? [] : context));
  const isNewlyBridged = !isWide(stored) && sharesOf(next).some(({ context }) => !shareIn(stored, context));
  const messages = [
    left.length > 0 &&
      `The members in ${listOf(left)} will leave, their volume claims will be deleted, and the endpoints there will end.`,
    isNewlyBridged &&
      `Each member restarts to get an outside address.${(stored.size ?? 0) < 3 ? ' With fewer than three, the cluster is down meanwhile.' : ''}`,
    isNewlyBridged &&
      !next.tls?.enabled &&
      'The cluster has no TLS. Its data crosses in the clear, and whoever reaches the outside addresses can change it.',
  ];
  return messages.flatMap((message) => problemIf(message, 'spec.spread', message || ''));
}
