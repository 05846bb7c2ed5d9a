{{- /* What the schema cannot say, or not in plain words. */ -}}
{{- if and .Values.trialPostgres.enabled .Values.database.existingSecret }}
{{- fail "trialPostgres.enabled and database.existingSecret name two databases. Set only one." }}
{{- end }}
{{- if and .Values.database.ca.configMap .Values.database.ca.secret }}
{{- fail "database.ca.configMap and database.ca.secret name two CAs. Set only one." }}
{{- end }}
{{- if and .Values.backupVolume.create .Values.backupVolume.existingClaim }}
{{- fail "backupVolume.create and backupVolume.existingClaim name two volumes. Set only one." }}
{{- end }}
{{- $mode := include "etcdhub.backupAccessMode" . }}
{{- if and $mode (ne $mode "ReadWriteMany") (gt (int (include "etcdhub.replicas" .)) 1) }}
{{- fail (printf "Every replica needs the backup volume, but the claim %s is %s. Use a ReadWriteMany claim, or set replicas to 1." (include "etcdhub.backupClaim" .) $mode) }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "ingress.enabled needs ingress.host." }}
{{- end }}
{{- with .Values.access.oidc }}
{{- if and (or .issuer .audience .roles) (not (and .issuer .audience)) }}
{{- fail "access.oidc needs both issuer and audience." }}
{{- end }}
{{- end }}
{{- if and (not .Values.serviceAccount.create) (not .Values.serviceAccount.name) }}
{{- fail "Without serviceAccount.create, set serviceAccount.name." }}
{{- end }}
