import { Controller, Get, Header, HttpCode, Post } from '@nestjs/common';
import { listQuerySchema } from '../../api/listing.js';
import { dnsLabel, type ObjectName } from '../../api/metadata.js';
import { rotationQuerySchema, type EtcdUser, type RotationQuery, type UserCredentials } from '../../api/user.js';
import { objectRoutePath, objectRoutes } from '../../core/inventory/object-routes.js';
import { Needs } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import { Documented } from '../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../platform/http/request-input.js';
import { UsersService } from './users.service.js';

const USER = objectRoutePath('EtcdUser');

@Controller('api/v1')
export class UsersController extends objectRoutes('EtcdUser', {
  noun: 'user',
  deleting: 'Ask for a user to be deleted from etcd, with its Secrets',
  listQuery: listQuerySchema.extend({ cluster: dnsLabel.optional().describe('Only the users of this cluster.') }),
}) {
  constructor(private readonly users: UsersService) {
    super(users);
  }

  @Get(`${USER}/credentials`)
  @Needs('keys')
  @Audited('read credentials', 'EtcdUser')
  @Header('cache-control', 'no-store')
  @Documented("Get a user's endpoints, password and certificate", { returns: 'UserCredentials' })
  credentials(@Path() path: ObjectName): Promise<UserCredentials> {
    return this.users.credentials(path);
  }

  @Post(`${USER}/rotate`)
  @Needs('operator')
  @Audited('rotate credentials', 'EtcdUser')
  @HttpCode(202)
  @Documented("Ask for a user's credentials to be replaced", {
    query: rotationQuerySchema,
    statuses: [202],
    returns: 'EtcdUser',
  })
  rotate(@Path() path: ObjectName, @QueryOf(rotationQuerySchema) query: RotationQuery): Promise<EtcdUser> {
    return this.inventory.change(path, (manager) => this.users.rotate(manager, path, query));
  }
}
