import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { OperationType } from '../../api/operation.js';
import type { Procedure } from './procedure.js';

/** Marks a Nest provider as the `Procedure` of one type of operation. */
export const Performs = DiscoveryService.createDecorator<OperationType>();

/** Marks a `Procedure` as one provider's own, in place of the usual one. */
export const OwnOfProvider = DiscoveryService.createDecorator<string>();

/** Finds the procedures of every module by their `@Performs`. */
@Injectable()
export class ProcedureRegistry {
  constructor(private readonly discovery: DiscoveryService) {}

  of(type: OperationType, { provider }: { provider: string }): Procedure {
    const able = this.discovery
      .getProviders({ metadataKey: Performs.KEY })
      .filter((one) => this.discovery.getMetadataByDecorator(Performs, one) === type);
    const ownedBy = (owner?: string): (typeof able)[number] | undefined =>
      able.find((one) => this.discovery.getMetadataByDecorator(OwnOfProvider, one) === owner);
    const found = ownedBy(provider) ?? ownedBy();
    if (!found) throw new Error(`This hub has no procedure for ${type}`);
    return found.instance as Procedure;
  }
}
