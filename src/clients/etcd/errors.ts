export type ConnectionStep = 'address' | 'TCP' | 'TLS' | 'login';

/** The hub could not talk to a member. Names the step that failed. */
export class ConnectionError extends Error {
  constructor(
    readonly step: ConnectionStep,
    detail: string,
  ) {
    super(`${step} failed: ${detail}`);
  }
}

/** A connection that had worked ended during a call. The member may well be healthy. */
export class ConnectionLost extends ConnectionError {
  constructor() {
    super('TCP', 'the connection was lost');
  }
}

/** The server that answers is a member of a different cluster than the expected one. */
export class ForeignMember extends ConnectionError {
  constructor(readonly clusterId: string) {
    super('address', `another etcd answers there, with the cluster ID ${clusterId}`);
  }
}

/** The server that answers is, or may be, the etcd of another tenant. */
export class EtcdTaken extends ConnectionError {
  constructor(detail: string) {
    super('address', `${detail}. An admin of the whole hub can allow it, by applying the same manifest`);
  }
}

/** A new connection has led to another member than the client's own, as it may through a Service. */
export class AnotherMember extends ConnectionError {
  constructor(readonly memberId: string) {
    super('address', 'another member answers there');
  }
}

/** Calls on one connection reach any member, so neither health nor maintenance could be tied to one. */
export class GrpcProxy extends ConnectionError {
  constructor() {
    super(
      'address',
      "this is a gRPC proxy, which hides the members. Give the address of a member or of their Service, or import the members' pods",
    );
  }
}

/** A reply is too large, or says what no etcd would. The connection itself is sound. */
export class ImplausibleReply extends Error {
  constructor(detail: string) {
    super(`the reply was refused: ${detail}`);
  }
}

export const GRPC_PERMISSION_DENIED = 7;
export const GRPC_UNAUTHENTICATED = 16;

/** A member answered a call with an error. */
export class EtcdError extends Error {
  constructor(
    readonly grpcCode: number,
    message: string,
  ) {
    super(message);
  }
}

export function isEtcdError(error: unknown, pattern: RegExp): error is EtcdError {
  return error instanceof EtcdError && pattern.test(error.message);
}

export function isCompacted(error: unknown): boolean {
  return isEtcdError(error, /has been compacted/);
}

export function isDenied(error: unknown): boolean {
  return error instanceof EtcdError && error.grpcCode === GRPC_PERMISSION_DENIED;
}
