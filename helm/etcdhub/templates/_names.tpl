{{- define "etcdhub.name" -}}
{{- .Values.nameOverride | default .Chart.Name -}}
{{- end -}}

{{/* Short enough for "-postgres" within the 52 characters that a StatefulSet's name may have. */}}
{{- define "etcdhub.fullname" -}}
{{- $name := include "etcdhub.name" . -}}
{{- $full := .Values.fullnameOverride | default (contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name)) -}}
{{- if gt (len $full) 43 -}}
{{- printf "%s-%s" (trunc 36 $full | trimSuffix "-") (sha256sum $full | trunc 6) -}}
{{- else -}}
{{- $full -}}
{{- end -}}
{{- end -}}

{{- define "etcdhub.postgresName" -}}
{{- include "etcdhub.fullname" . }}-postgres
{{- end -}}

{{- define "etcdhub.secretName" -}}
{{- .Values.existingSecret | default (printf "%s-keys" (include "etcdhub.fullname" .)) -}}
{{- end -}}

{{- define "etcdhub.databaseSecretName" -}}
{{- .Values.database.existingSecret | default (printf "%s-database" (include "etcdhub.fullname" .)) -}}
{{- end -}}

{{- define "etcdhub.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (include "etcdhub.fullname" .) -}}
{{- end -}}

{{- define "etcdhub.serviceHost" -}}
{{- include "etcdhub.fullname" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "etcdhub.scheme" -}}
{{- empty .Values.tls.secretName | ternary "http" "https" -}}
{{- end -}}

{{- define "etcdhub.releaseSelector" -}}
app.kubernetes.io/name: {{ include "etcdhub.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "etcdhub.hubSelector" -}}
{{ include "etcdhub.releaseSelector" . }}
app.kubernetes.io/component: hub
{{- end -}}

{{- define "etcdhub.postgresSelector" -}}
{{ include "etcdhub.releaseSelector" . }}
app.kubernetes.io/component: postgres
{{- end -}}

{{- define "etcdhub.chartLabels" -}}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | quote }}
{{- end -}}

{{- define "etcdhub.labels" -}}
{{ include "etcdhub.hubSelector" . }}
{{ include "etcdhub.chartLabels" . }}
{{- end -}}

{{- define "etcdhub.postgresLabels" -}}
{{ include "etcdhub.postgresSelector" . }}
{{ include "etcdhub.chartLabels" . }}
{{- end -}}

{{/* Annotations for what must outlast the release. */}}
{{- define "etcdhub.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end -}}
