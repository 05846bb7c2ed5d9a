{{/* Takes the root and a pod's security context. OpenShift refuses IDs from outside the namespace's range. */}}
{{- define "etcdhub.podSecurityContext" -}}
{{- if (first .).Capabilities.APIVersions.Has "security.openshift.io/v1" -}}
{{- omit (last .) "runAsUser" "runAsGroup" "fsGroup" | toYaml -}}
{{- else -}}
{{- last . | toYaml -}}
{{- end -}}
{{- end -}}
