import { describe, expect, it } from 'vitest';
import { startOperation, untilEnded } from '../support/operations.js';
import { eventually } from '../support/test-hub.js';
import { Bench, PATIENCE_MS } from './bench.js';
import { subjectsNamed } from './settings.js';

describe.each(subjectsNamed('cozystack'))('the readiness check of the real operator $name', (subject) => {
  const bench = new Bench(subject);
  const { namespace, id, to: version } = bench;

  it('cuts no reads during a write stop, even while the hub is down, and the move can be undone', async () => {
    await bench.declare({ size: 3, version });
    await bench.withClient(async (client) => {
      await client.put('key', 'before');
      const move = await startOperation(bench.hub, id, { type: 'Move', provider: 'native', writeStopLimit: '30m' });
      await eventually(async () => {
        const { steps } = await bench.hub.ok('get', `/operations/${move.id}`);
        expect(steps).toContainEqual(expect.objectContaining({ action: 'StopWrites', phase: 'Completed' }));
      }, PATIENCE_MS);
      await bench.hub.stop('SIGKILL');
      await namespace.kubectl(
        'wait',
        'pods',
        '-l',
        subject.podSelector,
        '--for=condition=Ready=false',
        '--timeout=180s',
      );

      for (let read = 0; read < 10; read += 1)
        expect(await client.etcdctl('get', 'key', '--print-value-only')).toBe('before');
      await expect(client.etcdctl('put', 'key', 'during')).rejects.toThrow('database space exceeded');

      await bench.hub.launch();
      await bench.hub.ok('post', `/operations/${move.id}/cancel`);
      await untilEnded(bench.hub, move, 'Cancelled', PATIENCE_MS);
      expect(await client.put('key', 'after')).toBe('OK');
    });
    expect((await bench.ready()).status.placement.provider).toBe('cozystack');
    expect(await namespace.get('pod/db-reads')).toBeUndefined();
    await bench.delete('Delete');
  });
});
