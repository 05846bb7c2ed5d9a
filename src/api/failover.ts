import { confirmSchema, pastShape } from './going-back.js';
import { dnsLabel } from './metadata.js';
import { moveShape } from './move.js';

/** The fields of the operation Failover. With none of time, revision and backup, it takes the latest point. */
export const failoverShape = {
  context: dnsLabel.describe('Where the cluster is to run.'),
  spec: moveShape.spec,
  ...pastShape,
  confirm: confirmSchema,
};
