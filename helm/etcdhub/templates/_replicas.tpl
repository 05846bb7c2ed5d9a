{{- define "etcdhub.replicas" -}}
{{- if kindIs "invalid" .Values.replicas -}}
{{- .Values.trialPostgres.enabled | ternary 1 2 -}}
{{- else -}}
{{- int .Values.replicas -}}
{{- end -}}
{{- end -}}

{{/* Empty if there is no backup volume. */}}
{{- define "etcdhub.backupClaim" -}}
{{- if .Values.backupVolume.create -}}
{{- include "etcdhub.fullname" . }}-backups
{{- else -}}
{{- .Values.backupVolume.existingClaim -}}
{{- end -}}
{{- end -}}

{{/* A claim's mode cannot change, so one that exists decides. */}}
{{- define "etcdhub.backupAccessMode" -}}
{{- with include "etcdhub.backupClaim" . -}}
{{- with lookup "v1" "PersistentVolumeClaim" $.Release.Namespace . -}}
{{- has "ReadWriteMany" .spec.accessModes | ternary "ReadWriteMany" (first .spec.accessModes) -}}
{{- else -}}
{{- $.Values.backupVolume.accessMode | default (gt (int (include "etcdhub.replicas" $)) 1 | ternary "ReadWriteMany" "ReadWriteOnce") -}}
{{- end -}}
{{- end -}}
{{- end -}}
