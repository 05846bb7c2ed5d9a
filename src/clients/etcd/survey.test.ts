import { expect, it } from 'vitest';
import { diagnose } from './diagnosis.js';
import { observationFrom } from './survey.js';

function afterHangUp(terminating: boolean, seenDown?: string) {
  const open = () => Promise.reject(new Error('not dialled'));
  const target = { label: 'pod db-0', key: 'db-0', tls: false, serverNames: [], terminating, open };
  const error = diagnose(new Error('the connection closed'), 'greeting', false);
  return observationFrom({ answers: [{ target, error }], members: [], hasQuorum: false, seenDown });
}

it('takes a hang-up for a sign of TLS, even from a pod that is not ready', () => {
  expect(afterHangUp(false, 'every pod is down')).toMatchObject({ health: 'Unknown', reason: 'TLSFailed' });
});

it('does not blame TLS for the hang-up of a pod that is being deleted', () => {
  expect(afterHangUp(true)).toMatchObject({
    reason: 'TCPFailed',
    message: 'pod db-0: TCP failed: the pod is terminating',
  });
  expect(afterHangUp(true, 'every pod is down')).toMatchObject({ health: 'Unavailable', reason: 'PodsDown' });
});
