// Written by "npm run generate" from the OpenAPI document. Do not edit.
export interface paths {
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ProbesController_alive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ProbesController_ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["ClustersController_confirm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/clusters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ClustersController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["ClustersController_list"];
        put?: never;
        post: operations["ClustersController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["ClustersController_get"];
        put: operations["ClustersController_replace"];
        post?: never;
        delete: operations["ClustersController_delete"];
        options?: never;
        head?: never;
        patch: operations["ClustersController_patch"];
        trace?: never;
    };
    "/api/v1/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ProvidersController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/watch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["WatchController_watch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contexts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ContextsController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contexts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get: operations["ContextsController_get"];
        put: operations["ContextsController_put"];
        post?: never;
        delete: operations["ContextsController_remove"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["EventsController_ofFleet"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/events": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["EventsController_ofCluster"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups/{name}/events": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["EventsController_ofBackup"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backupschedules/{name}/events": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["EventsController_ofSchedule"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/restores/{name}/events": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["EventsController_ofRestore"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/secrets": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["SecretsController_list"];
        put?: never;
        post: operations["SecretsController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/secrets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["SecretsController_get"];
        put: operations["SecretsController_replace"];
        post?: never;
        delete: operations["SecretsController_delete"];
        options?: never;
        head?: never;
        patch: operations["SecretsController_patch"];
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/operations": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["OperationsController_list"];
        put?: never;
        post: operations["OperationsController_start"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["OperationsController_fleet"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        get: operations["OperationsController_get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operations/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["OperationsController_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operations/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["OperationsController_resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups/{name}/accept": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["BackupsController_accept"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups/{name}/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["BackupsController_download"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/storedbackups": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["BackupsController_listStored"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/storedbackups/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["BackupsController_downloadStored"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/backups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["BackupsController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["BackupsController_list"];
        put?: never;
        post: operations["BackupsController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["BackupsController_get"];
        put: operations["BackupsController_replace"];
        post?: never;
        delete: operations["BackupsController_delete"];
        options?: never;
        head?: never;
        patch: operations["BackupsController_patch"];
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["LogController_download"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/activity": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["LogController_activity"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/backuppolicies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["PoliciesController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backuppolicies": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["PoliciesController_list"];
        put?: never;
        post: operations["PoliciesController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backuppolicies/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["PoliciesController_get"];
        put: operations["PoliciesController_replace"];
        post?: never;
        delete: operations["PoliciesController_delete"];
        options?: never;
        head?: never;
        patch: operations["PoliciesController_patch"];
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backups/{name}/verify": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["RestoresController_verify"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/restores": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["RestoresController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/restores": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["RestoresController_list"];
        put?: never;
        post: operations["RestoresController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/restores/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["RestoresController_get"];
        put: operations["RestoresController_replace"];
        post?: never;
        delete: operations["RestoresController_delete"];
        options?: never;
        head?: never;
        patch: operations["RestoresController_patch"];
        trace?: never;
    };
    "/api/v1/backupschedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["SchedulesController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backupschedules": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["SchedulesController_list"];
        put?: never;
        post: operations["SchedulesController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/backupschedules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["SchedulesController_get"];
        put: operations["SchedulesController_replace"];
        post?: never;
        delete: operations["SchedulesController_delete"];
        options?: never;
        head?: never;
        patch: operations["SchedulesController_patch"];
        trace?: never;
    };
    "/api/v1/contexts/{name}/check": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["ContextChecksController_check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/hub": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["OverviewController_hub"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/fleet": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["OverviewController_fleet"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/readings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["OverviewController_lastReadings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/objects": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["OverviewController_objects"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/whoami": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["TokensController_whoami"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["TokensController_list"];
        put?: never;
        post: operations["TokensController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["TokensController_revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["AuditController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/replicas": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ReplicasController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/unconfirmed": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["UnconfirmedController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/unconfirmed/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["UnconfirmedController_confirm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/inspections": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["InspectionsController_ofCluster"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/inspections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["InspectionsController_ofFleet"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/history": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["HistoryController_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/keys": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["KeysController_read"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/changes": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["KeysController_changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/deletions": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["KeysController_deletions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["MetricsController_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/prometheus/targets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["MetricsController_targets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/members/{member}/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
                member: string;
            };
            cookie?: never;
        };
        get: operations["MetricsController_ofMember"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contexts/{name}/evacuation": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get: operations["EvacuationsController_get"];
        put?: never;
        post: operations["EvacuationsController_start"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contexts/{name}/evacuation/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["EvacuationsController_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/clustersets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["SetsController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clustersets": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["SetsController_list"];
        put?: never;
        post: operations["SetsController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clustersets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["SetsController_get"];
        put: operations["SetsController_replace"];
        post?: never;
        delete: operations["SetsController_delete"];
        options?: never;
        head?: never;
        patch: operations["SetsController_patch"];
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/clusters/{name}/connect": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["ConnectController_connect"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/users/{name}/credentials": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["UsersController_credentials"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/users/{name}/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["UsersController_rotate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["UsersController_all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/users": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        get: operations["UsersController_list"];
        put?: never;
        post: operations["UsersController_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{namespace}/users/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        get: operations["UsersController_get"];
        put: operations["UsersController_replace"];
        post?: never;
        delete: operations["UsersController_delete"];
        options?: never;
        head?: never;
        patch: operations["UsersController_patch"];
        trace?: never;
    };
    "/api/v1/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["ApplyController_apply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contexts/{name}/discovery": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        get: operations["DiscoveryController_discover"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        EtcdClusterManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdCluster";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                provider: string;
                context?: string;
                targetNamespace?: string;
                size?: number;
                spread?: {
                    context: string;
                    size: number;
                    storageClassName?: string;
                    preferLeader?: boolean;
                }[];
                peerNetwork?: {
                    type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                    annotations?: {
                        [key: string]: string;
                    };
                };
                version?: string;
                storage?: {
                    size?: string | number;
                    storageClassName?: string;
                };
                tls?: {
                    enabled?: boolean;
                    caSecretRef?: {
                        name: string;
                    };
                    issuerRef?: {
                        name: string;
                        kind?: string;
                        group?: string;
                    };
                };
                auth?: {
                    enabled?: boolean;
                    secretRef?: {
                        name: string;
                    };
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                args?: string[];
                expose?: {
                    type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                    serviceName?: string;
                    annotations?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    loadBalancerClass?: string;
                    loadBalancerSourceRanges?: string[];
                    nodePort?: number;
                    hostnames?: string[];
                };
                networkPolicy?: {
                    from?: {
                        podSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        namespaceSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        ipBlock?: {
                            cidr: string;
                            except?: string[];
                        };
                    }[];
                };
                providerOptions?: {
                    [key: string]: unknown;
                };
                connection?: {
                    endpoints?: string[];
                    addressMap?: {
                        [key: string]: string;
                    };
                    pods?: {
                        namespace?: string;
                        selector: string;
                        port?: number;
                        credentials?: {
                            ca?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            cert?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            key?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            username?: string;
                            password?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                        };
                    };
                    secretRef?: {
                        name: string;
                    };
                    serverName?: string;
                    metrics?: {
                        port: number;
                        scheme?: "http" | "https";
                    };
                };
                allowMaintenance?: boolean;
                maintenance?: {
                    window?: {
                        schedule: string;
                        duration: string;
                        timeZone?: string;
                    };
                    defragment?: {
                        minUnusedPercent?: number;
                        minUnused?: string | number;
                    };
                    replace?: {
                        automatic?: boolean;
                        after?: string;
                    };
                    upgrade?: {
                        destination?: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        via?: string[];
                    };
                    certificates?: {
                        lifetime?: string;
                        authorityLifetime?: string;
                    };
                    restartAfterRevocation?: boolean;
                    disruptionBudget?: boolean;
                };
                inspections?: {
                    healthy?: {
                        enabled?: boolean;
                    };
                    alarm?: {
                        enabled?: boolean;
                    };
                    sync?: {
                        enabled?: boolean;
                    };
                    backupcheck?: {
                        maxAge?: string;
                        enabled?: boolean;
                    };
                    lineage?: {
                        enabled?: boolean;
                    };
                    consistency?: {
                        interval?: string;
                        enabled?: boolean;
                    };
                    request?: {
                        prefix?: string;
                        depth?: number;
                        enabled?: boolean;
                    };
                    space?: {
                        enabled?: boolean;
                    };
                    fragmentation?: {
                        enabled?: boolean;
                    };
                    disk?: {
                        enabled?: boolean;
                    };
                    network?: {
                        enabled?: boolean;
                    };
                    leader?: {
                        enabled?: boolean;
                    };
                    certificates?: {
                        warnBefore?: string;
                        enabled?: boolean;
                    };
                    version?: {
                        enabled?: boolean;
                    };
                    size?: {
                        enabled?: boolean;
                    };
                    placement?: {
                        enabled?: boolean;
                    };
                    spread?: {
                        enabled?: boolean;
                    };
                    resources?: {
                        enabled?: boolean;
                    };
                    exposure?: {
                        enabled?: boolean;
                    };
                    volumes?: {
                        enabled?: boolean;
                    };
                    move?: {
                        enabled?: boolean;
                    };
                    failover?: {
                        enabled?: boolean;
                    };
                    monitor?: {
                        enabled?: boolean;
                    };
                };
                bootstrap?: {
                    from?: {
                        backup?: string;
                        objectURL?: string;
                        cluster?: string;
                        time?: string;
                        revision?: number;
                        skipHashCheck?: boolean;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                    };
                    empty?: boolean;
                };
                adopt?: boolean;
                deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                finalBackup?: {
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                };
                paused?: boolean;
            };
            status?: unknown;
        };
        EtcdClusterSetManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdClusterSet";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                contextSelector: {
                    matchLabels: {
                        [key: string]: string;
                    };
                };
                template: {
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                };
                overrides?: {
                    contextSelector: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider?: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                }[];
                rollout?: {
                    maxConcurrent?: number;
                    canarySelector?: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    progressDeadline?: string;
                };
            };
            status?: unknown;
        };
        EtcdBackupManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackup";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    cluster?: string;
                    clusterURL?: string;
                };
                destination: {
                    objectURLTemplate: string;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                    compression?: "none" | "gzip";
                };
                timeout?: string;
                deletionPolicy?: "Retain" | "Delete";
            };
            status?: unknown;
        };
        EtcdBackupScheduleManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupSchedule";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                schedule: string;
                timeZone?: string;
                jitter?: string;
                backupTemplate: {
                    source: {
                        cluster?: string;
                        clusterURL?: string;
                    };
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                    timeout?: string;
                    deletionPolicy?: "Retain" | "Delete";
                };
                retention?: {
                    keep?: number;
                    maxAge?: string;
                    hourly?: number;
                    daily?: number;
                    weekly?: number;
                    monthly?: number;
                };
                continuous?: {
                    window?: string;
                };
                drill?: {
                    schedule?: string;
                    context?: string;
                    targetNamespace?: string;
                    version?: string;
                    image?: {
                        repository?: string;
                        tag?: string;
                        digest?: string;
                        pullPolicy?: "IfNotPresent" | "Always" | "Never";
                    };
                    storage?: {
                        size?: string | number;
                        storageClassName?: string;
                    };
                    pod?: {
                        resources?: {
                            requests?: {
                                [key: string]: string | number;
                            };
                            limits?: {
                                [key: string]: string | number;
                            };
                        };
                        affinity?: {
                            nodeAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    nodeSelectorTerms: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    }[];
                                };
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    preference: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    };
                                }[];
                            };
                            podAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                            podAntiAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                        };
                        tolerations?: {
                            key?: string;
                            operator?: "Equal" | "Exists";
                            value?: string;
                            effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                            tolerationSeconds?: number;
                        }[];
                        nodeSelector?: {
                            [key: string]: string;
                        };
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                        env?: {
                            name: string;
                            value?: string;
                            valueFrom?: {
                                secretKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                configMapKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                fieldRef?: {
                                    apiVersion?: string;
                                    fieldPath: string;
                                };
                                resourceFieldRef?: {
                                    containerName?: string;
                                    resource: string;
                                    divisor?: string | number;
                                };
                            };
                        }[];
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            fsGroup?: number;
                            fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                            supplementalGroups?: number[];
                            supplementalGroupsPolicy?: "Merge" | "Strict";
                            seLinuxChangePolicy?: "MountOption" | "Recursive";
                            sysctls?: {
                                name: string;
                                value: string;
                            }[];
                        };
                        containerSecurityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        imagePullSecrets?: {
                            name: string;
                        }[];
                        priorityClassName?: string;
                        serviceAccountName?: string;
                        runtimeClassName?: string;
                        topologySpreadConstraints?: {
                            topologyKey: string;
                            maxSkew: number;
                            whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                            labelSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            minDomains?: number;
                            matchLabelKeys?: string[];
                            nodeAffinityPolicy?: "Honor" | "Ignore";
                            nodeTaintsPolicy?: "Honor" | "Ignore";
                        }[];
                        sidecars?: ({
                            name: string;
                            image: string;
                            restartPolicy?: "Always";
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumes?: ({
                            name: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    };
                    timeout?: string;
                };
                paused?: boolean;
            };
            status?: unknown;
        };
        EtcdBackupPolicyManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupPolicy";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                clusterSelector?: {
                    matchLabels?: {
                        [key: string]: string;
                    };
                };
                allNamespaces?: boolean;
                template: {
                    schedule: string;
                    timeZone?: string;
                    jitter?: string;
                    backupTemplate: {
                        destination: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        timeout?: string;
                        deletionPolicy?: "Retain" | "Delete";
                    };
                    retention?: {
                        keep?: number;
                        maxAge?: string;
                        hourly?: number;
                        daily?: number;
                        weekly?: number;
                        monthly?: number;
                    };
                    continuous?: {
                        window?: string;
                    };
                    drill?: {
                        schedule?: string;
                        context?: string;
                        targetNamespace?: string;
                        version?: string;
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        timeout?: string;
                    };
                    paused?: boolean;
                };
            };
            status?: unknown;
        };
        EtcdRestoreManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdRestore";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    backup?: string;
                    objectURL?: string;
                    cluster?: string;
                    time?: string;
                    revision?: number;
                    skipHashCheck?: boolean;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                };
                clusterTemplate: {
                    clusterName: string;
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        context?: string;
                        targetNamespace?: string;
                        size?: number;
                        spread?: {
                            context: string;
                            size: number;
                            storageClassName?: string;
                            preferLeader?: boolean;
                        }[];
                        peerNetwork?: {
                            type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                            annotations?: {
                                [key: string]: string;
                            };
                        };
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                };
                bumpRevision?: number;
                helperImage?: string;
                timeout?: string;
            };
            status?: unknown;
        };
        EtcdUserManifest: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdUser";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                cluster: string;
                permissions?: {
                    prefix: string;
                    access: "Read" | "ReadWrite";
                }[];
                root?: boolean;
                login?: "Certificate" | "Password";
                deliverTo?: {
                    context?: string;
                    namespace?: string;
                    secretName?: string;
                    format?: "Default" | "ClusterAPI" | "Cilium" | "Kamaji";
                }[];
            };
            status?: unknown;
        };
        SecretManifest: {
            apiVersion: "v1";
            kind: "Secret";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            type?: string;
            immutable?: boolean;
            data?: {
                [key: string]: string;
            };
            stringData?: {
                [key: string]: string;
            };
            keys?: string[];
        };
        OperationRequest: {
            type: "Defragment";
            member?: string;
        } | {
            type: "Compact";
            revision?: number;
        } | {
            type: "MoveLeader";
            member?: string;
        } | {
            type: "ReclaimSpace";
        } | {
            type: "Restart";
            member?: string;
            onlyWatched?: boolean;
        } | {
            type: "Upgrade";
            version?: string;
        } | {
            type: "ReplaceMember";
            member: string;
            removeFirst?: boolean;
            keepVolume?: boolean;
        } | {
            type: "RecoverQuorum";
            confirm?: string;
            member?: string;
            backup?: string;
        } | {
            type: "RestoreKeys";
            prefix?: string;
            prefixBase64?: string;
            kubernetesNamespace?: string;
            time?: string;
            revision?: number;
            backup?: string;
            mode?: "Missing" | "Exact";
            endedLeases?: "Skip" | "Detach";
        } | {
            type: "Rewind";
            time?: string;
            revision?: number;
            backup?: string;
            confirm?: string;
            destination?: {
                objectURLTemplate: string;
                secretRef?: {
                    name: string;
                };
                endpoint?: string;
                region?: string;
                forcePathStyle?: boolean;
                encryption?: {
                    secretRef: {
                        name: string;
                    };
                };
                compression?: "none" | "gzip";
            };
        } | {
            type: "RotateCertificates";
            overlap?: string;
            cutOff?: boolean;
        } | {
            type: "Move";
            context?: string;
            provider?: string;
            mode?: "Live" | "Snapshot";
            spec?: {
                targetNamespace?: string;
                size?: number;
                version?: string;
                tls?: {
                    enabled?: boolean;
                    caSecretRef?: {
                        name: string;
                    };
                    issuerRef?: {
                        name: string;
                        kind?: string;
                        group?: string;
                    };
                };
                auth?: {
                    enabled?: boolean;
                    secretRef?: {
                        name: string;
                    };
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                args?: string[];
                expose?: {
                    type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                    serviceName?: string;
                    annotations?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    loadBalancerClass?: string;
                    loadBalancerSourceRanges?: string[];
                    nodePort?: number;
                    hostnames?: string[];
                };
                networkPolicy?: {
                    from?: {
                        podSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        namespaceSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        ipBlock?: {
                            cidr: string;
                            except?: string[];
                        };
                    }[];
                };
                storage?: {
                    size?: string | number;
                    storageClassName?: string | "";
                };
            };
            destination?: {
                objectURLTemplate: string;
                secretRef?: {
                    name: string;
                };
                endpoint?: string;
                region?: string;
                forcePathStyle?: boolean;
                encryption?: {
                    secretRef: {
                        name: string;
                    };
                };
                compression?: "none" | "gzip";
            };
            network?: "NodePort" | "LoadBalancer" | "ClusterIP";
            serviceAnnotations?: {
                [key: string]: string;
            };
            pause?: boolean;
            attempts?: number;
            writeStopLimit?: string;
            allowRestarts?: boolean;
        } | {
            type: "Failover";
            context: string;
            spec?: {
                targetNamespace?: string;
                size?: number;
                version?: string;
                tls?: {
                    enabled?: boolean;
                    caSecretRef?: {
                        name: string;
                    };
                    issuerRef?: {
                        name: string;
                        kind?: string;
                        group?: string;
                    };
                };
                auth?: {
                    enabled?: boolean;
                    secretRef?: {
                        name: string;
                    };
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                args?: string[];
                expose?: {
                    type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                    serviceName?: string;
                    annotations?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    loadBalancerClass?: string;
                    loadBalancerSourceRanges?: string[];
                    nodePort?: number;
                    hostnames?: string[];
                };
                networkPolicy?: {
                    from?: {
                        podSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        namespaceSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        ipBlock?: {
                            cidr: string;
                            except?: string[];
                        };
                    }[];
                };
                storage?: {
                    size?: string | number;
                    storageClassName?: string | "";
                };
            };
            time?: string;
            revision?: number;
            backup?: string;
            confirm?: string;
        } | {
            type: "Release";
            context?: string;
            keepData?: boolean;
        };
        DrillRequest: {
            context?: string;
            targetNamespace?: string;
            version?: string;
            image?: {
                repository?: string;
                tag?: string;
                digest?: string;
                pullPolicy?: "IfNotPresent" | "Always" | "Never";
            };
            storage?: {
                size?: string | number;
                storageClassName?: string;
            };
            pod?: {
                resources?: {
                    requests?: {
                        [key: string]: string | number;
                    };
                    limits?: {
                        [key: string]: string | number;
                    };
                };
                affinity?: {
                    nodeAffinity?: {
                        requiredDuringSchedulingIgnoredDuringExecution?: {
                            nodeSelectorTerms: {
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                    values?: string[];
                                }[];
                                matchFields?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                    values?: string[];
                                }[];
                            }[];
                        };
                        preferredDuringSchedulingIgnoredDuringExecution?: {
                            weight: number;
                            preference: {
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                    values?: string[];
                                }[];
                                matchFields?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                    values?: string[];
                                }[];
                            };
                        }[];
                    };
                    podAffinity?: {
                        requiredDuringSchedulingIgnoredDuringExecution?: {
                            topologyKey: string;
                            labelSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            namespaces?: string[];
                            namespaceSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            matchLabelKeys?: string[];
                            mismatchLabelKeys?: string[];
                        }[];
                        preferredDuringSchedulingIgnoredDuringExecution?: {
                            weight: number;
                            podAffinityTerm: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            };
                        }[];
                    };
                    podAntiAffinity?: {
                        requiredDuringSchedulingIgnoredDuringExecution?: {
                            topologyKey: string;
                            labelSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            namespaces?: string[];
                            namespaceSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            matchLabelKeys?: string[];
                            mismatchLabelKeys?: string[];
                        }[];
                        preferredDuringSchedulingIgnoredDuringExecution?: {
                            weight: number;
                            podAffinityTerm: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            };
                        }[];
                    };
                };
                tolerations?: {
                    key?: string;
                    operator?: "Equal" | "Exists";
                    value?: string;
                    effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                    tolerationSeconds?: number;
                }[];
                nodeSelector?: {
                    [key: string]: string;
                };
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                env?: {
                    name: string;
                    value?: string;
                    valueFrom?: {
                        secretKeyRef?: {
                            name: string;
                            key: string;
                            optional?: boolean;
                        };
                        configMapKeyRef?: {
                            name: string;
                            key: string;
                            optional?: boolean;
                        };
                        fieldRef?: {
                            apiVersion?: string;
                            fieldPath: string;
                        };
                        resourceFieldRef?: {
                            containerName?: string;
                            resource: string;
                            divisor?: string | number;
                        };
                    };
                }[];
                securityContext?: {
                    runAsUser?: number;
                    runAsGroup?: number;
                    runAsNonRoot?: boolean;
                    seccompProfile?: {
                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                        localhostProfile?: string;
                    };
                    appArmorProfile?: {
                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                        localhostProfile?: string;
                    };
                    seLinuxOptions?: {
                        user?: string;
                        role?: string;
                        type?: string;
                        level?: string;
                    };
                    fsGroup?: number;
                    fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                    supplementalGroups?: number[];
                    supplementalGroupsPolicy?: "Merge" | "Strict";
                    seLinuxChangePolicy?: "MountOption" | "Recursive";
                    sysctls?: {
                        name: string;
                        value: string;
                    }[];
                };
                containerSecurityContext?: {
                    runAsUser?: number;
                    runAsGroup?: number;
                    runAsNonRoot?: boolean;
                    seccompProfile?: {
                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                        localhostProfile?: string;
                    };
                    appArmorProfile?: {
                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                        localhostProfile?: string;
                    };
                    seLinuxOptions?: {
                        user?: string;
                        role?: string;
                        type?: string;
                        level?: string;
                    };
                    privileged?: boolean;
                    allowPrivilegeEscalation?: boolean;
                    readOnlyRootFilesystem?: boolean;
                    procMount?: "Default" | "Unmasked";
                    capabilities?: {
                        add?: string[];
                        drop?: string[];
                    };
                };
                imagePullSecrets?: {
                    name: string;
                }[];
                priorityClassName?: string;
                serviceAccountName?: string;
                runtimeClassName?: string;
                topologySpreadConstraints?: {
                    topologyKey: string;
                    maxSkew: number;
                    whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                    labelSelector?: {
                        matchLabels?: {
                            [key: string]: string;
                        };
                        matchExpressions?: {
                            key: string;
                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                            values?: string[];
                        }[];
                    };
                    minDomains?: number;
                    matchLabelKeys?: string[];
                    nodeAffinityPolicy?: "Honor" | "Ignore";
                    nodeTaintsPolicy?: "Honor" | "Ignore";
                }[];
                sidecars?: ({
                    name: string;
                    image: string;
                    restartPolicy?: "Always";
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                } & {
                    [key: string]: unknown;
                })[];
                volumes?: ({
                    name: string;
                } & {
                    [key: string]: unknown;
                })[];
                volumeMounts?: ({
                    name: string;
                    mountPath: string;
                } & {
                    [key: string]: unknown;
                })[];
            };
            timeout?: string;
        };
        ContextCheckRequest: {
            spec?: {
                size?: number;
                version?: string;
                storage?: {
                    size?: string | number;
                    storageClassName?: string;
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                targetNamespace?: string;
            };
            timeout?: string;
        };
        ContextRequest: {
            kubeconfig?: string;
            labels?: {
                [key: string]: string;
            };
            labelPatch?: {
                [key: string]: string | null;
            };
            allowedNamespaces?: string[] | null;
        };
        EvacuationRequest: {
            to: string;
            confirm?: string;
            concurrency?: number;
            priorityLabel?: string;
            priorityOrder?: string[];
            spec?: {
                storage?: {
                    size?: string | number;
                    storageClassName?: string | "";
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
            };
            mode?: "Live" | "Snapshot";
            network?: "NodePort" | "LoadBalancer" | "ClusterIP";
            serviceAnnotations?: {
                [key: string]: string;
            };
        };
        TokenRequest: {
            name: string;
            role: "viewer" | "operator" | "admin";
            namespaces?: string[];
            readKeys?: boolean;
            expiresIn?: string;
        };
        MergePatch: {
            [key: string]: unknown;
        };
        Manifests: ({
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdCluster";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                provider: string;
                context?: string;
                targetNamespace?: string;
                size?: number;
                spread?: {
                    context: string;
                    size: number;
                    storageClassName?: string;
                    preferLeader?: boolean;
                }[];
                peerNetwork?: {
                    type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                    annotations?: {
                        [key: string]: string;
                    };
                };
                version?: string;
                storage?: {
                    size?: string | number;
                    storageClassName?: string;
                };
                tls?: {
                    enabled?: boolean;
                    caSecretRef?: {
                        name: string;
                    };
                    issuerRef?: {
                        name: string;
                        kind?: string;
                        group?: string;
                    };
                };
                auth?: {
                    enabled?: boolean;
                    secretRef?: {
                        name: string;
                    };
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                args?: string[];
                expose?: {
                    type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                    serviceName?: string;
                    annotations?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    loadBalancerClass?: string;
                    loadBalancerSourceRanges?: string[];
                    nodePort?: number;
                    hostnames?: string[];
                };
                networkPolicy?: {
                    from?: {
                        podSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        namespaceSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        ipBlock?: {
                            cidr: string;
                            except?: string[];
                        };
                    }[];
                };
                providerOptions?: {
                    [key: string]: unknown;
                };
                connection?: {
                    endpoints?: string[];
                    addressMap?: {
                        [key: string]: string;
                    };
                    pods?: {
                        namespace?: string;
                        selector: string;
                        port?: number;
                        credentials?: {
                            ca?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            cert?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            key?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            username?: string;
                            password?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                        };
                    };
                    secretRef?: {
                        name: string;
                    };
                    serverName?: string;
                    metrics?: {
                        port: number;
                        scheme?: "http" | "https";
                    };
                };
                allowMaintenance?: boolean;
                maintenance?: {
                    window?: {
                        schedule: string;
                        duration: string;
                        timeZone?: string;
                    };
                    defragment?: {
                        minUnusedPercent?: number;
                        minUnused?: string | number;
                    };
                    replace?: {
                        automatic?: boolean;
                        after?: string;
                    };
                    upgrade?: {
                        destination?: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        via?: string[];
                    };
                    certificates?: {
                        lifetime?: string;
                        authorityLifetime?: string;
                    };
                    restartAfterRevocation?: boolean;
                    disruptionBudget?: boolean;
                };
                inspections?: {
                    healthy?: {
                        enabled?: boolean;
                    };
                    alarm?: {
                        enabled?: boolean;
                    };
                    sync?: {
                        enabled?: boolean;
                    };
                    backupcheck?: {
                        maxAge?: string;
                        enabled?: boolean;
                    };
                    lineage?: {
                        enabled?: boolean;
                    };
                    consistency?: {
                        interval?: string;
                        enabled?: boolean;
                    };
                    request?: {
                        prefix?: string;
                        depth?: number;
                        enabled?: boolean;
                    };
                    space?: {
                        enabled?: boolean;
                    };
                    fragmentation?: {
                        enabled?: boolean;
                    };
                    disk?: {
                        enabled?: boolean;
                    };
                    network?: {
                        enabled?: boolean;
                    };
                    leader?: {
                        enabled?: boolean;
                    };
                    certificates?: {
                        warnBefore?: string;
                        enabled?: boolean;
                    };
                    version?: {
                        enabled?: boolean;
                    };
                    size?: {
                        enabled?: boolean;
                    };
                    placement?: {
                        enabled?: boolean;
                    };
                    spread?: {
                        enabled?: boolean;
                    };
                    resources?: {
                        enabled?: boolean;
                    };
                    exposure?: {
                        enabled?: boolean;
                    };
                    volumes?: {
                        enabled?: boolean;
                    };
                    move?: {
                        enabled?: boolean;
                    };
                    failover?: {
                        enabled?: boolean;
                    };
                    monitor?: {
                        enabled?: boolean;
                    };
                };
                bootstrap?: {
                    from?: {
                        backup?: string;
                        objectURL?: string;
                        cluster?: string;
                        time?: string;
                        revision?: number;
                        skipHashCheck?: boolean;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                    };
                    empty?: boolean;
                };
                adopt?: boolean;
                deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                finalBackup?: {
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                };
                paused?: boolean;
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdClusterSet";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                contextSelector: {
                    matchLabels: {
                        [key: string]: string;
                    };
                };
                template: {
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                };
                overrides?: {
                    contextSelector: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider?: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                }[];
                rollout?: {
                    maxConcurrent?: number;
                    canarySelector?: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    progressDeadline?: string;
                };
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackup";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    cluster?: string;
                    clusterURL?: string;
                };
                destination: {
                    objectURLTemplate: string;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                    compression?: "none" | "gzip";
                };
                timeout?: string;
                deletionPolicy?: "Retain" | "Delete";
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupSchedule";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                schedule: string;
                timeZone?: string;
                jitter?: string;
                backupTemplate: {
                    source: {
                        cluster?: string;
                        clusterURL?: string;
                    };
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                    timeout?: string;
                    deletionPolicy?: "Retain" | "Delete";
                };
                retention?: {
                    keep?: number;
                    maxAge?: string;
                    hourly?: number;
                    daily?: number;
                    weekly?: number;
                    monthly?: number;
                };
                continuous?: {
                    window?: string;
                };
                drill?: {
                    schedule?: string;
                    context?: string;
                    targetNamespace?: string;
                    version?: string;
                    image?: {
                        repository?: string;
                        tag?: string;
                        digest?: string;
                        pullPolicy?: "IfNotPresent" | "Always" | "Never";
                    };
                    storage?: {
                        size?: string | number;
                        storageClassName?: string;
                    };
                    pod?: {
                        resources?: {
                            requests?: {
                                [key: string]: string | number;
                            };
                            limits?: {
                                [key: string]: string | number;
                            };
                        };
                        affinity?: {
                            nodeAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    nodeSelectorTerms: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    }[];
                                };
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    preference: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    };
                                }[];
                            };
                            podAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                            podAntiAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                        };
                        tolerations?: {
                            key?: string;
                            operator?: "Equal" | "Exists";
                            value?: string;
                            effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                            tolerationSeconds?: number;
                        }[];
                        nodeSelector?: {
                            [key: string]: string;
                        };
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                        env?: {
                            name: string;
                            value?: string;
                            valueFrom?: {
                                secretKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                configMapKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                fieldRef?: {
                                    apiVersion?: string;
                                    fieldPath: string;
                                };
                                resourceFieldRef?: {
                                    containerName?: string;
                                    resource: string;
                                    divisor?: string | number;
                                };
                            };
                        }[];
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            fsGroup?: number;
                            fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                            supplementalGroups?: number[];
                            supplementalGroupsPolicy?: "Merge" | "Strict";
                            seLinuxChangePolicy?: "MountOption" | "Recursive";
                            sysctls?: {
                                name: string;
                                value: string;
                            }[];
                        };
                        containerSecurityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        imagePullSecrets?: {
                            name: string;
                        }[];
                        priorityClassName?: string;
                        serviceAccountName?: string;
                        runtimeClassName?: string;
                        topologySpreadConstraints?: {
                            topologyKey: string;
                            maxSkew: number;
                            whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                            labelSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            minDomains?: number;
                            matchLabelKeys?: string[];
                            nodeAffinityPolicy?: "Honor" | "Ignore";
                            nodeTaintsPolicy?: "Honor" | "Ignore";
                        }[];
                        sidecars?: ({
                            name: string;
                            image: string;
                            restartPolicy?: "Always";
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumes?: ({
                            name: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    };
                    timeout?: string;
                };
                paused?: boolean;
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupPolicy";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                clusterSelector?: {
                    matchLabels?: {
                        [key: string]: string;
                    };
                };
                allNamespaces?: boolean;
                template: {
                    schedule: string;
                    timeZone?: string;
                    jitter?: string;
                    backupTemplate: {
                        destination: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        timeout?: string;
                        deletionPolicy?: "Retain" | "Delete";
                    };
                    retention?: {
                        keep?: number;
                        maxAge?: string;
                        hourly?: number;
                        daily?: number;
                        weekly?: number;
                        monthly?: number;
                    };
                    continuous?: {
                        window?: string;
                    };
                    drill?: {
                        schedule?: string;
                        context?: string;
                        targetNamespace?: string;
                        version?: string;
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        timeout?: string;
                    };
                    paused?: boolean;
                };
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdRestore";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    backup?: string;
                    objectURL?: string;
                    cluster?: string;
                    time?: string;
                    revision?: number;
                    skipHashCheck?: boolean;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                };
                clusterTemplate: {
                    clusterName: string;
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        context?: string;
                        targetNamespace?: string;
                        size?: number;
                        spread?: {
                            context: string;
                            size: number;
                            storageClassName?: string;
                            preferLeader?: boolean;
                        }[];
                        peerNetwork?: {
                            type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                            annotations?: {
                                [key: string]: string;
                            };
                        };
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                };
                bumpRevision?: number;
                helperImage?: string;
                timeout?: string;
            };
            status?: unknown;
        } | {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdUser";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                cluster: string;
                permissions?: {
                    prefix: string;
                    access: "Read" | "ReadWrite";
                }[];
                root?: boolean;
                login?: "Certificate" | "Password";
                deliverTo?: {
                    context?: string;
                    namespace?: string;
                    secretName?: string;
                    format?: "Default" | "ClusterAPI" | "Cilium" | "Kamaji";
                }[];
            };
            status?: unknown;
        } | {
            apiVersion: "v1";
            kind: "Secret";
            metadata: {
                name: string;
                namespace?: string;
                labels?: {
                    [key: string]: string;
                };
                annotations?: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            type?: string;
            immutable?: boolean;
            data?: {
                [key: string]: string;
            };
            stringData?: {
                [key: string]: string;
            };
            keys?: string[];
        })[];
        EtcdCluster: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdCluster";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                provider: string;
                context?: string;
                targetNamespace?: string;
                size?: number;
                spread?: {
                    context: string;
                    size: number;
                    storageClassName?: string;
                    preferLeader?: boolean;
                }[];
                peerNetwork?: {
                    type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                    annotations?: {
                        [key: string]: string;
                    };
                };
                version?: string;
                storage?: {
                    size?: string | number;
                    storageClassName?: string;
                };
                tls?: {
                    enabled?: boolean;
                    caSecretRef?: {
                        name: string;
                    };
                    issuerRef?: {
                        name: string;
                        kind?: string;
                        group?: string;
                    };
                };
                auth?: {
                    enabled?: boolean;
                    secretRef?: {
                        name: string;
                    };
                };
                image?: {
                    repository?: string;
                    tag?: string;
                    digest?: string;
                    pullPolicy?: "IfNotPresent" | "Always" | "Never";
                };
                pod?: {
                    resources?: {
                        requests?: {
                            [key: string]: string | number;
                        };
                        limits?: {
                            [key: string]: string | number;
                        };
                    };
                    affinity?: {
                        nodeAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                nodeSelectorTerms: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                }[];
                            };
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                preference: {
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                    matchFields?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                        values?: string[];
                                    }[];
                                };
                            }[];
                        };
                        podAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                        podAntiAffinity?: {
                            requiredDuringSchedulingIgnoredDuringExecution?: {
                                topologyKey: string;
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaces?: string[];
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                matchLabelKeys?: string[];
                                mismatchLabelKeys?: string[];
                            }[];
                            preferredDuringSchedulingIgnoredDuringExecution?: {
                                weight: number;
                                podAffinityTerm: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                };
                            }[];
                        };
                    };
                    tolerations?: {
                        key?: string;
                        operator?: "Equal" | "Exists";
                        value?: string;
                        effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                        tolerationSeconds?: number;
                    }[];
                    nodeSelector?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    annotations?: {
                        [key: string]: string;
                    };
                    env?: {
                        name: string;
                        value?: string;
                        valueFrom?: {
                            secretKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            configMapKeyRef?: {
                                name: string;
                                key: string;
                                optional?: boolean;
                            };
                            fieldRef?: {
                                apiVersion?: string;
                                fieldPath: string;
                            };
                            resourceFieldRef?: {
                                containerName?: string;
                                resource: string;
                                divisor?: string | number;
                            };
                        };
                    }[];
                    securityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        fsGroup?: number;
                        fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                        supplementalGroups?: number[];
                        supplementalGroupsPolicy?: "Merge" | "Strict";
                        seLinuxChangePolicy?: "MountOption" | "Recursive";
                        sysctls?: {
                            name: string;
                            value: string;
                        }[];
                    };
                    containerSecurityContext?: {
                        runAsUser?: number;
                        runAsGroup?: number;
                        runAsNonRoot?: boolean;
                        seccompProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        appArmorProfile?: {
                            type: "RuntimeDefault" | "Localhost" | "Unconfined";
                            localhostProfile?: string;
                        };
                        seLinuxOptions?: {
                            user?: string;
                            role?: string;
                            type?: string;
                            level?: string;
                        };
                        privileged?: boolean;
                        allowPrivilegeEscalation?: boolean;
                        readOnlyRootFilesystem?: boolean;
                        procMount?: "Default" | "Unmasked";
                        capabilities?: {
                            add?: string[];
                            drop?: string[];
                        };
                    };
                    imagePullSecrets?: {
                        name: string;
                    }[];
                    priorityClassName?: string;
                    serviceAccountName?: string;
                    runtimeClassName?: string;
                    topologySpreadConstraints?: {
                        topologyKey: string;
                        maxSkew: number;
                        whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                        labelSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        minDomains?: number;
                        matchLabelKeys?: string[];
                        nodeAffinityPolicy?: "Honor" | "Ignore";
                        nodeTaintsPolicy?: "Honor" | "Ignore";
                    }[];
                    sidecars?: ({
                        name: string;
                        image: string;
                        restartPolicy?: "Always";
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumes?: ({
                        name: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                    volumeMounts?: ({
                        name: string;
                        mountPath: string;
                    } & {
                        [key: string]: unknown;
                    })[];
                };
                args?: string[];
                expose?: {
                    type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                    serviceName?: string;
                    annotations?: {
                        [key: string]: string;
                    };
                    labels?: {
                        [key: string]: string;
                    };
                    loadBalancerClass?: string;
                    loadBalancerSourceRanges?: string[];
                    nodePort?: number;
                    hostnames?: string[];
                };
                networkPolicy?: {
                    from?: {
                        podSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        namespaceSelector?: {
                            matchLabels?: {
                                [key: string]: string;
                            };
                            matchExpressions?: {
                                key: string;
                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                values?: string[];
                            }[];
                        };
                        ipBlock?: {
                            cidr: string;
                            except?: string[];
                        };
                    }[];
                };
                providerOptions?: {
                    [key: string]: unknown;
                };
                connection?: {
                    endpoints?: string[];
                    addressMap?: {
                        [key: string]: string;
                    };
                    pods?: {
                        namespace?: string;
                        selector: string;
                        port?: number;
                        credentials?: {
                            ca?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            cert?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            key?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                            username?: string;
                            password?: {
                                secret?: string;
                                configMap?: string;
                                key: string;
                            };
                        };
                    };
                    secretRef?: {
                        name: string;
                    };
                    serverName?: string;
                    metrics?: {
                        port: number;
                        scheme?: "http" | "https";
                    };
                };
                allowMaintenance?: boolean;
                maintenance?: {
                    window?: {
                        schedule: string;
                        duration: string;
                        timeZone?: string;
                    };
                    defragment?: {
                        minUnusedPercent?: number;
                        minUnused?: string | number;
                    };
                    replace?: {
                        automatic?: boolean;
                        after?: string;
                    };
                    upgrade?: {
                        destination?: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        via?: string[];
                    };
                    certificates?: {
                        lifetime?: string;
                        authorityLifetime?: string;
                    };
                    restartAfterRevocation?: boolean;
                    disruptionBudget?: boolean;
                };
                inspections?: {
                    healthy?: {
                        enabled?: boolean;
                    };
                    alarm?: {
                        enabled?: boolean;
                    };
                    sync?: {
                        enabled?: boolean;
                    };
                    backupcheck?: {
                        maxAge?: string;
                        enabled?: boolean;
                    };
                    lineage?: {
                        enabled?: boolean;
                    };
                    consistency?: {
                        interval?: string;
                        enabled?: boolean;
                    };
                    request?: {
                        prefix?: string;
                        depth?: number;
                        enabled?: boolean;
                    };
                    space?: {
                        enabled?: boolean;
                    };
                    fragmentation?: {
                        enabled?: boolean;
                    };
                    disk?: {
                        enabled?: boolean;
                    };
                    network?: {
                        enabled?: boolean;
                    };
                    leader?: {
                        enabled?: boolean;
                    };
                    certificates?: {
                        warnBefore?: string;
                        enabled?: boolean;
                    };
                    version?: {
                        enabled?: boolean;
                    };
                    size?: {
                        enabled?: boolean;
                    };
                    placement?: {
                        enabled?: boolean;
                    };
                    spread?: {
                        enabled?: boolean;
                    };
                    resources?: {
                        enabled?: boolean;
                    };
                    exposure?: {
                        enabled?: boolean;
                    };
                    volumes?: {
                        enabled?: boolean;
                    };
                    move?: {
                        enabled?: boolean;
                    };
                    failover?: {
                        enabled?: boolean;
                    };
                    monitor?: {
                        enabled?: boolean;
                    };
                };
                bootstrap?: {
                    from?: {
                        backup?: string;
                        objectURL?: string;
                        cluster?: string;
                        time?: string;
                        revision?: number;
                        skipHashCheck?: boolean;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                    };
                    empty?: boolean;
                };
                adopt?: boolean;
                deletionPolicy: "RetainData" | "Delete" | "Orphan";
                finalBackup?: {
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                };
                paused: boolean;
            };
            status: {
                phase: "Pending" | "Creating" | "Running" | "Updating" | "Deleting";
                health: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                placement: {
                    context?: string;
                    contexts?: string[];
                    provider: string;
                };
                otherPlacement?: {
                    role: "Target" | "Bridged" | "Source";
                    context?: string;
                    provider: string;
                    targetNamespace?: string;
                };
                oldSides?: {
                    context?: string;
                    provider: string;
                    targetNamespace?: string;
                    failoverTime: string;
                    revision?: number;
                    phase: "Waiting" | "Stopping" | "Comparing" | "Stopped";
                    message: string;
                    laterKeys?: number;
                    laterRevisions?: number;
                    backup?: string;
                }[];
                runningSpec?: {
                    [key: string]: unknown;
                };
                observedAt?: string;
                observedGeneration: number;
                clusterId?: string;
                faultTolerance?: number;
                contextFaultTolerance?: number;
                spread?: {
                    contexts: {
                        context: string;
                        size: number;
                        voters: number;
                        healthy: number;
                        endpoints: string[];
                    }[];
                    roundTripMs?: number;
                };
                memberSummary?: string;
                endpoints: string[];
                members: {
                    id: string;
                    name: string;
                    context?: string;
                    role: "Leader" | "Follower" | "Learner" | "Unknown";
                    healthy: boolean;
                    peerURLs: string[];
                    clientURLs: string[];
                    version?: string;
                    dbSizeBytes?: number;
                    dbSizeInUseBytes?: number;
                    revision?: number;
                    raftTerm?: number;
                    raftIndex?: number;
                    raftAppliedIndex?: number;
                    alarms: string[];
                    latencyMs?: number;
                    error?: string;
                    downSince?: string;
                }[];
                clusterAlarms?: string[];
                peers?: {
                    name: string;
                    version?: string;
                    runningVersion?: string;
                    deleting: boolean;
                }[];
                lastBackup?: {
                    name: string;
                    time: string;
                };
                lastDrill?: {
                    phase: string;
                    backup: string;
                    time: string;
                };
                lineage?: {
                    id: string;
                    previous?: {
                        id: string;
                        endTime: string;
                        cause: string;
                        lastBackup?: {
                            name: string;
                            time: string;
                        };
                    };
                };
                recoveryWindows?: {
                    fromTime: string;
                    toTime: string;
                    fromRevision: number;
                    toRevision: number;
                    verifiedRevision?: number;
                    lineage?: string;
                    endCause?: string;
                }[];
                operation?: {
                    id: string;
                    type: string;
                };
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
                providerStatus: {
                    [key: string]: string;
                };
            };
        };
        EtcdClusterSet: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdClusterSet";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                contextSelector: {
                    matchLabels: {
                        [key: string]: string;
                    };
                };
                template: {
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused: boolean;
                    };
                };
                overrides: {
                    contextSelector: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider?: string;
                        targetNamespace?: string;
                        size?: number;
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy?: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused?: boolean;
                    };
                }[];
                rollout: {
                    maxConcurrent: number;
                    canarySelector?: {
                        matchLabels: {
                            [key: string]: string;
                        };
                    };
                    progressDeadline: string;
                };
            };
            status: {
                observedGeneration: number;
                counts: {
                    selected: number;
                    created: number;
                    updated: number;
                    ready: number;
                    unselected: number;
                };
                rollout: {
                    phase: "Complete" | "Progressing" | "Halted" | "Degraded" | "Deferred" | "Empty";
                    message: string;
                };
                clusters: {
                    context: string;
                    name: string;
                    state: "Ready" | "NotReady" | "Deferred" | "Creating" | "Waiting" | "Updating" | "Failed" | "Refused" | "Paused" | "Unreachable" | "Unselected" | "Deleting";
                    message?: string;
                }[];
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        EtcdBackup: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackup";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    cluster?: string;
                    clusterURL?: string;
                };
                destination: {
                    objectURLTemplate: string;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                    compression?: "none" | "gzip";
                };
                timeout: string;
                deletionPolicy: "Retain" | "Delete";
            };
            status: {
                phase: "BackingUp" | "Completed" | "Failed";
                reason: string;
                message: string;
                cluster?: string;
                startTime?: string;
                completionTime?: string;
                attempts: number;
                progress?: {
                    stage: string;
                    doneBytes?: number;
                    totalBytes?: number;
                };
                objectURL?: string;
                sizeBytes?: number;
                sha256?: string;
                snapshotSizeBytes?: number;
                snapshotTime?: string;
                revision?: number;
                keyCount?: number;
                keysCountedAt?: number;
                etcdVersion?: string;
                clusterId?: string;
                lineage?: string;
                withoutQuorum?: boolean;
                forkRevision?: number;
                compression?: "none" | "gzip";
                encrypted?: boolean;
                flag?: {
                    reason: "Empty" | "Smaller" | "NoQuorum" | "Damaged" | "Unverified" | "OldSide";
                    message: string;
                };
                drill?: {
                    phase: "Running" | "Passed" | "Failed";
                    message: string;
                    backup: string;
                    restore?: string;
                    startTime: string;
                    completionTime?: string;
                    durationSeconds?: number;
                };
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        EtcdBackupSchedule: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupSchedule";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                schedule: string;
                timeZone: string;
                jitter?: string;
                backupTemplate: {
                    source: {
                        cluster?: string;
                        clusterURL?: string;
                    };
                    destination: {
                        objectURLTemplate: string;
                        secretRef?: {
                            name: string;
                        };
                        endpoint?: string;
                        region?: string;
                        forcePathStyle?: boolean;
                        encryption?: {
                            secretRef: {
                                name: string;
                            };
                        };
                        compression?: "none" | "gzip";
                    };
                    timeout: string;
                    deletionPolicy: "Retain" | "Delete";
                };
                retention?: {
                    keep?: number;
                    maxAge?: string;
                    hourly?: number;
                    daily?: number;
                    weekly?: number;
                    monthly?: number;
                };
                continuous?: {
                    window: string;
                };
                drill?: {
                    schedule?: string;
                    context?: string;
                    targetNamespace?: string;
                    version?: string;
                    image?: {
                        repository?: string;
                        tag?: string;
                        digest?: string;
                        pullPolicy?: "IfNotPresent" | "Always" | "Never";
                    };
                    storage?: {
                        size?: string | number;
                        storageClassName?: string;
                    };
                    pod?: {
                        resources?: {
                            requests?: {
                                [key: string]: string | number;
                            };
                            limits?: {
                                [key: string]: string | number;
                            };
                        };
                        affinity?: {
                            nodeAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    nodeSelectorTerms: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    }[];
                                };
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    preference: {
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                        matchFields?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                            values?: string[];
                                        }[];
                                    };
                                }[];
                            };
                            podAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                            podAntiAffinity?: {
                                requiredDuringSchedulingIgnoredDuringExecution?: {
                                    topologyKey: string;
                                    labelSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    namespaces?: string[];
                                    namespaceSelector?: {
                                        matchLabels?: {
                                            [key: string]: string;
                                        };
                                        matchExpressions?: {
                                            key: string;
                                            operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                            values?: string[];
                                        }[];
                                    };
                                    matchLabelKeys?: string[];
                                    mismatchLabelKeys?: string[];
                                }[];
                                preferredDuringSchedulingIgnoredDuringExecution?: {
                                    weight: number;
                                    podAffinityTerm: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    };
                                }[];
                            };
                        };
                        tolerations?: {
                            key?: string;
                            operator?: "Equal" | "Exists";
                            value?: string;
                            effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                            tolerationSeconds?: number;
                        }[];
                        nodeSelector?: {
                            [key: string]: string;
                        };
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                        env?: {
                            name: string;
                            value?: string;
                            valueFrom?: {
                                secretKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                configMapKeyRef?: {
                                    name: string;
                                    key: string;
                                    optional?: boolean;
                                };
                                fieldRef?: {
                                    apiVersion?: string;
                                    fieldPath: string;
                                };
                                resourceFieldRef?: {
                                    containerName?: string;
                                    resource: string;
                                    divisor?: string | number;
                                };
                            };
                        }[];
                        securityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            fsGroup?: number;
                            fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                            supplementalGroups?: number[];
                            supplementalGroupsPolicy?: "Merge" | "Strict";
                            seLinuxChangePolicy?: "MountOption" | "Recursive";
                            sysctls?: {
                                name: string;
                                value: string;
                            }[];
                        };
                        containerSecurityContext?: {
                            runAsUser?: number;
                            runAsGroup?: number;
                            runAsNonRoot?: boolean;
                            seccompProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            appArmorProfile?: {
                                type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                localhostProfile?: string;
                            };
                            seLinuxOptions?: {
                                user?: string;
                                role?: string;
                                type?: string;
                                level?: string;
                            };
                            privileged?: boolean;
                            allowPrivilegeEscalation?: boolean;
                            readOnlyRootFilesystem?: boolean;
                            procMount?: "Default" | "Unmasked";
                            capabilities?: {
                                add?: string[];
                                drop?: string[];
                            };
                        };
                        imagePullSecrets?: {
                            name: string;
                        }[];
                        priorityClassName?: string;
                        serviceAccountName?: string;
                        runtimeClassName?: string;
                        topologySpreadConstraints?: {
                            topologyKey: string;
                            maxSkew: number;
                            whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                            labelSelector?: {
                                matchLabels?: {
                                    [key: string]: string;
                                };
                                matchExpressions?: {
                                    key: string;
                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                    values?: string[];
                                }[];
                            };
                            minDomains?: number;
                            matchLabelKeys?: string[];
                            nodeAffinityPolicy?: "Honor" | "Ignore";
                            nodeTaintsPolicy?: "Honor" | "Ignore";
                        }[];
                        sidecars?: ({
                            name: string;
                            image: string;
                            restartPolicy?: "Always";
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumes?: ({
                            name: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                        volumeMounts?: ({
                            name: string;
                            mountPath: string;
                        } & {
                            [key: string]: unknown;
                        })[];
                    };
                    timeout?: string;
                };
                paused: boolean;
            };
            status: {
                observedGeneration: number;
                nextRunTime?: string;
                lastRunTime?: string;
                lastBackup?: string;
                lastSuccessTime?: string;
                lastGoodBackup?: string;
                nextDrillTime?: string;
                lastDrill?: {
                    phase: "Running" | "Passed" | "Failed";
                    message: string;
                    backup: string;
                    restore?: string;
                    startTime: string;
                    completionTime?: string;
                    durationSeconds?: number;
                };
                recoveryWindows?: {
                    fromTime: string;
                    toTime: string;
                    fromRevision: number;
                    toRevision: number;
                    verifiedRevision?: number;
                    lineage?: string;
                    endCause?: string;
                }[];
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        EtcdBackupPolicy: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdBackupPolicy";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                clusterSelector: {
                    matchLabels: {
                        [key: string]: string;
                    };
                };
                allNamespaces: boolean;
                template: {
                    schedule: string;
                    timeZone: string;
                    jitter?: string;
                    backupTemplate: {
                        destination: {
                            objectURLTemplate: string;
                            secretRef?: {
                                name: string;
                            };
                            endpoint?: string;
                            region?: string;
                            forcePathStyle?: boolean;
                            encryption?: {
                                secretRef: {
                                    name: string;
                                };
                            };
                            compression?: "none" | "gzip";
                        };
                        timeout: string;
                        deletionPolicy: "Retain" | "Delete";
                    };
                    retention?: {
                        keep?: number;
                        maxAge?: string;
                        hourly?: number;
                        daily?: number;
                        weekly?: number;
                        monthly?: number;
                    };
                    continuous?: {
                        window: string;
                    };
                    drill?: {
                        schedule?: string;
                        context?: string;
                        targetNamespace?: string;
                        version?: string;
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        timeout?: string;
                    };
                    paused: boolean;
                };
            };
            status: {
                observedGeneration: number;
                counts: {
                    selected: number;
                    covered: number;
                };
                uncovered: {
                    cluster: string;
                    message: string;
                }[];
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        EtcdRestore: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdRestore";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                source: {
                    backup?: string;
                    objectURL?: string;
                    cluster?: string;
                    time?: string;
                    revision?: number;
                    skipHashCheck?: boolean;
                    secretRef?: {
                        name: string;
                    };
                    endpoint?: string;
                    region?: string;
                    forcePathStyle?: boolean;
                    encryption?: {
                        secretRef: {
                            name: string;
                        };
                    };
                };
                clusterTemplate: {
                    clusterName: string;
                    metadata?: {
                        labels?: {
                            [key: string]: string;
                        };
                        annotations?: {
                            [key: string]: string;
                        };
                    };
                    spec: {
                        provider: string;
                        context?: string;
                        targetNamespace?: string;
                        size?: number;
                        spread?: {
                            context: string;
                            size: number;
                            storageClassName?: string;
                            preferLeader?: boolean;
                        }[];
                        peerNetwork?: {
                            type?: "NodePort" | "LoadBalancer" | "ClusterIP";
                            annotations?: {
                                [key: string]: string;
                            };
                        };
                        version?: string;
                        storage?: {
                            size?: string | number;
                            storageClassName?: string;
                        };
                        tls?: {
                            enabled?: boolean;
                            caSecretRef?: {
                                name: string;
                            };
                            issuerRef?: {
                                name: string;
                                kind?: string;
                                group?: string;
                            };
                        };
                        auth?: {
                            enabled?: boolean;
                            secretRef?: {
                                name: string;
                            };
                        };
                        image?: {
                            repository?: string;
                            tag?: string;
                            digest?: string;
                            pullPolicy?: "IfNotPresent" | "Always" | "Never";
                        };
                        pod?: {
                            resources?: {
                                requests?: {
                                    [key: string]: string | number;
                                };
                                limits?: {
                                    [key: string]: string | number;
                                };
                            };
                            affinity?: {
                                nodeAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        nodeSelectorTerms: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        }[];
                                    };
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        preference: {
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                            matchFields?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
                                                values?: string[];
                                            }[];
                                        };
                                    }[];
                                };
                                podAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                                podAntiAffinity?: {
                                    requiredDuringSchedulingIgnoredDuringExecution?: {
                                        topologyKey: string;
                                        labelSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        namespaces?: string[];
                                        namespaceSelector?: {
                                            matchLabels?: {
                                                [key: string]: string;
                                            };
                                            matchExpressions?: {
                                                key: string;
                                                operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                values?: string[];
                                            }[];
                                        };
                                        matchLabelKeys?: string[];
                                        mismatchLabelKeys?: string[];
                                    }[];
                                    preferredDuringSchedulingIgnoredDuringExecution?: {
                                        weight: number;
                                        podAffinityTerm: {
                                            topologyKey: string;
                                            labelSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            namespaces?: string[];
                                            namespaceSelector?: {
                                                matchLabels?: {
                                                    [key: string]: string;
                                                };
                                                matchExpressions?: {
                                                    key: string;
                                                    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                                    values?: string[];
                                                }[];
                                            };
                                            matchLabelKeys?: string[];
                                            mismatchLabelKeys?: string[];
                                        };
                                    }[];
                                };
                            };
                            tolerations?: {
                                key?: string;
                                operator?: "Equal" | "Exists";
                                value?: string;
                                effect?: "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute";
                                tolerationSeconds?: number;
                            }[];
                            nodeSelector?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            annotations?: {
                                [key: string]: string;
                            };
                            env?: {
                                name: string;
                                value?: string;
                                valueFrom?: {
                                    secretKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    configMapKeyRef?: {
                                        name: string;
                                        key: string;
                                        optional?: boolean;
                                    };
                                    fieldRef?: {
                                        apiVersion?: string;
                                        fieldPath: string;
                                    };
                                    resourceFieldRef?: {
                                        containerName?: string;
                                        resource: string;
                                        divisor?: string | number;
                                    };
                                };
                            }[];
                            securityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                fsGroup?: number;
                                fsGroupChangePolicy?: "OnRootMismatch" | "Always";
                                supplementalGroups?: number[];
                                supplementalGroupsPolicy?: "Merge" | "Strict";
                                seLinuxChangePolicy?: "MountOption" | "Recursive";
                                sysctls?: {
                                    name: string;
                                    value: string;
                                }[];
                            };
                            containerSecurityContext?: {
                                runAsUser?: number;
                                runAsGroup?: number;
                                runAsNonRoot?: boolean;
                                seccompProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                appArmorProfile?: {
                                    type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                    localhostProfile?: string;
                                };
                                seLinuxOptions?: {
                                    user?: string;
                                    role?: string;
                                    type?: string;
                                    level?: string;
                                };
                                privileged?: boolean;
                                allowPrivilegeEscalation?: boolean;
                                readOnlyRootFilesystem?: boolean;
                                procMount?: "Default" | "Unmasked";
                                capabilities?: {
                                    add?: string[];
                                    drop?: string[];
                                };
                            };
                            imagePullSecrets?: {
                                name: string;
                            }[];
                            priorityClassName?: string;
                            serviceAccountName?: string;
                            runtimeClassName?: string;
                            topologySpreadConstraints?: {
                                topologyKey: string;
                                maxSkew: number;
                                whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
                                labelSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                minDomains?: number;
                                matchLabelKeys?: string[];
                                nodeAffinityPolicy?: "Honor" | "Ignore";
                                nodeTaintsPolicy?: "Honor" | "Ignore";
                            }[];
                            sidecars?: ({
                                name: string;
                                image: string;
                                restartPolicy?: "Always";
                                securityContext?: {
                                    runAsUser?: number;
                                    runAsGroup?: number;
                                    runAsNonRoot?: boolean;
                                    seccompProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    appArmorProfile?: {
                                        type: "RuntimeDefault" | "Localhost" | "Unconfined";
                                        localhostProfile?: string;
                                    };
                                    seLinuxOptions?: {
                                        user?: string;
                                        role?: string;
                                        type?: string;
                                        level?: string;
                                    };
                                    privileged?: boolean;
                                    allowPrivilegeEscalation?: boolean;
                                    readOnlyRootFilesystem?: boolean;
                                    procMount?: "Default" | "Unmasked";
                                    capabilities?: {
                                        add?: string[];
                                        drop?: string[];
                                    };
                                };
                                volumeMounts?: ({
                                    name: string;
                                    mountPath: string;
                                } & {
                                    [key: string]: unknown;
                                })[];
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumes?: ({
                                name: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                            volumeMounts?: ({
                                name: string;
                                mountPath: string;
                            } & {
                                [key: string]: unknown;
                            })[];
                        };
                        args?: string[];
                        expose?: {
                            type?: "ClusterIP" | "NodePort" | "LoadBalancer";
                            serviceName?: string;
                            annotations?: {
                                [key: string]: string;
                            };
                            labels?: {
                                [key: string]: string;
                            };
                            loadBalancerClass?: string;
                            loadBalancerSourceRanges?: string[];
                            nodePort?: number;
                            hostnames?: string[];
                        };
                        networkPolicy?: {
                            from?: {
                                podSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                namespaceSelector?: {
                                    matchLabels?: {
                                        [key: string]: string;
                                    };
                                    matchExpressions?: {
                                        key: string;
                                        operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
                                        values?: string[];
                                    }[];
                                };
                                ipBlock?: {
                                    cidr: string;
                                    except?: string[];
                                };
                            }[];
                        };
                        providerOptions?: {
                            [key: string]: unknown;
                        };
                        connection?: {
                            endpoints?: string[];
                            addressMap?: {
                                [key: string]: string;
                            };
                            pods?: {
                                namespace?: string;
                                selector: string;
                                port?: number;
                                credentials?: {
                                    ca?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    cert?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    key?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                    username?: string;
                                    password?: {
                                        secret?: string;
                                        configMap?: string;
                                        key: string;
                                    };
                                };
                            };
                            secretRef?: {
                                name: string;
                            };
                            serverName?: string;
                            metrics?: {
                                port: number;
                                scheme?: "http" | "https";
                            };
                        };
                        allowMaintenance?: boolean;
                        maintenance?: {
                            window?: {
                                schedule: string;
                                duration: string;
                                timeZone?: string;
                            };
                            defragment?: {
                                minUnusedPercent?: number;
                                minUnused?: string | number;
                            };
                            replace?: {
                                automatic?: boolean;
                                after?: string;
                            };
                            upgrade?: {
                                destination?: {
                                    objectURLTemplate: string;
                                    secretRef?: {
                                        name: string;
                                    };
                                    endpoint?: string;
                                    region?: string;
                                    forcePathStyle?: boolean;
                                    encryption?: {
                                        secretRef: {
                                            name: string;
                                        };
                                    };
                                    compression?: "none" | "gzip";
                                };
                                via?: string[];
                            };
                            certificates?: {
                                lifetime?: string;
                                authorityLifetime?: string;
                            };
                            restartAfterRevocation?: boolean;
                            disruptionBudget?: boolean;
                        };
                        inspections?: {
                            healthy?: {
                                enabled?: boolean;
                            };
                            alarm?: {
                                enabled?: boolean;
                            };
                            sync?: {
                                enabled?: boolean;
                            };
                            backupcheck?: {
                                maxAge?: string;
                                enabled?: boolean;
                            };
                            lineage?: {
                                enabled?: boolean;
                            };
                            consistency?: {
                                interval?: string;
                                enabled?: boolean;
                            };
                            request?: {
                                prefix?: string;
                                depth?: number;
                                enabled?: boolean;
                            };
                            space?: {
                                enabled?: boolean;
                            };
                            fragmentation?: {
                                enabled?: boolean;
                            };
                            disk?: {
                                enabled?: boolean;
                            };
                            network?: {
                                enabled?: boolean;
                            };
                            leader?: {
                                enabled?: boolean;
                            };
                            certificates?: {
                                warnBefore?: string;
                                enabled?: boolean;
                            };
                            version?: {
                                enabled?: boolean;
                            };
                            size?: {
                                enabled?: boolean;
                            };
                            placement?: {
                                enabled?: boolean;
                            };
                            spread?: {
                                enabled?: boolean;
                            };
                            resources?: {
                                enabled?: boolean;
                            };
                            exposure?: {
                                enabled?: boolean;
                            };
                            volumes?: {
                                enabled?: boolean;
                            };
                            move?: {
                                enabled?: boolean;
                            };
                            failover?: {
                                enabled?: boolean;
                            };
                            monitor?: {
                                enabled?: boolean;
                            };
                        };
                        bootstrap?: {
                            from?: {
                                backup?: string;
                                objectURL?: string;
                                cluster?: string;
                                time?: string;
                                revision?: number;
                                skipHashCheck?: boolean;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                            };
                            empty?: boolean;
                        };
                        adopt?: boolean;
                        deletionPolicy: "RetainData" | "Delete" | "Orphan";
                        finalBackup?: {
                            destination: {
                                objectURLTemplate: string;
                                secretRef?: {
                                    name: string;
                                };
                                endpoint?: string;
                                region?: string;
                                forcePathStyle?: boolean;
                                encryption?: {
                                    secretRef: {
                                        name: string;
                                    };
                                };
                                compression?: "none" | "gzip";
                            };
                        };
                        paused: boolean;
                    };
                };
                bumpRevision?: number;
                helperImage?: string;
                timeout: string;
            };
            status: {
                phase: "Pending" | "Completed" | "Failed";
                reason: string;
                message: string;
                startTime?: string;
                completionTime?: string;
                progress?: {
                    stage: string;
                    doneBytes?: number;
                    totalBytes?: number;
                };
                objectURL?: string;
                snapshotRevision?: number;
                snapshotTime?: string;
                revision?: number;
                keyCount?: number;
                revisionBumped?: boolean;
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        EtcdUser: {
            apiVersion: "etcdhub.dev/v1";
            kind: "EtcdUser";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            spec: {
                cluster: string;
                permissions?: {
                    prefix: string;
                    access: "Read" | "ReadWrite";
                }[];
                root?: boolean;
                login?: "Certificate" | "Password";
                deliverTo?: {
                    context?: string;
                    namespace?: string;
                    secretName?: string;
                    format: "Default" | "ClusterAPI" | "Cilium" | "Kamaji";
                }[];
            };
            status: {
                observedGeneration: number;
                username?: string;
                login?: "Certificate" | "Password";
                endpoints: string[];
                credentialsTime?: string;
                certificateExpiryTime?: string;
                formerLogins?: {
                    username: string;
                    until: string;
                }[];
                deliveries: {
                    context: string;
                    namespace: string;
                    secretName: string;
                    format: "Default" | "ClusterAPI" | "Cilium" | "Kamaji";
                    delivered: boolean;
                    message?: string;
                }[];
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    reason: string;
                    message: string;
                    lastTransitionTime: string;
                    observedGeneration?: number;
                }[];
            };
        };
        UserCredentials: {
            endpoints: string[];
            username?: string;
            password?: string;
            "ca.crt"?: string;
            "tls.crt"?: string;
            "tls.key"?: string;
        };
        StoredBackup: {
            format: 1;
            backup: {
                namespace: string;
                name: string;
                uid: string;
            };
            cluster?: string;
            sizeBytes: number;
            sha256: string;
            snapshotSizeBytes: number;
            snapshotTime: string;
            revision: number;
            keyCount: number;
            keysCountedAt?: number;
            etcdVersion: string;
            clusterId: string;
            lineage?: string;
            withoutQuorum?: boolean;
            forkRevision?: number;
            compression: "none" | "gzip";
            encrypted: boolean;
            objectURL: string;
        };
        Operation: {
            id?: string;
            type: "Defragment" | "Compact" | "MoveLeader" | "ReclaimSpace" | "Restart" | "Upgrade" | "ReplaceMember" | "RecoverQuorum" | "RestoreKeys" | "Rewind" | "RotateCertificates" | "Move" | "Failover" | "Release";
            namespace: string;
            cluster: string;
            request: {
                [key: string]: unknown;
            };
            automatic: boolean;
            phase: "Pending" | "Running" | "Completed" | "Failed" | "Cancelled";
            reason: string;
            message: string;
            warnings: string[];
            steps: {
                action: string;
                description: string;
                member?: string;
                phase: "Pending" | "Running" | "Completed" | "Failed" | "Cancelled";
                message?: string;
                startTime?: string;
                completionTime?: string;
            }[];
            keys?: {
                counts: {
                    create: number;
                    revert: number;
                    delete: number;
                    endedLease: number;
                };
                isPartial: boolean;
                items: {
                    action: "Create" | "Revert" | "Delete" | "Skip";
                    key: string;
                }[];
            };
            progress?: {
                stage: string;
                doneBytes?: number;
                totalBytes?: number;
            };
            writesStoppedMs?: number;
            creationTime: string;
            completionTime?: string;
        };
        Secret: {
            apiVersion: "v1";
            kind: "Secret";
            metadata: {
                name: string;
                namespace: string;
                labels: {
                    [key: string]: string;
                };
                annotations: {
                    [key: string]: string;
                };
                resourceVersion?: string;
                uid?: string;
                generation?: number;
                creationTimestamp?: string;
                deletionTimestamp?: string;
                deletionGracePeriodSeconds?: number;
                generateName?: string;
                selfLink?: string;
                finalizers?: string[];
                ownerReferences?: unknown[];
                managedFields?: unknown[];
                managedBy?: string;
                managedIn?: string;
            };
            type: string;
            immutable: boolean;
            keys: string[];
        };
        Discovery: {
            context: string;
            items: {
                source: string;
                namespace: string;
                name: string;
                provider: string;
                knownAs?: string;
                notes: string[];
                manifest?: {
                    [key: string]: unknown;
                };
            }[];
            problems: string[];
        };
        Context: {
            name: string;
            server: string;
            labels: {
                [key: string]: string;
            };
            allowedNamespaces: string[] | null;
            managedBy?: string;
            creationTimestamp: string;
            status: {
                reachable: boolean;
                message?: string;
                unreachableSince?: string;
                reachableSince?: string;
                kubernetesVersion?: string;
                operators: string[];
                failingWatches: string[];
                observedAt?: string;
            };
        };
        ContextCheck: {
            name: string;
            checks: {
                check: string;
                result: "Passed" | "Warning" | "Failed" | "Skipped";
                message: string;
                remedy?: string;
            }[];
        };
        ContextRemoval: {
            name: string;
            leftBehind: {
                namespace: string;
                name: string;
                provider: string;
                targetNamespace?: string;
                selector?: string;
            }[];
        };
        Evacuation: {
            context: string;
            request: {
                to: string;
                confirm?: string;
                concurrency: number;
                priorityLabel: string;
                priorityOrder?: string[];
                spec?: {
                    storage?: {
                        size?: string | number;
                        storageClassName?: string | "";
                    };
                    image?: {
                        repository?: string;
                        tag?: string;
                        digest?: string;
                        pullPolicy?: "IfNotPresent" | "Always" | "Never";
                    };
                };
                mode?: "Live" | "Snapshot";
                network?: "NodePort" | "LoadBalancer" | "ClusterIP";
                serviceAnnotations?: {
                    [key: string]: string;
                };
            };
            phase: "Planned" | "Running" | "Completed" | "Failed" | "Cancelled";
            message: string;
            warnings: string[];
            clusters: {
                namespace: string;
                name: string;
                priority?: string;
                type?: "Failover" | "Move";
                phase: "Pending" | "Running" | "Completed" | "Failed" | "Cancelled" | "Skipped";
                message: string;
                operation?: string;
            }[];
            creationTime: string;
            completionTime?: string;
        };
        Event: {
            type: "Normal" | "Warning";
            reason: string;
            message: string;
            time: string;
        };
        FleetEvent: {
            id: number;
            kind: "EtcdCluster" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdRestore";
            namespace: string;
            name: string;
            type: "Normal" | "Warning";
            reason: string;
            message: string;
            time: string;
        };
        Finding: {
            type: string;
            severity: "critical" | "warning" | "unknown" | "ok";
            message: string;
            remedy: string;
            since: string;
            members?: string[];
            details?: {
                [key: string]: unknown;
            };
        };
        FleetFinding: {
            type: string;
            severity: "critical" | "warning" | "unknown" | "ok";
            message: string;
            remedy: string;
            since: string;
            members?: string[];
            details?: {
                [key: string]: unknown;
            };
            namespace: string;
            cluster: string;
            context?: string;
        };
        HistoryPoint: {
            time: string;
            stepSeconds: number;
            health: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
            polls: {
                [key: string]: number;
            };
            dbSizeBytes?: number;
            dbSizeInUseBytes?: number;
            quotaBytes?: number;
            revision?: number;
            revisionsPerSecond?: number;
            latencyMs?: number;
            fsyncP99Ms?: number;
            commitP99Ms?: number;
            peerP99Ms?: number;
            leader?: string;
            leaderChanges: number;
        };
        KeyPage: {
            items: {
                type: "prefix" | "key";
                key: string;
                keyBase64: string;
                count?: number;
                createRevision?: number;
                modRevision?: number;
                version?: number;
                lease?: string;
                value?: {
                    format: "text" | "binary" | "kubernetes" | "encrypted";
                    sizeBytes: number;
                    text?: string;
                    base64?: string;
                    apiVersion?: string;
                    kind?: string;
                    yaml?: string;
                    encryption?: {
                        provider: string;
                        keyName: string;
                    };
                    hidden: boolean;
                    note?: string;
                };
            }[];
            continue: string | null;
            total?: number;
            revision: number;
            time?: string;
            notes?: string[];
            stale: boolean;
        };
        ChangePage: {
            since?: string;
            until?: string;
            notes: string[];
            items: {
                revision: number;
                time?: string;
                earliestTime?: string;
                type: "Put" | "Delete";
                key: string;
                keyBase64: string;
                version?: number;
                sizeBytes?: number;
            }[];
            continue: string | null;
        };
        DeletionList: {
            since?: string;
            until?: string;
            notes: string[];
            items: {
                count: number;
                prefix: string;
                prefixBase64: string;
                time?: string;
                fromRevision: number;
                timeBefore?: string;
                toRevision: number;
            }[];
        };
        Activity: {
            since: string;
            until: string;
            stepSeconds: number;
            items: {
                time: string;
                puts: number;
                deletes: number;
            }[];
        };
        Provider: {
            type: string;
            description: string;
            operator?: string;
            options?: {
                [key: string]: unknown;
            };
            rules: {
                [key: string]: {
                    apiGroups?: string[];
                    resources?: string[];
                    resourceNames?: string[];
                    verbs: string[];
                }[];
            };
            supports: {
                fields: string[];
                createsClusters: boolean;
                managesMembers: boolean;
                restores: boolean;
                operations: string[];
                maxNameLength: number;
            };
        };
        ApplyResult: {
            dryRun: boolean;
            items: {
                kind: "EtcdCluster" | "EtcdClusterSet" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdBackupPolicy" | "EtcdRestore" | "EtcdUser" | "Secret";
                namespace: string;
                name: string;
                action: "created" | "configured" | "unchanged";
                changes: string[];
                warnings?: {
                    path: string;
                    message: string;
                }[];
                summary?: string;
                downstream?: {
                    cluster: string;
                    context?: string;
                    objects: {
                        action: "create" | "update" | "delete" | "adopt" | "restart";
                        apiVersion: string;
                        kind: string;
                        context?: string;
                        namespace?: string;
                        name: string;
                        changes: string[];
                        before?: {
                            [key: string]: unknown;
                        };
                        after?: {
                            [key: string]: unknown;
                        };
                    }[];
                    note?: string;
                    deletion?: "RetainData" | "Delete" | "Orphan";
                    health?: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                    incomplete?: true;
                }[];
            }[];
        };
        Token: {
            name: string;
            role: "viewer" | "operator" | "admin";
            namespaces?: string[];
            readKeys: boolean;
            createdBy: string;
            creationTime: string;
            expiryTime: string;
            lastUseTime?: string;
            token?: string;
        };
        Identity: {
            name: string;
            grants: {
                role: "viewer" | "operator" | "admin";
                namespaces?: string[];
                readKeys: boolean;
            }[];
            expiryTime?: string;
        };
        AuditEntry: {
            time: string;
            actor: string;
            address?: string;
            action: string;
            kind?: string;
            namespace?: string;
            name?: string;
            detail?: string;
            outcome: string;
        };
        Replica: {
            epoch: number;
            host: string;
            version: string;
            joinTime: string;
            leaseExpiryTime: string;
            clusters: number;
        };
        UnconfirmedList: {
            items: {
                kind: "Token" | "EtcdCluster" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdUser";
                namespace?: string;
                name: string;
            }[];
        };
        ClusterSummary: {
            metadata: {
                namespace: string;
                name: string;
                uid?: string;
                labels: {
                    [key: string]: string;
                };
            };
            spec: {
                version?: string;
                paused: boolean;
            };
            status: {
                phase: "Pending" | "Creating" | "Running" | "Updating" | "Deleting";
                health: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                placement: {
                    context?: string;
                    contexts?: string[];
                    provider: string;
                };
                observedAt?: string;
                clusterId?: string;
                faultTolerance?: number;
                lastBackup?: {
                    name: string;
                    time: string;
                };
                lastDrill?: {
                    phase: string;
                    backup: string;
                    time: string;
                };
                operation?: {
                    id: string;
                    type: string;
                };
                members: {
                    role: "Leader" | "Follower" | "Learner" | "Unknown";
                    healthy: boolean;
                    version?: string;
                }[];
                conditions: {
                    type: string;
                    status: "True" | "False" | "Unknown";
                    message: string;
                }[];
            };
        };
        Reading: {
            uid: string;
            observedAt: string;
            health: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
            message?: string;
            finding?: {
                type: string;
                severity: "critical" | "warning" | "unknown" | "ok";
                message: string;
            };
        };
        DownstreamObject: {
            apiVersion: string;
            kind: string;
            context?: string;
            namespace?: string;
            name: string;
            state?: string;
            creationTimestamp?: string;
            object?: {
                [key: string]: unknown;
            };
        };
        Hub: {
            version: string;
            staleAfterSeconds: number;
            defaultContext?: string;
        };
        Problem: {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            errors?: {
                path: string;
                message: string;
                document?: number;
                line?: number;
            }[];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    ProbesController_alive: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ProbesController_ready: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_confirm: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                context?: string;
                provider?: string;
                health?: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdCluster"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                context?: string;
                provider?: string;
                health?: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                search?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdCluster"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdClusterManifest"];
                "application/yaml": components["schemas"]["EtcdClusterManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdClusterManifest"];
                "application/yaml": components["schemas"]["EtcdClusterManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ClustersController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdCluster"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ProvidersController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Provider"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    WatchController_watch: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ContextsController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Context"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ContextsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ContextsController_put: {
        parameters: {
            query?: {
                createOnly?: "true" | "false";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ContextRequest"];
                "application/yaml": components["schemas"]["ContextRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ContextsController_remove: {
        parameters: {
            query?: {
                force?: "true" | "false";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ContextRemoval"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventsController_ofFleet: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
                kind?: "EtcdCluster" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdRestore";
                namespace?: string;
                name?: string;
                labelSelector?: string;
                type?: "Normal" | "Warning";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["FleetEvent"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventsController_ofCluster: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Event"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventsController_ofBackup: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Event"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventsController_ofSchedule: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Event"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventsController_ofRestore: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Event"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Secret"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SecretManifest"];
                "application/yaml": components["schemas"]["SecretManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SecretManifest"];
                "application/yaml": components["schemas"]["SecretManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
                force?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SecretsController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
                phase?: "Pending" | "Running" | "Completed" | "Failed" | "Cancelled";
                type?: "Defragment" | "Compact" | "MoveLeader" | "ReclaimSpace" | "Restart" | "Upgrade" | "ReplaceMember" | "RecoverQuorum" | "RestoreKeys" | "Rewind" | "RotateCertificates" | "Move" | "Failover" | "Release";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Operation"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_start: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OperationRequest"];
                "application/yaml": components["schemas"]["OperationRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Operation"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Operation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_fleet: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
                phase?: "Pending" | "Running" | "Completed" | "Failed" | "Cancelled";
                type?: "Defragment" | "Compact" | "MoveLeader" | "ReclaimSpace" | "Restart" | "Upgrade" | "ReplaceMember" | "RecoverQuorum" | "RestoreKeys" | "Rewind" | "RotateCertificates" | "Move" | "Failover" | "Release";
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Operation"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Operation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Operation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OperationsController_resume: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Operation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_accept: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_download: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_listStored: {
        parameters: {
            query: {
                endpoint?: string;
                region?: string;
                url: string;
                secret?: string;
                forcePathStyle?: "true" | "false";
                encryptionSecret?: string;
                limit?: number;
                continue?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["StoredBackup"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_downloadStored: {
        parameters: {
            query: {
                endpoint?: string;
                region?: string;
                url: string;
                secret?: string;
                forcePathStyle?: "true" | "false";
                encryptionSecret?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                cluster?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackup"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                cluster?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackup"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupManifest"];
                "application/yaml": components["schemas"]["EtcdBackupManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupManifest"];
                "application/yaml": components["schemas"]["EtcdBackupManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    BackupsController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    LogController_download: {
        parameters: {
            query?: {
                time?: string;
                revision?: number;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    LogController_activity: {
        parameters: {
            query?: {
                since?: string;
                until?: string;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Activity"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackupPolicy"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackupPolicy"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupPolicyManifest"];
                "application/yaml": components["schemas"]["EtcdBackupPolicyManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupPolicyManifest"];
                "application/yaml": components["schemas"]["EtcdBackupPolicyManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    PoliciesController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupPolicy"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_verify: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DrillRequest"];
                "application/yaml": components["schemas"]["DrillRequest"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackup"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdRestore"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdRestore"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdRestoreManifest"];
                "application/yaml": components["schemas"]["EtcdRestoreManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdRestoreManifest"];
                "application/yaml": components["schemas"]["EtcdRestoreManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    RestoresController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdRestore"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackupSchedule"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdBackupSchedule"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupScheduleManifest"];
                "application/yaml": components["schemas"]["EtcdBackupScheduleManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdBackupScheduleManifest"];
                "application/yaml": components["schemas"]["EtcdBackupScheduleManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SchedulesController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdBackupSchedule"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ContextChecksController_check: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ContextCheckRequest"];
                "application/yaml": components["schemas"]["ContextCheckRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ContextCheck"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OverviewController_hub: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hub"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OverviewController_fleet: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                context?: string;
                provider?: string;
                health?: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["ClusterSummary"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OverviewController_lastReadings: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Reading"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    OverviewController_objects: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["DownstreamObject"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    TokensController_whoami: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Identity"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    TokensController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Token"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    TokensController_create: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TokenRequest"];
                "application/yaml": components["schemas"]["TokenRequest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    TokensController_revoke: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    AuditController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                order?: "oldest" | "newest";
                namespace?: string;
                name?: string;
                actor?: string;
                action?: string;
                since?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["AuditEntry"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ReplicasController_list: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Replica"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UnconfirmedController_list: {
        parameters: {
            query?: {
                kind?: "Token" | "EtcdCluster" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdUser";
                namespace?: string;
                name?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UnconfirmedList"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UnconfirmedController_confirm: {
        parameters: {
            query?: {
                kind?: "Token" | "EtcdCluster" | "EtcdBackup" | "EtcdBackupSchedule" | "EtcdUser";
                namespace?: string;
                name?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UnconfirmedList"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    InspectionsController_ofCluster: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Finding"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    InspectionsController_ofFleet: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                context?: string;
                provider?: string;
                health?: "Healthy" | "Degraded" | "Unavailable" | "Unknown";
                search?: string;
                namespace?: string;
                severity?: "critical" | "warning" | "unknown" | "ok";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["FleetFinding"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    HistoryController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                range?: string;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["HistoryPoint"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    KeysController_read: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                prefix?: string;
                prefixBase64?: string;
                delimiter?: string;
                flat?: "true" | "false";
                key?: string;
                keyBase64?: string & (string);
                reveal?: "true" | "false";
                time?: string;
                revision?: number;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyPage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    KeysController_changes: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                prefix?: string;
                prefixBase64?: string;
                key?: string;
                keyBase64?: string;
                since?: string;
                until?: string;
                fromRevision?: number;
                toRevision?: number;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangePage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    KeysController_deletions: {
        parameters: {
            query?: {
                prefix?: string;
                prefixBase64?: string;
                key?: string;
                keyBase64?: string;
                since?: string;
                until?: string;
                fromRevision?: number;
                toRevision?: number;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeletionList"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    MetricsController_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    MetricsController_targets: {
        parameters: {
            query?: {
                namespace?: string;
                context?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    MetricsController_ofMember: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
                member: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EvacuationsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Evacuation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EvacuationsController_start: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EvacuationRequest"];
                "application/yaml": components["schemas"]["EvacuationRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Evacuation"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Evacuation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EvacuationsController_cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Evacuation"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdClusterSet"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdClusterSet"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdClusterSetManifest"];
                "application/yaml": components["schemas"]["EtcdClusterSetManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdClusterSetManifest"];
                "application/yaml": components["schemas"]["EtcdClusterSetManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
                keepClusters?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SetsController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdClusterSet"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ConnectController_connect: {
        parameters: {
            query?: {
                user?: string;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            101: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_credentials: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserCredentials"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_rotate: {
        parameters: {
            query?: {
                overlap?: string;
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_all: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                cluster?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdUser"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_list: {
        parameters: {
            query?: {
                limit?: number;
                continue?: string;
                labelSelector?: string;
                cluster?: string;
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["EtcdUser"][];
                        continue: string | null;
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_create: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdUserManifest"];
                "application/yaml": components["schemas"]["EtcdUserManifest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_replace: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EtcdUserManifest"];
                "application/yaml": components["schemas"]["EtcdUserManifest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_delete: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    UsersController_patch: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
            };
            header?: never;
            path: {
                namespace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergePatch"];
                "application/merge-patch+json": components["schemas"]["MergePatch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EtcdUser"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ApplyController_apply: {
        parameters: {
            query?: {
                dryRun?: "true" | "false";
                createOnly?: "true" | "false";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Manifests"];
                "application/yaml": components["schemas"]["Manifests"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplyResult"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DiscoveryController_discover: {
        parameters: {
            query?: {
                targetNamespace?: string;
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Discovery"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
