import { expect, it } from 'vitest';
import { byPriority } from './priority.js';

const orderOf = (values: (string | undefined)[], priorityOrder?: string[]) => {
  const clusters = values.map((tier, index) => ({
    namespace: 'shop',
    name: `db-${index}`,
    labels: { ...(tier && { tier }) },
  }));
  return byPriority(clusters, { priorityLabel: 'tier', priorityOrder }).map(({ labels }) => labels.tier);
};

it('puts the highest number first, and what has no number last', () => {
  expect(orderOf([undefined, '9', 'gold', '0', '100'])).toEqual(['100', '9', '0', undefined, 'gold']);
});

it('ranks words in the order given', () => {
  expect(orderOf(['tin', 'silver', '7', 'gold'], ['gold', 'silver'])).toEqual(['gold', 'silver', 'tin', '7']);
});
