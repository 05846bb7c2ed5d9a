import { expect, it } from 'vitest';
import { runExecPlugin } from './exec-plugin.js';

const apiVersion = 'client.authentication.k8s.io/v1';
const cluster = { server: 'https://api.test' };
const runScript = (script: string) => runExecPlugin({ apiVersion, command: 'sh', args: ['-c', script] }, cluster);

it("passes on a plugin's own error, without its output or anything like a token", async () => {
  const script =
    'echo private; echo "SSO session expired" >&2; echo "token k8s-aws-v1.aHR0cHM6Ly9zdHMuZXhhbXBsZQ" >&2; exit 255';
  await expect(runScript(script)).rejects.toThrow(
    /^the credential plugin sh failed \(exit 255\): SSO session expired token …$/,
  );
});

it('gives the install hint of a plugin that is missing', async () => {
  const plugin = { apiVersion, command: 'no-such-plugin', installHint: 'Install it\nwith gcloud.' };
  await expect(runExecPlugin(plugin, cluster)).rejects.toThrow(
    'no-such-plugin is not installed: Install it with gcloud.',
  );
});

it('runs more plugins than it has slots for', async () => {
  const tokens = Array.from({ length: 12 }, (_, index) => `t${index}`);
  const replies = await Promise.all(tokens.map((token) => runScript(`echo '{"status":{"token":"${token}"}}'`)));
  expect(replies.map(({ token }) => token)).toEqual(tokens);
});
