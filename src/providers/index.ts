// The built-in providers. The hub and the CLI take every export of this file for one.
export { descriptor as coreos } from './coreos/descriptor.js';
export { descriptor as cozystack } from './cozystack/descriptor.js';
export { descriptor as druid } from './druid/descriptor.js';
export { descriptor as etcdIo } from './etcd-io/descriptor.js';
export { descriptor as imported } from './imported/descriptor.js';
export { descriptor as improbable } from './improbable/descriptor.js';
export { descriptor as kstone } from './kstone/descriptor.js';
export { descriptor as native } from './native/descriptor.js';
