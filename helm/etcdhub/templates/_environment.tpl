{{/* The settings that are no secret. An empty one is left out, so that extraEnv can set it. */}}
{{- define "etcdhub.settings" -}}
{{- $hub := .Values.hub -}}
{{- $access := .Values.access -}}
{{- $settings := dict
  "LISTEN" (printf (contains ":" $hub.listenHost | ternary "[%s]:8420" "%s:8420") $hub.listenHost)
  "BACKUP_DIR" "/backups"
  "SCRATCH_DIR" "/scratch"
  "LOG_LEVEL" $hub.logLevel
  "POLL_INTERVAL" $hub.pollInterval
  "DEFAULT_CONTEXT" $hub.defaultContext
  "HELPER_IMAGE" $hub.helperImage
  "PROVIDERS" (join "," $hub.providers)
  "FOLLOW_KSTONE" $hub.followKstone
  "CONTEXTS_NAMESPACE" .Release.Namespace
  "ADMIN_NAMESPACES" (kindIs "invalid" $access.adminNamespaces | ternary .Release.Namespace (join "," $access.adminNamespaces))
  "TRUSTED_PROXIES" (join "," $access.trustedProxies)
  "ALLOW_ADDRESSES" (join "," $access.allowAddresses)
  "DENY_ADDRESSES" (join "," $access.denyAddresses)
  "OIDC_ISSUER" $access.oidc.issuer
  "OIDC_AUDIENCE" $access.oidc.audience
  "OIDC_GROUPS_CLAIM" $access.oidc.groupsClaim
  "OIDC_USERNAME_CLAIM" $access.oidc.usernameClaim
  "OIDC_ROLES" (and $access.oidc.roles (toJson $access.oidc.roles))
  "TLS_CERT_FILE" (and .Values.tls.secretName "/etc/etcdhub/tls/tls.crt")
  "TLS_KEY_FILE" (and .Values.tls.secretName "/etc/etcdhub/tls/tls.key")
-}}
{{- range $name, $value := $settings }}
{{- if $value }}
- name: ETCDHUB_{{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "etcdhub.secretSettings" -}}
{{- $secret := include "etcdhub.secretName" . | quote -}}
- name: ETCDHUB_ADMIN_TOKEN
  valueFrom:
    secretKeyRef: { name: {{ $secret }}, key: admin-token }
- name: ETCDHUB_ENCRYPTION_KEY
  valueFrom:
    secretKeyRef: { name: {{ $secret }}, key: encryption-key }
- name: ETCDHUB_PREVIOUS_ENCRYPTION_KEY
  valueFrom:
    secretKeyRef: { name: {{ $secret }}, key: previous-encryption-key, optional: true }
- name: ETCDHUB_METRICS_TOKEN
  valueFrom:
    secretKeyRef: { name: {{ $secret }}, key: metrics-token, optional: {{ not .Values.serviceMonitor.enabled }} }
{{- if .Values.trialPostgres.enabled }}
- name: ETCDHUB_DATABASE_URL
  value: postgres://etcdhub@{{ include "etcdhub.postgresName" . }}:5432/postgres
{{- /* Not in the URL, where some characters would need escaping. */}}
- name: PGPASSWORD
  valueFrom:
    secretKeyRef: { name: {{ $secret }}, key: postgres-password }
{{- else }}
- name: ETCDHUB_DATABASE_URL
  valueFrom:
    secretKeyRef: { name: {{ include "etcdhub.databaseSecretName" . | quote }}, key: {{ quote .Values.database.key }} }
{{- end }}
{{- end -}}
