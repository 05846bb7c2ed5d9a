import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AccountKeeper } from './account-keeper.js';
import { ConnectController } from './connect/connect.controller.js';
import { Tunnels } from './connect/tunnels.js';
import { CredentialIssuer } from './credential-issuer.js';
import { SecretDeliverer } from './secret-deliverer.js';
import { UserKeyring } from './user-keyring.js';
import { UserLoop } from './user-loop.js';
import { UserReconciler } from './user-reconciler.js';
import { RevokedLogin, UserRecord } from './user.entity.js';
import { UserStore } from './user.store.js';
import { UsersController } from './users.controller.js';
import { UsersService } from './users.service.js';
import { WatchEnder } from './watch-ender.js';

@Module({
  imports: [TypeOrmModule.forFeature([RevokedLogin, UserRecord])],
  controllers: [ConnectController, UsersController],
  providers: [
    AccountKeeper,
    CredentialIssuer,
    SecretDeliverer,
    Tunnels,
    UserKeyring,
    UserLoop,
    UserReconciler,
    UserStore,
    UsersService,
    WatchEnder,
  ],
  exports: [UsersService],
})
export class UsersModule {}
