import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { OperationType } from '../../api/operation.js';
import type { Procedure } from './procedure.js';

/** Marks a Nest provider as the `Procedure` of one type of operation. */
export const Performs = DiscoveryService.createDecorator<OperationType>();

/** Finds the procedures of every module by their `@Performs`. */
@Injectable()
export class ProcedureRegistry {
  constructor(private readonly discovery: DiscoveryService) {}

  of(type: OperationType): Procedure {
    const found = this.discovery
      .getProviders({ metadataKey: Performs.KEY })
      .find((provider) => this.discovery.getMetadataByDecorator(Performs, provider) === type);
    if (!found) throw new Error(`This hub has no procedure for ${type}`);
    return found.instance as Procedure;
  }
}
