import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createAuthority, issueCertificate } from '../../src/providers/operator-kit/x509.js';
import type { Namespace } from './kubernetes.js';

export const STATEFUL_SET_WRITES = {
  apiGroups: ['apps'],
  resources: ['statefulsets'],
  operations: ['CREATE', 'UPDATE'],
};
export const NEW_PODS = { apiGroups: [''], resources: ['pods'], operations: ['CREATE'] };

/** A real admission webhook for one namespace. `review` gives a JSON patch for an object, or the words that deny it. */
export async function startWebhook(namespace: Namespace, rule: object, review: (object: any) => object[] | string) {
  const host = namespace.cluster.hostAddress;
  const authority = await createAuthority('webhook');
  let reviews = 0;
  const server = createServer(
    await issueCertificate(authority, { commonName: 'webhook', hosts: [host] }),
    (incoming, outgoing) => {
      void json(incoming).then(({ apiVersion, kind, request }: any) => {
        reviews += 1;
        const verdict = review(request.object);
        const response =
          typeof verdict === 'string'
            ? { uid: request.uid, allowed: false, status: { code: 403, message: verdict } }
            : { uid: request.uid, allowed: true, patchType: 'JSONPatch', patch: btoa(JSON.stringify(verdict)) };
        outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response }));
      });
    },
  );
  await once(server.listen(0, host), 'listening');
  await namespace.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: namespace.name },
    webhooks: [
      {
        name: 'mutate.example.com',
        clientConfig: {
          url: `https://${host}:${(server.address() as AddressInfo).port}`,
          caBundle: btoa(authority.cert),
        },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace.name } },
        rules: [{ apiVersions: ['v1'], ...rule }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
      },
    ],
  });
  return {
    reviews: () => reviews,
    async remove() {
      await namespace.kubectl('delete', 'mutatingwebhookconfiguration', namespace.name);
      server.closeAllConnections();
      server.close();
    },
  };
}
