import type { Cluster, OperationRequest } from '../api/types';
import { nameOf } from '../cluster/member-state';
import type { Contexts } from '../forms/context-field';
import type { Field } from '../forms/fields';
import type { Draft } from '../forms/paths';
import { pastFields, restoreKeysFields, restoreKeysRequest, withPast } from './going-back-fields';
import { failoverFields, moveFields } from './move-fields';

export type OperationType = OperationRequest['type'];

interface OperationKind {
  title: string;
  about: string;
  fields?: (cluster: Cluster, draft: Draft, contexts: Contexts) => Field[];
  /** Makes the request of what was entered, or returns `undefined` while something is missing. */
  requestOf?: (entered: Draft) => Draft | undefined;
  /** The operation destroys data or history, always or with some requests, so the cluster's name must be typed. */
  destroys?: true | ((draft: Draft) => boolean);
  /** The hub wants the cluster's name in the request too. */
  confirms?: true;
  /** The request that the dry run gave back is the one to start, so that "20m ago" stays the same moment. */
  startsAsPlanned?: true;
}

/** `unchosen` labels the choice of no member. Without that label, a member must be chosen. */
function memberField({ status }: Cluster, label: string, unchosen?: string): Field {
  const members = status.members.map((member) => ({
    value: nameOf(member),
    label: `${nameOf(member)} (${member.healthy ? member.role.toLowerCase() : 'down'})`,
  }));
  return {
    path: 'member',
    label,
    required: !unchosen,
    options: unchosen ? [{ value: '', label: unchosen }, ...members] : members,
  };
}

export const OPERATIONS: Record<OperationType, OperationKind> = {
  Defragment: {
    title: 'Defragment',
    about: 'Gives unused space back, one member at a time.',
    fields: (cluster) => [memberField(cluster, 'Member', 'Every voter')],
  },
  Compact: {
    title: 'Compact',
    about: 'Drops the history of the keys. Their current values stay.',
    fields: () => [{ path: 'revision', label: 'Keep from revision', kind: 'number', placeholder: 'The current one' }],
    destroys: true,
  },
  MoveLeader: {
    title: 'Move the leader',
    about: 'Makes another member the leader.',
    fields: (cluster) => [memberField(cluster, 'New leader', 'A healthy follower')],
  },
  ReclaimSpace: {
    title: 'Reclaim space',
    about: 'Takes the cluster from a NOSPACE alarm back to accepting writes. The history of the keys is dropped.',
    destroys: true,
  },
  Restart: {
    title: 'Restart',
    about: 'Restarts one member at a time, and the leader last.',
    fields: (cluster) => [
      memberField(cluster, 'Member', 'Every member'),
      { path: 'onlyWatched', label: 'Leave out the members on which no watch is open', kind: 'checkbox' },
    ],
  },
  Upgrade: {
    title: 'Upgrade',
    about: 'Takes a backup, and then gives the members the new version.',
    fields: ({ spec }) => [
      { path: 'version', label: 'Version', required: true, help: `It is declared as ${spec.version}.` },
    ],
  },
  ReplaceMember: {
    title: 'Replace a member',
    about: 'Puts a new member in its place, and removes the old one with its volume.',
    fields: (cluster) => [
      memberField(cluster, 'Member'),
      { path: 'keepVolume', label: 'Set its volume aside instead of deleting it', kind: 'checkbox' },
      { path: 'removeFirst', label: 'Remove it before its successor is added', kind: 'checkbox' },
    ],
    destroys: true,
  },
  RecoverQuorum: {
    title: 'Recover quorum',
    about: 'Starts a cluster again that has lost its quorum for good. Writes may be lost.',
    fields: (cluster) => [
      memberField(cluster, 'Go on from', 'The survivor that is furthest ahead'),
      { path: 'backup', label: 'Or from the backup', placeholder: cluster.status.lastBackup?.name },
    ],
    destroys: true,
    confirms: true,
  },
  RestoreKeys: {
    title: 'Put keys back',
    about: 'Writes the keys under a prefix into the running cluster, as they were at a time, a revision or a backup.',
    fields: (_cluster, draft) => restoreKeysFields(draft),
    requestOf: restoreKeysRequest,
    destroys: ({ mode }) => mode === 'Exact',
    startsAsPlanned: true,
  },
  Rewind: {
    title: 'Rewind',
    about: 'Takes a backup, and then takes the whole cluster back, at the same address. Every later write is undone.',
    fields: pastFields,
    requestOf: withPast,
    destroys: true,
    confirms: true,
    startsAsPlanned: true,
  },
  RotateCertificates: {
    title: 'Rotate certificates',
    about: 'Gives the cluster a new CA and new certificates.',
    fields: () => [
      { path: 'overlap', label: 'Trust the old CA for', placeholder: '7d' },
      {
        path: 'cutOff',
        label: 'Then cut off applications that know only the old CA',
        kind: 'checkbox',
        help: 'They can no longer verify the members. kube-apiserver reads its CA file only when it starts.',
      },
    ],
  },
  Move: {
    title: 'Move',
    about: 'Takes the cluster to another context, or off its operator. It keeps its name, history and backups.',
    fields: moveFields,
  },
  Failover: {
    title: 'Fail over',
    about: 'Brings the cluster up in another context when its own is lost. The last writes may be lost.',
    fields: failoverFields,
    destroys: true,
    confirms: true,
  },
  Release: {
    title: 'Release',
    about: 'Lets go of what a move or a failover has left behind.',
    fields: ({ status: { oldSides = [] } }) => [
      ...(oldSides.length > 1
        ? [
            {
              path: 'context',
              label: 'The old side in',
              options: [...new Set(oldSides.map(({ context = 'none' }) => context))],
            },
          ]
        : []),
      { path: 'keepData', label: 'Only forget it, and leave its volumes', kind: 'checkbox' },
    ],
    destroys: true,
  },
};

export function isOffered(type: string): type is OperationType {
  return Object.hasOwn(OPERATIONS, type);
}
