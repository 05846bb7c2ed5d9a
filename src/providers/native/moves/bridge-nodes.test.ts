import { expect, it } from 'vitest';
import type { NodeSummary } from '../../../clients/kube/nodes.js';
import { lastingHosts } from './bridge-nodes.js';

/** A node's letter is its zone. `!` marks one that is down, and `~` one that is being drained. */
function nodesOf(text: string): NodeSummary[] {
  return text.split(' ').map((word) => {
    const name = word.slice(0, 2);
    return { name, address: name, zone: name[0], isReady: !word.endsWith('!'), isDraining: word.endsWith('~') };
  });
}

it.each([
  ['takes three zones', 'a1 a2 a3 b1 b2 c1', '', 'a1 b1 c1'],
  ['keeps its hosts when nodes are added', 'b1 c1 a1 a2 a3', 'a1 a2 a3', 'a1 a2 a3'],
  ['replaces a node that is gone, down or being drained', 'a2 b1! b2 c1~ c2', 'a1 b1 c1', 'a2 b2 c2'],
  ['keeps such a node while there is no better', 'a1! b1 c1~', 'a1 b1 c1', 'a1 b1 c1'],
  ['uses a lone node that is being drained', 'a1~', '', 'a1'],
  ['keeps what it has while every node is down', 'a1! b1!', 'a1 b1', 'a1 b1'],
])("a member's address %s", (_what, nodes, current, wanted) => {
  expect(lastingHosts(nodesOf(nodes), 0, current ? current.split(' ') : []).join(' ')).toBe(wanted);
});
