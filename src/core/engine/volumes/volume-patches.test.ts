import { describe, expect, it } from 'vitest';
import { volumePatches } from './volume-patches.js';

const ownerLabels = { 'etcdhub.dev/cluster-uid': 'uid' };

function volume(name: string, phase: string, members: string[]) {
  const record = JSON.stringify({ time: '1', members, claimLabels: ownerLabels, retained: '{}' });
  const annotations = { 'etcdhub.dev/volume': record, 'etcdhub.dev/reclaim-policy': 'Delete' };
  const spec = { claimRef: { uid: name }, persistentVolumeReclaimPolicy: 'Retain' };
  return { metadata: { name, labels: ownerLabels, annotations }, spec, status: { phase } };
}

/** The volumes that get their policy back, and the members that each changed record lists. */
function outcomeFor(volumes: any[], size: number) {
  const claims = volumes
    .filter(({ status }) => status.phase === 'Bound')
    .map(({ metadata }) => ({ metadata: { uid: metadata.name } }));
  const record = { spec: { size }, reading: { health: 'Healthy' }, deletionRequestedAt: null };
  const goal: any = { record, claims, size, retain: true, retained: '{}', ownerLabels, isHubManaged: false };
  const patches = volumePatches(volumes, goal);
  const texts = patches.flatMap(([, { metadata }]) => metadata?.annotations?.['etcdhub.dev/volume'] ?? []);
  return {
    letGo: patches.filter(([, patch]) => patch.spec).map(([{ metadata }]) => metadata.name),
    recorded: texts.map((text) => JSON.parse(text as string).members.join('')),
  };
}

describe("the volumes of an operator's cluster", () => {
  const all = ['a', 'b', 'c'];
  const [a, b, c] = [volume('a', 'Bound', all), volume('b', 'Released', all), volume('c', 'Released', all)];

  it('go when the cluster has been scaled down', () => {
    expect(outcomeFor([a, b, c], 1)).toEqual({ letGo: ['b', 'c'], recorded: ['a'] });
  });

  it('stay, and stay on record, while their claims are being deleted', () => {
    expect(outcomeFor([a, b, c], 3)).toEqual({ letGo: [], recorded: [] });
  });

  it('stay when the operator has started again on a new volume', () => {
    expect(outcomeFor([volume('d', 'Bound', ['d']), b, c], 1)).toEqual({ letGo: [], recorded: [] });
  });
});
